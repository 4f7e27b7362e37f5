"""From rows of text to a table: where the data starts, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from weka_bridge import limits
from weka_bridge.data.dates import looks_like_date
from weka_bridge.data.numbers import means_no_number, mostly_numbers, number
from weka_bridge.data.raw import Column, RawData, column_names
from weka_bridge.data.texts import PADDING, TEXT
from weka_bridge.options import Preparation
from weka_metrics.arrays import Bools, Ints
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed

Row = tuple[int, list[str]]
"""A line number and its cells."""
InBulk = Callable[[int, int], Sequence[Any] | None]
"""From a first line and a width to the columns, with a row for each line, if it can read them."""

_SAMPLE_ROWS = 500
_CELLS_AT_ONCE = 20_000
_MOST_TITLE_ROWS = 30
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|average):?", re.IGNORECASE)


def tabulate(
    where: str, rows: Iterable[Row], preparation: Preparation, in_bulk: InBulk | None = None
) -> RawData:
    """The table among the rows, without titles, empty rows or padding."""
    skipped = set(preparation.skip_lines)
    stream = (row for row in rows if row[0] not in skipped and "".join(row[1]).strip(PADDING))
    sample = [(n, [c.strip(PADDING) for c in cells]) for n, cells in islice(stream, _SAMPLE_ROWS)]
    if not sample:
        raise InputError(f"{where} is empty.")
    width = Counter(len(cells) for _, cells in reversed(sample)).most_common(1)[0][0]
    if sample[0][1][0] == "#" and len(sample[0][1]) == width + 1:
        del sample[0][1][0]  # NumPy writes its header as a comment.
    titles = _count_titles(sample, width)
    notes = []
    if titles:
        first, last = sample[0][0], sample[titles - 1][0]
        span = f"line {first}" if first == last else f"lines {first} to {last}"
        notes.append(f"passed over the title in {span}.")
    sample, header = sample[titles:], preparation.header
    if header is None:
        header = _has_header(where, sample, width)
    names = sample.pop(0)[1] if header else [""] * width
    if len(names) == width - 1:
        # One name short: rows end in a spare separator, or start with R's unnamed row names.
        ends_blank = not any(cells[-1] for _, cells in sample)
        names = [*names, ""] if ends_blank else _with_row_names(names, sample)
    if header and len(sample) > 2 and _is_units(sample[0][1], [cells for _, cells in sample[1:]]):
        notes.append(f"passed over line {sample.pop(0)[0]}, which holds units and no data.")
    while len(names) > width and not names[-1]:
        names.pop()
    if in_bulk and sample and (columns := in_bulk(sample[0][0], len(names))):
        limits.check(where, len(columns[0]) * len(columns), limits.CELLS, "cells")
        lines: Ints = sample[0][0] + np.arange(len(columns[0]))
        unwanted = _rows_like([""] * len(names), columns) | np.isin(lines, [*skipped])
        lines, columns = _without(unwanted, lines, columns)
    else:
        lines, columns = _gather(where, chain(sample, stream), column_names(names))
    if header:
        again = _rows_like(names, columns)
        notes += [f"passed over the header, which recurs in line {n}." for n in lines[again][:1]]
        lines, columns = _without(again, lines, columns)
    total = len(lines) > 1 and next(filter(_TOTAL.fullmatch, (c[-1] for c in columns)), None)
    if total and sum(np.count_nonzero(cells == total) for cells in columns) == 1:
        notes.append(f"passed over the '{total}' row in line {lines[-1]}.")
        lines, columns = lines[:-1], [cells[:-1] for cells in columns]
    used = [i for i, name in enumerate(names) if name or (columns[i] != "").any()]
    titled = column_names(names[i] for i in used)
    named = [Column(name, columns[i]) for name, i in zip(titled, used, strict=True)]
    return RawData(where, named, lines=lines, has_names=header, notes=notes)


def _rows_like(row: list[str], columns: Sequence[Any]) -> Bools:
    alike = np.ones(len(columns[0]), bool)
    for text, cells in zip(row, columns, strict=True):
        if alike.any():
            alike &= cells == text
    return alike


def _without(rows: Bools, lines: Ints, columns: Sequence[Any]) -> tuple[Ints, Sequence[Any]]:
    return (lines[~rows], [cells[~rows] for cells in columns]) if rows.any() else (lines, columns)


def _is_units(cells: list[str], body: list[list[str]]) -> bool:
    """Whether a row has words or only dashes above the numbers, and no label of other rows."""
    columns = list(zip(*(row for row in body if len(row) == len(cells)), strict=True))
    if any(map(_is_value, cells)) or not any(map(mostly_numbers, columns)):
        return False
    pairs = list(zip(cells, columns, strict=True))
    if any(not means_no_number(cell) and cell in column for cell, column in pairs):
        return False
    units = [cell for cell, column in pairs if mostly_numbers(column)]
    return any(not means_no_number(unit) for unit in units) or not "".join(cells).strip("-–—")


def _with_row_names(names: list[str], sample: list[Row]) -> list[str]:
    distinct = len({cells[0] for _, cells in sample}) == len(sample)
    return ["", *names] if distinct and all(c[0].isdigit() for _, c in sample) else names


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _count_titles(sample: list[Row], width: int) -> int:
    """Leading rows that start with words and are too bare to be the header or data."""
    usual = Counter(len(_filled(cells)) for _, cells in sample).most_common(1)[0][0]
    count = 0
    for place, (line, cells) in enumerate(sample[: min(_MOST_TITLE_ROWS, len(sample) - 1)]):
        filled = _filled(cells)
        if number(filled[0]) is not None and len(filled) > 1:
            break
        lone = len(filled) == 1 and (usual > 2 or len(cells) < width)
        narrow = len(cells) < width - 1 or cells[0].startswith("#") or cells[0] == "sep="
        if (lone or narrow) and len(filled) < max(usual, 2) and count == place:
            count = place + 1
        elif len(filled) >= usual:
            break
        elif sample[place + 1][0] > line + 1 or _is_plainly_header(sample[place + 1][1], sample):
            count = place + 1  # Export details before an empty row, or names of column groups.
    return count


def _is_plainly_header(cells: list[str], sample: list[Row]) -> bool:
    """Whether a row has a word in every column, in a table that holds numbers."""
    words = all(not means_no_number(cell) and not _is_value(cell) for cell in cells)
    return words and any(map(_is_value, sample[-1][1]))


def _is_value(text: str) -> bool:
    return number(text) is not None or looks_like_date(text)


def _has_header(where: str, sample: list[Row], width: int) -> bool:
    """A name stands out from its column: words above numbers, or a word that never recurs."""
    line, first = sample[0]
    body = [cells for _, cells in sample[1:] if len(cells) == width and cells != first]
    if len(first) != width or not body:
        return not any(map(_is_value, first))
    if first == ["", *map(str, range(width - 1))] and width > 2:
        return True  # pandas, with its index and no names.
    above_values, recurs = [], []
    for top, below in zip(first, zip(*body, strict=True), strict=True):
        if means_no_number(top):
            continue
        if top in below and not _is_value(top):
            recurs.append(True)
        elif mostly_numbers(below) or all(map(looks_like_date, _filled(list(below)) or [""])):
            above_values.append(top)
        elif 4 * len(set(below)) <= len(below):
            recurs.append(top in below)
    words = [top for top in above_values if not _is_value(top)]
    if words and not any(recurs) and (recurs or 2 * len(words) >= len(above_values)):
        return True
    # pandas names columns 0, 1, 2. The last name tells that from a row of small numbers.
    counted = len(first) > 2 and first[:-1] == [str(n) for n in range(len(first) - 1)]
    if counted and all(cells[-1] != first[-1] for cells in body):
        return True
    if not words and all(recurs) and (recurs or above_values) and not (counted and width > 4):
        return False
    if not above_values and not any(recurs):
        return True
    if 2 * len(words) > len(above_values) and words:
        return True
    raise InputError(
        f"{where}, line {line}: cannot tell whether '{', '.join(first[:6])}' names the columns "
        f"or is data. Say which with {as_typed(header=True)} or {as_typed(header=False)}"
    )


def _gather(where: str, rows: Iterator[Row], names: list[str]) -> tuple[Ints, Sequence[Any]]:
    """Line numbers and columns of trimmed cells, taken a block at a time to keep memory low."""
    width, lines, blocks = len(names), [], []
    while block := list(islice(rows, max(_CELLS_AT_ONCE // width, 1))):
        for line, cells in block:
            if len(cells) != width:
                _square_off(where, line, cells, names)
        lines += [line for line, _ in block]
        limits.check(where, len(lines) * width, limits.CELLS, "cells")
        flat = np.array([cell.strip(PADDING) for _, cells in block for cell in cells], TEXT)
        blocks.append(flat.reshape(-1, width))
    if not blocks:
        raise InputError(f"{where} has a header but no rows.")
    table = np.concatenate(blocks, out=np.empty((len(lines), width), TEXT, order="F"))
    return np.array(lines), [*table.T]


def _square_off(where: str, line: int, cells: list[str], names: list[str]) -> None:
    """Drop a row's spare empty cells, or refuse the row."""
    if len(cells) < len(names):
        problem = f"it ends before column '{names[len(cells)]}'"
    elif spare := "".join(cells[len(names) :]).strip(PADDING):
        problem = f"'{spare[:40]}' stands after the last column, '{names[-1]}'"
    else:
        del cells[len(names) :]
        return
    raise InputError(
        f"{where}, line {line} has {len(cells)} cells, not {len(names)}: {problem}. "
        f"Mend the line, or pass over it with {as_typed(skip_lines=line)}"
    )
