"""What divides and quotes the cells of delimited text.

The start of the text is read in each possible way, and the reading with the fewest flaws wins.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from weka_bridge.data.numbers import number
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed

_SEPARATORS = ",;\t| "
_SAMPLE_CHARACTERS = 20_000
_FEWEST_ROWS = 40
_MOST_CHARACTERS = 500_000
_QUOTED = "\0"
_QUOTED_CELL = r'(?<![^,;\t| \r\n])"(?:[^"]++|"")*+"(?= *+(?![^,;\t|\r\n]))'
# A line, which goes on past any line break within a quoted cell.
_ROW = re.compile(rf'(?:[^"\r\n]++|{_QUOTED_CELL}|")*+\r?\n?')
_DECLARED = re.compile(r'sep=([^"\n])\n')
# A comma or semicolon between two words, with its space, is punctuation.
_SEPARATOR_IN_CELL = re.compile(r"[\t|]|(?<![^\W\d])[,;]|[,;](?! [^\W\d])")
# Only numbers, or something and then a quoted text.
_DIVIDED_BY_SPACES = re.compile(r"""[-+]?[\d.]+( +[-+]?[\d.]+)+$|.*\S +["']\w""")


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    escape: str | None = None


@dataclass(frozen=True)
class _Candidate:
    dialect: Dialect
    rows: list[list[str]]
    """With _QUOTED in place of each quoted cell."""
    width: int
    titles: int
    """Rows above the first that has the usual width."""
    ragged: int
    """Rows of another width, with the titles."""
    misquoted: int
    """Rows with a cell that starts with a quote and is not enclosed by it."""


def dialect_of(text: str, where: str, separator: str | None = None) -> Dialect:
    """The dialect that reads a text best. Two separators that do equally well are refused."""
    sample = _sample(text)
    if not separator and (declared := _DECLARED.match(sample)):
        separator = declared[1]  # Excel's way to name it.
    if separator:
        return _best_quoting(sample, separator).dialect
    readings = [_best_quoting(sample, each) for each in _SEPARATORS if each in sample]
    tables = [(_flaws(reading), reading) for reading in readings if _is_table(reading)]
    if not tables:
        return _best_quoting(sample, ",").dialect
    (fewest, best), *others = sorted(tables, key=lambda table: table[0])
    for flaws, other in others:
        # One flaw may be just a title, so it decides only for a reading that has none.
        as_good = flaws == fewest or (fewest > 0 and flaws == fewest + 1)
        # What the best reading passes over as a title is the other's header.
        finds_header = other.ragged == other.titles < best.titles
        if as_good or (finds_header and other.misquoted <= best.misquoted):
            raise InputError(
                f"Cannot tell what divides the cells of {where}. Name it with "
                f"{as_typed('separator')}"
            )
    return best.dialect


def _sample(text: str) -> str:
    """The first whole rows, and enough of them even where they are very wide."""
    end = 0
    for count, row in enumerate(_ROW.finditer(text)):
        if row.end() > _MOST_CHARACTERS or (end > _SAMPLE_CHARACTERS and count >= _FEWEST_ROWS):
            break
        end = row.end()
    start = text[: end or _MOST_CHARACTERS]
    return start.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _best_quoting(sample: str, separator: str) -> _Candidate:
    """Double quotes and no escapes, unless the text shows otherwise."""
    has_paths = bool(re.search(r"\\\w", sample))
    may_escape = separator != "\\" and re.search(r"""\\['"]""" if has_paths else r"\\", sample)
    escapes = [None, "\\"] if may_escape else [None]
    readings = [_read(sample, Dialect(separator, '"', escape)) for escape in escapes]
    if separator != "'" and _count_opening(readings[0].rows, "'"):
        if not has_paths:
            escapes.reverse()  # Weka, which writes single quotes, also escapes.
        singles = [_read(sample, Dialect(separator, "'", escape)) for escape in escapes]
        # An apostrophe that only starts a cell, taken for a quote, would swallow the rows after it.
        readings += [single for single in singles if not single.misquoted]
    # A leading apostrophe may be text, so it counts for half a flaw.
    return min(readings, key=lambda r: r.ragged + r.misquoted + _count_opening(r.rows, "'") / 2)


def _count_opening(rows: list[list[str]], *marks: str) -> int:
    """How many rows have a cell that opens with one of these marks."""
    return sum(any(cell.startswith(marks) for cell in row) for row in rows)


def _read(sample: str, dialect: Dialect) -> _Candidate:
    rows = []
    for line in _masked(sample, dialect).split("\n"):
        if dialect.separator == " ":
            cells = [cell for cell in line.rstrip().split(" ") if cell]
        else:
            cells = [cell.strip() for cell in line.split(dialect.separator)]
        if any(cells):
            rows.append(cells)
    widths = [len(row) for row in rows]
    counts = Counter(width for width in reversed(widths) if width > 1)
    width = max(counts, key=counts.__getitem__, default=1)
    return _Candidate(
        dialect,
        rows,
        width,
        titles=widths.index(width) if rows else 0,
        ragged=len(rows) - widths.count(width),
        misquoted=_count_opening(rows, '"', dialect.quote),
    )


def _masked(sample: str, dialect: Dialect) -> str:
    """The sample with a mark for each quoted cell, and a letter for each escaped character."""
    if dialect.escape:
        sample = re.sub(r"\\.", "x", sample)
    separator, quote = re.escape(dialect.separator), dialect.quote
    padding = "" if dialect.separator == " " else " *+"
    # Weka, which writes the single quotes, never breaks a line inside them.
    inside = r"[^'\n]" if quote == "'" else '[^"]'
    quoted = f"{quote}(?:{inside}|{quote}{quote})*+{quote}"
    whole_cell = rf"(?<![^{separator}\n]){padding}{quoted}{padding}(?![^{separator}\n])"
    return re.sub(whole_cell, _QUOTED, sample)


def _is_table(reading: _Candidate) -> bool:
    """Whether the separator runs through the text, and is not just found in it here and there."""
    body = reading.rows[reading.titles :]
    if not any(sum(map(bool, row)) > 1 for row in body):
        return False
    if reading.dialect.separator != " ":
        return 2 * sum(len(row) > 1 for row in body) >= len(body)
    # One column of phrases under a one-word name is no table with a title.
    has_values = any(cell == _QUOTED or number(cell) is not None for row in body for cell in row)
    regular = 2 * sum(len(row) == reading.width for row in body) > len(body)
    return regular and (has_values or len(reading.rows[0]) > 1)


def _flaws(reading: _Candidate) -> int:
    undivided = sum(max(map(_undivided, row)) for row in reading.rows)
    return reading.ragged + reading.misquoted + undivided


def _undivided(cell: str) -> int:
    """How strongly a cell suggests that another separator should have divided it."""
    if "\t" in cell:
        return 2  # Unlike the others, a tab is hardly ever part of a text.
    if not (_SEPARATOR_IN_CELL.search(cell) or _DIVIDED_BY_SPACES.match(cell)):
        return 0
    is_number = number(cell) is not None and cell == cell.strip(",")
    return 0 if is_number else 1
