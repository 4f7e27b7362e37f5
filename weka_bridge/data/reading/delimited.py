"""CSV and its kin, in whatever dialect."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from weka_bridge.data.raw import Column, RawData
from weka_bridge.data.reading.dialect import dialect_of
from weka_bridge.data.reading.layout import Row, tabulate
from weka_bridge.options import Preparation
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed
from weka_plugins.formats.escaping import from_spreadsheet

_SAMPLED_CHARACTERS = 20_000
_QUOTED = r'"[^"]*"'
_NULS_WITHIN = re.compile(r"\w\0+\w|\0[^\0]\0")
_AS_R_WRITES = re.compile(rf'(?:{_QUOTED}|[^"\w]|\d|[eE][-+]|NaN|NA|Inf|TRUE|FALSE)*+')


def read_delimited(text: str, where: str, preparation: Preparation) -> RawData:
    if "\0" in text and _NULS_WITHIN.search(text):
        raise InputError(
            f"{where} has NUL characters within its cells, so it is no plain table. If it is "
            f"UTF-16 with no byte-order mark, use {as_typed(encoding='utf-16-le')}"
        )
    rows = delimited_rows(_without_rs_gaps(text), where, preparation.separator)
    raw = tabulate(where, rows, preparation)
    return replace(raw, layout_options=("header", "skip_lines", "separator", "encoding"))


def _without_rs_gaps(text: str) -> str:
    """R quotes all text, needed or not, but its NA, which is then missing among labels too."""
    if "NA" not in text or not _AS_R_WRITES.fullmatch(text):
        return text
    quoted = re.findall(_QUOTED, text[:_SAMPLED_CHARACTERS])
    if not any(re.fullmatch(r'"[\w.]+"', each) for each in quoted):
        return text
    return re.sub(rf"({_QUOTED})|\bNA\b", lambda found: found[1] or "?", text)


def delimited_rows(text: str, where: str, separator: str | None = None) -> Iterator[Row]:
    """The rows of delimited text."""
    dialect = dialect_of(text, where, separator)
    reader = csv.reader(
        chain(io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=""), ["\n"]),
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
    )
    # Each row waits for the next. The empty line added above must come out last, unless an open
    # quote has swallowed it along with the rest of the file.
    waiting: Row = (1, [])
    line = 1
    try:
        for cells in reader:
            yield waiting
            if reader.line_num > line + 1:
                _refuse_swallowed_rows(cells, dialect.separator, f"{where}, line {line}")
            waiting, line = (line, cells), reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{where}, line {line}: {error}. Is a quote left open?") from None
    if waiting[1]:
        raise InputError(f"{where}, line {waiting[0]}: a quote is opened and never closed.")


def _refuse_swallowed_rows(cells: list[str], separator: str, where: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for cell in cells:
        inner = cell.splitlines()[1:-1]
        # One line of prose may well have one comma.
        telling = len(inner) * (len(cells) - 1) > 1
        if telling and all(line.count(separator) == len(cells) - 1 for line in inner):
            raise InputError(f"{where}: a quote opens here and encloses {len(inner)} whole rows.")


def unguarded(raw: RawData) -> RawData:
    """A table from one of our own CSV files, without the guards against spreadsheet formulas."""
    return replace(raw, columns=[c if c.attribute else _unguarded(c) for c in raw.columns])


def _unguarded(column: Column) -> Column:
    guarded = np.strings.startswith(column.cells, "'")
    if not guarded.any():
        return column
    cells = column.cells.copy()
    cells[guarded] = [*map(from_spreadsheet, cells[guarded].tolist())]
    return replace(column, cells=cells)
