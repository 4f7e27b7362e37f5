"""The many columns of a sparse table that are taken as declared, and never filled in."""

from collections.abc import Collection, Sequence
from itertools import count, islice

import numpy as np

from weka_bridge import limits
from weka_bridge.data import matrices
from weka_bridge.data.dataset import Attribute
from weka_bridge.data.matrices import Matrix
from weka_bridge.data.numbers import number
from weka_bridge.data.preparing.columns import identity
from weka_bridge.data.raw import Column, RawData, SparseColumns
from weka_bridge.options import Preparation

_MOST_POSSIBLE_CLASSES = 100


def in_bulk(raw: RawData, preparation: Preparation, named: Collection[str]) -> dict[str, Attribute]:
    """All but those that options affect, and those that may be the class or an identifier."""
    if not isinstance(columns := raw.columns, SparseColumns):
        return {}
    filled, markers = np.diff(columns.matrix.indptr), _markers(preparation)
    not_numbers = (each.name for each in columns.attributes if each.kind != "numeric")
    examined = {*named, *islice(not_numbers, _MOST_POSSIBLE_CLASSES)}
    suspect = np.isinf(columns.matrix.data) | np.isin(columns.matrix.data, markers)
    places = np.searchsorted(columns.matrix.indptr, np.flatnonzero(suspect), "right") - 1
    examined |= {raw.names[n] for n in (*np.unique(places), *np.flatnonzero(2 * filled > len(raw)))}
    found = {
        each.name: each
        for each in columns.attributes
        if each.name not in examined and each.kind != "relational"
        if not (0 in markers or _is_recoded(each, preparation))
    }
    limits.check(raw.where, (len(columns) - len(found)) * len(raw), limits.CELLS, "cells")
    return found


def _is_recoded(attribute: Attribute, preparation: Preparation) -> bool:
    if not attribute.labels:
        return False
    missing = {identity(marker.casefold()) for marker in preparation.missing}
    folded = [identity(label.casefold()) for label in attribute.labels]
    merges = preparation.fold_case and len({*folded}) < len(folded)
    return merges or not missing.isdisjoint(folded)


def _markers(preparation: Preparation) -> list[float]:
    return [value for value in map(number, preparation.missing) if value is not None]


def matrix_of(raw: RawData, columns: Sequence[Column | Attribute], rows: int) -> Matrix:
    """Typed columns, and those that are still in the table's bulk, in this order."""
    cells = [each.cells for each in columns if isinstance(each, Column)]
    typed = np.array(cells).reshape(-1, rows).T
    if not isinstance(raw.columns, SparseColumns):
        return typed
    stored, typed_places = raw.columns.matrix, count(raw.columns.matrix.shape[1])
    zeros = stored.shape[1] + len(cells)  # For a column that a test set leaves out.
    places = [
        next(typed_places) if isinstance(each, Column) else raw.places.get(each.name, zeros)
        for each in columns
    ]
    stored = stored if rows == len(raw) else stored[:rows]
    whole = matrices.side_by_side([stored, typed, np.zeros((rows, 1))], "csc")
    return whole[:, places].tocsr()
