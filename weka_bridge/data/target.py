"""The class column: from labels, whole numbers or bins to classes."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from weka_bridge.data.columns import Typer
from weka_bridge.data.dataset import Attribute
from weka_bridge.data.table import Column
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError, choose

_FEW_CLASSES = 20


def read_target(typer: Typer, column: Column, *, nominal: bool) -> Column:
    """The column as classes. One that is a quantity is refused."""
    typed = typer.typed(column, "nominal" if nominal else None)
    assert typed.attribute is not None
    if typed.attribute.kind in ("nominal", "string"):
        if column.attribute is None and not nominal:
            typer.refuse_slips(typed, rarer_by=0)
        return replace(typed, attribute=replace(typed.attribute, kind="nominal"))
    known = typed.cells[~np.isnan(typed.cells)]
    distinct = len(np.unique(known))
    quantity = (known % 1).any() or distinct > max(_FEW_CLASSES, len(known) / 5)
    if quantity or typed.attribute.kind == "date" or typer.table.declared is not None:
        raise InputError(
            f"{typer.table.where}: the class '{column.name}' is {typed.attribute.kind}, with "
            f"{distinct} values, and this is a classification tool. Choose another with --class, "
            f"cut it into classes with --bins N, or take each value for a class with "
            f"--nominal {column.name}"
        )
    return typer.classes(column, typed.cells)


def quantile_edges(column: Column, bins: int, where: str) -> Floats:
    """The cuts that make bins of about equal size."""
    known = column.cells[~np.isnan(column.cells)]
    if len(np.unique(known)) >= bins:
        edges = np.quantile(known, np.arange(1, bins) / bins)
        if np.bincount(np.searchsorted(edges, known), minlength=bins).all():
            return np.asarray(edges, np.float64)
    raise InputError(
        f"{where}: '{column.name}' has too few different numbers for --bins {bins}. Ask for fewer."
    )


def binned(column: Column, edges: Floats) -> Column:
    """Numbers as intervals that are closed on the right, lowest first."""
    digits = next(d for d in range(6, 18) if len({f"{e:.{d}g}" for e in edges}) == len(edges))
    ends = ["-inf", *(f"{edge:.{digits}g}" for edge in edges), "inf"]
    labels = tuple(f"({low}, {high}]" for low, high in pairwise(ends))
    cells = np.where(np.isnan(column.cells), np.nan, np.searchsorted(edges, column.cells))
    return Column(column.name, cells, Attribute(column.name, "nominal", labels))


def merged(column: Column, merge: Mapping[str, tuple[str, ...]], *, strict: bool) -> Column:
    """Classes under their new names. If strict, each old name must exist."""
    codes, (*labels, _) = column.factorized()
    new_name = {
        choose(old, labels, "class to merge named") if strict and old != "*" else old: new
        for new, olds in merge.items()
        for old in olds
    }
    renamed = [new_name.get(label, new_name.get("*", label)) for label in labels]
    return column.relabelled(codes, [*renamed, None])
