"""One reader for each kind of file."""

import csv
import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import astuple
from itertools import chain
from pathlib import Path

import numpy as np

from weka_bridge import limits
from weka_bridge.cache import Entry
from weka_bridge.data.dataset import Attribute, Dataset
from weka_bridge.data.layout import Row, tabulate
from weka_bridge.data.table import Table, spelled
from weka_bridge.data.text import decode, read_bytes, uncompressed_name
from weka_bridge.options import Preparation
from weka_bridge.session import Session
from weka_metrics.errors import InputError, choose
from weka_plugins.escaping import from_spreadsheet

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".arff", ".csv", ".tsv", ".tab", ".data", ".parquet", *_WORKBOOKS)
_SNIFFED_CHARACTERS = 20_000


def is_binary(path: Path) -> bool:
    return uncompressed_name(path).suffix.lower() in (*_WORKBOOKS, ".parquet")


def read_file(path: Path, preparation: Preparation, session: Session) -> Table:
    """The table in a file. What is not a workbook, Parquet or ARFF is delimited text."""
    plain, content, where = uncompressed_name(path), read_bytes(path), str(path)
    suffix = plain.suffix.lower()
    if suffix in _WORKBOOKS:
        table = read_workbook(content, where, preparation)
    elif suffix == ".parquet":
        table = read_parquet(content, where)
    elif suffix == ".arff" or re.match(rb"(?i)(\s|%[^\n]*\n)*+@relation\s", content):
        table = read_arff(content, where, session, preparation.encoding)
    else:
        table = read_delimited(decode(content, where, preparation.encoding), where, preparation)
    table.name = plain.stem
    return table


def read_arff(content: bytes, where: str, session: Session, encoding: str | None = None) -> Table:
    """ARFF through Weka's own reader, whose result is cached."""
    key = session.key("arff", hashlib.sha256(content).hexdigest(), encoding)
    if entry := session.cache.get(key):
        declared, relation, sparse = entry.facts["header"]
        attributes = tuple(
            Attribute(n, k, tuple(labels), *rest) for n, k, labels, *rest in declared
        )
        values, weights = entry.numbers[:, :-1], entry.numbers[:, -1]
        return Table.of(where, Dataset(attributes, values, weights, -1, relation, sparse))
    text = decode(content, where, encoding)
    if not text.strip():
        raise InputError(f"{where} is empty.")
    try:
        data: Dataset = session.ask(f"Weka cannot read {where}", "read_arff", text.encode())
    except InputError as error:
        raise InputError(f"{error}{_arff_culprit(str(error), text)}") from None
    header = [[astuple(attribute) for attribute in data.attributes], data.relation, data.sparse]
    session.cache.put(key, Entry({"header": header}, np.column_stack([data.values, data.weights])))
    return Table.of(where, data)


def _arff_culprit(complaint: str, text: str) -> str:
    """Weka names the line but not the column. Find it where the row is plain enough."""
    found = re.search(r"Token\[(.*)\], line (\d+)$", complaint)
    lines = re.split(r"\r\n?|\n", text)
    if not found or int(found[2]) > len(lines) + 1:
        return "."
    # By the time that Weka sees a line end too soon, it has counted on to the next line.
    early = found[1] == "EOL"
    number = min(int(found[2]) - early, len(lines))
    cells = [cell.strip(" \t'\"") for cell in lines[number - 1].split(",")]
    names = re.findall(r"(?im)^\s*@attribute\s+('.*?'|\".*?\"|[^\s{]+)", text)
    column = len(cells) if early else cells.index(found[1]) if found[1] in cells else len(names)
    if column >= len(names) or cells[0].startswith(("{", "@")):
        return "."
    return f". See line {number}, column '{names[column].strip(chr(39) + chr(34))}'."


def read_delimited(text: str, where: str, preparation: Preparation) -> Table:
    """CSV and its kin, in whatever dialect."""
    return tabulate(where, delimited_rows(text, where, preparation.separator), preparation)


def delimited_rows(text: str, where: str, separator: str | None = None) -> Iterator[Row]:
    """The rows of delimited text."""
    import clevercsv

    lines = text[:_SNIFFED_CHARACTERS].splitlines()
    whole_lines = lines[:-1] if len(text) > _SNIFFED_CHARACTERS and len(lines) > 1 else lines
    sample = "\n".join(whole_lines).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample or "-", delimiters=list(separator or ",;\t| "))
    if not (separator or dialect):
        raise InputError(f"Cannot tell what divides the cells of {where}. Name the --separator.")
    reader = csv.reader(
        chain(io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=""), ["\n"]),
        delimiter=separator or (dialect and dialect.delimiter) or ",",
        quotechar=(dialect and dialect.quotechar) or '"',
        escapechar="\\" if dialect and dialect.escapechar == "\\" else None,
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
                _refuse_swallowed_rows(cells, reader.dialect.delimiter, f"{where}, line {line}")
            waiting, line = (line, cells), reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{where}, line {line}: {error}. Is a quote left open?") from None
    if waiting[1]:
        raise InputError(f"{where}, line {waiting[0]}: a quote is opened and never closed.")


def _refuse_swallowed_rows(cells: list[str], separator: str, where: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for cell in cells:
        inner = cell.splitlines()[1:-1]
        if inner and all(line.count(separator) == len(cells) - 1 > 0 for line in inner):
            raise InputError(f"{where}: a quote opens here and encloses {len(inner)} whole rows.")


def unguarded(table: Table) -> Table:
    """A table from one of our own CSV files, without the guards against spreadsheet formulas."""
    for column in table.columns:
        if column.attribute is None:
            guarded = np.strings.startswith(column.cells, "'")
            column.cells[guarded] = [*map(from_spreadsheet, column.cells[guarded].tolist())]
    return table


def read_workbook(content: bytes, where: str, preparation: Preparation) -> Table:
    """The only sheet that holds a table, or the chosen one."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if preparation.sheet is not None:
            names = [choose(preparation.sheet, names, f"sheet in {where} named")]
        opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        # A sheet of one column holds remarks, not data.
        sheets = [sheet for sheet in opened if sheet.width > 1]
    except CalamineError as error:
        raise InputError(f"Cannot read {where} as a workbook: {error}.") from None
    if len(sheets) > 1:
        used = ", ".join(sheet.name for sheet in sheets)
        raise InputError(f"{where} has several sheets: {used}. Choose one with --sheet.")
    for sheet in sheets:
        limits.check(where, sheet.height * sheet.width, limits.CELLS, "cells")
    rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
    return tabulate(where, enumerate(([*map(spelled, row)] for row in rows), 1), preparation)


def read_parquet(content: bytes, where: str) -> Table:
    import pyarrow
    import pyarrow.parquet

    from weka_bridge.data.objects import read_frame

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        limits.check(where, file.metadata.num_rows * len(file.schema), limits.CELLS, "cells")
        return read_frame(file.read(use_pandas_metadata=True).to_pandas(), where)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {where} as Parquet: {error}") from None
