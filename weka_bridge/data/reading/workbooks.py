"""Spreadsheets."""

import io
import re
import zipfile
from dataclasses import replace
from typing import IO

lazy from python_calamine import CalamineError, CalamineWorkbook

from weka_bridge import limits
from weka_bridge.data.raw import RawData, spelled
from weka_bridge.data.reading.layout import tabulate
from weka_bridge.data.reading.text import ARCHIVE_ERRORS
from weka_bridge.options import Preparation
from weka_metrics.errors import InputError, choose
from weka_metrics.spelling import as_typed

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^>]*?\s)?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def read_workbook(content: bytes, where: str, preparation: Preparation) -> RawData:
    """The only sheet that holds a table, or the chosen one."""
    try:
        _refuse_oversized(content, where)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if preparation.sheet is not None:
            names = [choose(preparation.sheet, names, f"sheet in {where} named")]
        opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        # A sheet of one column holds remarks, not data.
        sheets = [sheet for sheet in opened if sheet.width > 1]
    except (CalamineError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"Cannot read {where} as a workbook: {error}.") from None
    if len(sheets) > 1:
        raise InputError(
            f"{where} has several sheets: {', '.join(sheet.name for sheet in sheets)}. "
            f"Choose one, as with {as_typed(sheet=sheets[0].name)}"
        )
    for sheet in sheets:
        last_row, last_column = sheet.end or (0, 0)
        limits.check(where, (last_row + 1) * (last_column + 1), limits.SHEET_CELLS, "cells")
    rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
    raw = tabulate(where, enumerate(([*map(spelled, row)] for row in rows), 1), preparation)
    return replace(raw, layout_options=("header", "skip_lines", "sheet"))


def _refuse_oversized(content: bytes, where: str) -> None:
    """The reader holds the whole rectangle around a sheet's cells, however few are filled."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        unpacked = sum(member.file_size for member in book.infolist())
        limits.check(where, unpacked, limits.FILE_BYTES, "bytes")
        for name in book.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                limits.check(where, _rectangle(book.open(name)), limits.SHEET_CELLS, "cells")


def _rectangle(sheet: IO[bytes]) -> int:
    rows, widest, tail = 0, b"A", b""
    while block := sheet.read(2**22):
        if cells := _FILLED_CELL.findall(tail + block):
            rows = max(rows, int(cells[-1][1]))
            widest = max({widest, *(column for column, _ in cells)}, key=lambda c: (len(c), c))
        tail = block[-200:]
    return rows * sum((letter - 64) * 26**place for place, letter in enumerate(widest[::-1]))
