"""Columns that only tell rows apart. In sorted data they give the class away."""

import re

import numpy as np

from weka_bridge.data.table import Column

_FEWEST_ROWS = 10
_ID_NAME = re.compile(r"(?i:column 1|unnamed: \d+|(.*[\W_])?id|index|row|nr|no\.?|#)|.*[a-z]I[Dd]")


def identifier_kind(column: Column) -> str | None:
    """'row counter' or 'identifier' for a typed column that clearly is one."""
    assert column.attribute is not None
    cells, kind = column.cells, column.attribute.kind
    if kind == "nominal":
        unique = _FEWEST_ROWS <= len(cells) <= len(column.attribute.labels) and _distinct(column)
        return "identifier" if unique else None
    if not _distinct_whole_numbers(column):
        return None
    if np.ptp(cells) == len(cells) - 1:
        return "row counter"
    named = _ID_NAME.fullmatch(column.name) and (column.name != "column 1" or only_rises(column))
    return "identifier" if named else None


def only_rises(column: Column) -> bool:
    """Whether it holds whole numbers that grow with every row, as a counter with gaps does."""
    return _distinct_whole_numbers(column) and bool((np.diff(column.cells) > 0).all())


def _distinct_whole_numbers(column: Column) -> bool:
    assert column.attribute is not None
    if column.attribute.kind != "numeric" or len(column.cells) < _FEWEST_ROWS:
        return False
    return not (column.cells[:100] % 1).any() and _distinct(column) and not (column.cells % 1).any()


def _distinct(column: Column) -> bool:
    return all(len(np.unique(cells)) == len(cells) for cells in (column.cells[:100], column.cells))
