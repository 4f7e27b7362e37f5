"""Digests by which versions of the same rows are known, however they were saved or prepared."""

import hashlib
from dataclasses import replace
from itertools import islice, pairwise
from math import inf

import numpy as np

from weka_bridge.data import matrices
from weka_bridge.data.numbers import means_no_number, number
from weka_bridge.data.raw import Column, RawData, SparseColumns, tidy

_ROWS = 100
_COLUMNS = 200
_LEAST_CHANGES = 8


def origin(raw: RawData) -> tuple[str, ...]:
    """A digest of the first rows of each column that could not be the same by chance.

    A source with no such column, such as a tiny one, gets one digest of all its columns.
    """
    columns = raw.columns
    if isinstance(columns, SparseColumns):  # Its other columns hardly change in the first rows.
        filled = np.diff(columns.matrix[:_ROWS].indptr)
        places = np.flatnonzero(2 * filled >= _LEAST_CHANGES)[: 5 * _COLUMNS]
        columns = [
            *(replace(c, cells=c.cells[:_ROWS].copy()) for c in map(columns.__getitem__, places)),
            *columns.more,
        ]
    telling = filter(_tells_apart, map(_first_values, columns))
    digests = tuple(map(_digest, islice(telling, _COLUMNS)))
    if not digests and isinstance(raw.columns, SparseColumns):
        return (_digest([len(raw), matrices.as_numbers(raw.columns.matrix[:_ROWS]).tolist()]),)
    return digests or (_digest([len(raw), *map(_first_values, columns)]),)


def _digest(values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:12]


def _first_values(column: Column) -> list[float | str | None]:
    if column.attribute and column.attribute.kind == "numeric":
        return [*map(_rounded, column.cells[:_ROWS].tolist())]
    codes, texts = replace(column, cells=column.cells[:_ROWS]).factorized()
    values = {code: _value(tidy(texts[code])) for code in set(codes.tolist())}
    return [values[code] for code in codes.tolist()]


def _value(text: str) -> float | str | None:
    if means_no_number(text):
        return None
    value = number(text)
    return text.casefold() if value is None else float(f"{value:.6g}")


def _rounded(value: float) -> float | None:
    """What `_value` makes of a number once it is spelled."""
    return None if value != value else float(f"{abs(value) if value in (0, -inf) else value:.6g}")


def _tells_apart(values: list[float | str | None]) -> bool:
    """Sorted classes, counters and cycles, such as 0, 1, 0, 1, occur in unrelated data too."""
    pairs = [*pairwise(values)]
    if sum(a != b for a, b in pairs) < _LEAST_CHANGES:
        return False
    first = _step(*pairs[0])
    cycle = len(set(pairs)) <= len(set(values)) < len(values) / 2
    return not cycle and any(_step(a, b) != first for a, b in pairs[1:])


def _step(a: float | str | None, b: float | str | None) -> object:
    return round(b - a, 9) if isinstance(a, float) and isinstance(b, float) else (a, b)
