"""The cells of a text column, and the few things that are done to every one of them.

They are an array of NumPy's, or for a large file an `ArrowTexts`, which stands in for one.
"""

from collections.abc import Collection
from functools import singledispatch
from typing import Any

import numpy as np

from weka_metrics.arrays import Bools, Floats, Ints

TEXT = np.dtypes.StringDType()
PADDING = " \t\r\n\0\x1a\u00a0\u200b\u202f\u3000\ufeff"


@singledispatch
def holds(cells: Any, part: str) -> bool:
    """Whether any cell has this in it."""
    return bool((np.strings.find(cells, part) >= 0).any())


@singledispatch
def among(cells: Any, texts: Collection[str]) -> Bools:
    found = np.zeros(len(cells), bool)
    for text in texts:
        found |= cells == text
    return found


@singledispatch
def as_floats(cells: Any, mark: str, gaps: Collection[str]) -> Floats | None:
    """NaN for the gaps. None unless all else is a number as programs write one, with this mark."""
    if gaps:
        cells = np.where(among(cells, gaps), "nan", cells)
    # Python reads 1_000 as a number, which nobody else means.
    if holds(cells, "_"):
        return None
    try:
        return np.asarray(
            cells if mark == "." else np.strings.replace(cells, mark, "."), np.float64
        )
    except ValueError:
        return None


@singledispatch
def distinct(cells: Any) -> tuple[Ints, list[Any]]:
    """Each cell's index among the distinct values, which are in order of first appearance."""
    values = cells.tolist()
    index = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(index.__getitem__, values), np.intp, len(values)), [*index]
