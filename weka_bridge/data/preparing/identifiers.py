"""Columns that only tell rows apart. In sorted data they give the class away."""

import re

import numpy as np

from weka_bridge.data.raw import Column
from weka_metrics.arrays import Floats

_FEWEST_ROWS = 10
_LEAST_DISTINCT = 0.9
_ID_NAME = re.compile(
    r"(?i:column 1|unnamed: \d+|(.*[\W_])?(id|key)|id[\W_].*|index|row|#"
    r"|((.*[\W_])?(account|case|code|customer|id|invoice|item|order|patient|record|roll|row|s|sl"
    r"|sample|serial|sr|student|subject|ticket)[\W_]*)?(no|nr|number)\.?)"
    r"|.*[a-z]I[Dd]"
)


def identifier_kind(column: Column, *, has_names: bool) -> str | None:
    """'row counter' or 'identifier' for a typed column that clearly is one.

    It may have empty cells, skip numbers, or repeat a few values.
    """
    assert column.attribute is not None
    if column.attribute.kind == "nominal":
        return "identifier" if _mostly_distinct(_known(column)) else None
    if (cells := _distinct_whole_numbers(column)) is None:
        return None
    span, steps = np.ptp(cells) + 1, np.diff(cells)
    in_order = (steps >= 0).all() or (steps <= 0).all()
    from_the_start = 0 <= cells.min() <= 1 + span / 10  # Unlike sorted ages or years.
    if span <= len(column.cells) or (
        in_order and from_the_start and span <= 1.5 * len(column.cells)
    ):
        return "row counter"
    # In a header, a first column with no name is the index that pandas or R saved.
    unknown = column.name == "column 1" and not (has_names or in_order)
    return "identifier" if _ID_NAME.fullmatch(column.name) and not unknown else None


def only_rises(column: Column) -> bool:
    """Whether it holds whole numbers that grow from row to row, as a counter with gaps does."""
    cells = _distinct_whole_numbers(column)
    return cells is not None and bool((np.diff(cells) >= 0).all())


def _distinct_whole_numbers(column: Column) -> Floats | None:
    assert column.attribute is not None
    if column.attribute.kind != "numeric" or (column.cells[:100] % 1 > 0).any():
        return None
    cells = _known(column)
    return cells if _mostly_distinct(cells) and not (cells % 1).any() else None


def _known(column: Column) -> Floats:
    """The cells that have a value, or none if most are empty: a few values differ by chance."""
    cells = np.asarray(column.cells[~np.isnan(column.cells)])
    return cells if 2 * len(cells) > len(column.cells) else cells[:0]


def _mostly_distinct(cells: Floats) -> bool:
    if len(cells) < _FEWEST_ROWS or 2 * len(np.unique(cells[:200])) < len(cells[:200]):
        return False
    return len(np.unique(cells)) > _LEAST_DISTINCT * len(cells)
