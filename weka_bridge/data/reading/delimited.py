"""CSV and its kin, in whatever dialect."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import chain
from operator import itemgetter

import numpy as np

from weka_bridge import limits
from weka_bridge.data.numbers import number
from weka_bridge.data.raw import Column, RawData
from weka_bridge.data.reading.dialect import Dialect, dialect_of
from weka_bridge.data.reading.layout import Row, tabulate
from weka_bridge.data.texts import holds
from weka_bridge.options import Preparation
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed
from weka_plugins.formats.escaping import from_spreadsheet
lazy from weka_bridge.data.reading.arrow_texts import columns_of

BULK_CHARACTERS = 2_000_000
"""From here on, pyarrow saves more time than its import takes."""
_SAMPLED_CHARACTERS = 20_000
_LABEL_CHARACTERS = 100
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_QUOTED = r'"[^"]*"'
_NULS_WITHIN = re.compile(r"\w\0+\w|\0[^\0]\0")
_AS_R_WRITES = re.compile(rf'(?:{_QUOTED}|[^"\w]|\d|[eE][-+]|NaN|NA|Inf|TRUE|FALSE)*+')


def read_delimited(text: str, where: str, preparation: Preparation) -> RawData:
    if "\0" in text and _NULS_WITHIN.search(text):
        raise InputError(
            f"{where} has NUL characters within its cells, so it is no plain table. If it is "
            f"UTF-16 with no byte-order mark, use {as_typed(encoding='utf-16-le')}"
        )
    text = _without_rs_gaps(text)
    dialect, in_bulk = dialect_of(text, where, preparation.separator), None
    if len(text) >= BULK_CHARACTERS and find_spec("pyarrow"):
        in_bulk = partial(columns_of, text, dialect)
    raw = tabulate(where, _rows(text, where, dialect), preparation, in_bulk)
    return replace(raw, layout_options=("header", "skip_lines", "separator", "encoding"))


def _without_rs_gaps(text: str) -> str:
    """R quotes all text, needed or not, but its NA, which is then missing among labels too."""
    quoted = re.findall(_QUOTED, text[:_SAMPLED_CHARACTERS])
    if not any(re.fullmatch(r'"[\w.]+"', each) for each in quoted):
        return text
    if "NA" not in text or not _AS_R_WRITES.fullmatch(text):
        return text
    return re.sub(rf"({_QUOTED})|\bNA\b", lambda found: found[1] or "?", text)


def delimited_rows(text: str, where: str, separator: str | None = None) -> Iterator[Row]:
    """The rows of delimited text."""
    return _rows(text, where, dialect_of(text, where, separator))


def _rows(text: str, where: str, dialect: Dialect) -> Iterator[Row]:
    # Python's own limit is less than a long document. It holds for the process, so only raise it.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    reader = csv.reader(
        chain(map(itemgetter(0), _LINE.finditer(text)), ["\n"]),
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
    beside = [cell.strip() if len(cell) <= _LABEL_CHARACTERS else "" for cell in cells]
    for cell in cells:
        inner = cell.splitlines()[1:-1]
        whole = [line.split(separator) for line in inner if line.count(separator) == len(cells) - 1]
        # One line of prose may well have one comma.
        all_fit = len(whole) == len(inner) and len(whole) * (len(cells) - 1) > 1
        # Verse and logs have commas too, but not the labels or numbers of the other columns.
        most_fit = 2 * len(whole) > sum(map(bool, inner))
        if all_fit or (most_fit and sum(_resembles(row, beside) for row in whole) > 1):
            raise InputError(f"{where}: a quote opens here and encloses {len(whole)} whole rows.")


def _resembles(row: list[str], other: list[str]) -> bool:
    """Whether some column has the same text in both rows, or a number in both."""
    pairs = zip(map(str.strip, row), other, strict=True)
    return any(a == b != "" or None not in (number(a), number(b)) for a, b in pairs)


def unguarded(raw: RawData) -> RawData:
    """A table from one of our own CSV files, without the guards against spreadsheet formulas."""
    return replace(raw, columns=[c if c.attribute else _unguarded(c) for c in raw.columns])


def _unguarded(column: Column) -> Column:
    if not holds(column.cells, "'"):
        return column
    cells = np.array(column.cells)
    guarded = np.strings.startswith(cells, "'")
    cells[guarded] = [*map(from_spreadsheet, cells[guarded].tolist())]
    return replace(column, cells=cells)
