"""From a table to the data set that Weka learns from. Every source takes this path."""

import re
from dataclasses import dataclass, replace

import numpy as np

from weka_bridge import limits
from weka_bridge.data.columns import Typer
from weka_bridge.data.dataset import Dataset, Kind
from weka_bridge.data.identifiers import identifier_kind, only_rises
from weka_bridge.data.numbers import decimal_mark
from weka_bridge.data.table import Column, Table
from weka_bridge.data.target import binned, merged, quantile_edges, read_target
from weka_bridge.options import Preparation, chosen, pick
from weka_metrics.arrays import Floats, Ints
from weka_metrics.errors import InputError
from weka_metrics.predictions import UNKNOWN
from weka_plugins.blocks import plural

_FORCED: tuple[Kind, ...] = ("nominal", "numeric", "string", "date")


@dataclass(eq=False)
class Prepared:
    """A data set, and what is needed to read a test set in the same way."""

    data: Dataset
    rows: Ints
    """Each row's position in the user's data."""
    notes: list[str]
    preparation: Preparation
    source_columns: list[str]
    has_names: bool = True
    groups: Ints | None = None
    edges: Floats | None = None

    @property
    def reading(self) -> str:
        data = self.data
        return (
            f"{len(data)} rows, {plural(len(data.attributes) - 1, 'attribute')}, "
            f"class '{data.target.name}' with {len(data.target.labels)} labels"
        )


def prepare(table: Table, asked: Preparation, group: str | int | None = None) -> Prepared:
    """Choose, type and check the columns. A `group` column is set aside, not learned from."""
    preparation = _with_defaults(table, asked)
    if not len(table):
        raise InputError(f"{table.where} has no rows.")
    kept, notes = table.select(preparation.keep), list(table.notes)
    grouping = None if group is None else table.one(group)
    left_out = {*table.select(preparation.ignore), grouping} - set(kept) | {grouping}
    target = _target_name(table, preparation, left_out)
    whole = {c.name: replace(c, cells=c.cells[: preparation.first_rows]) for c in table.columns}
    used = [column for name, column in whole.items() if name == target or name not in left_out]
    forced = {name: kind for kind in _FORCED for name in table.select(getattr(preparation, kind))}
    open_to_numbers = (c for c in used if forced.get(c.name, "numeric") == "numeric")
    typer = Typer(table, preparation, preparation.decimal or decimal_mark(table, open_to_numbers))

    columns, edges = [], None
    for column in used:
        if column.name != target:
            typed = typer.typed(column, forced.get(column.name))
            if column.name in kept or _is_useful(typed, table, notes):
                columns.append(typed)
        elif preparation.bins:
            numbers = typer.typed(column, "numeric")
            edges = quantile_edges(numbers, preparation.bins, table.where)
            columns.append(binned(numbers, edges))
        else:
            columns.append(read_target(typer, column, nominal=forced.get(target) == "nominal"))
    class_index = [column.name for column in columns].index(target)
    if preparation.merge:
        columns[class_index] = merged(columns[class_index], preparation.merge, strict=True)

    data = assemble(table, columns, class_index)
    rows = np.arange(len(data))
    if preparation.distinct:
        # Missing values must count as equal, which NaN does not.
        _, first = np.unique(np.nan_to_num(data.values, nan=np.inf), axis=0, return_index=True)
        rows = np.sort(first)
        notes.append(f"dropped {len(data) - len(rows)} rows that repeat an earlier one.")
        data = replace(data, values=data.values[rows], weights=data.weights[rows])
    notes += _check_classes(data, table.where)
    groups = None if grouping is None else _groups(typer, whole[grouping])[rows]
    return Prepared(data, rows, notes, preparation, table.names, table.has_names, groups, edges)


def assemble(table: Table, columns: list[Column], class_index: int) -> Dataset:
    """Typed columns as a data set, with the weights and the name that the table declares."""
    values = np.array([column.cells for column in columns]).T.copy()
    attributes = tuple(column.attribute for column in columns if column.attribute)
    if (declared := table.declared) is None:
        return Dataset(attributes, values, np.ones(len(values)), class_index)
    weights = declared.weights[: len(values)]
    if (invalid := ~np.isfinite(weights) | (weights < 0)).any():
        row = int(invalid.argmax())
        raise InputError(f"{table.where}, row {row + 1}: {weights[row]:g} cannot be a weight.")
    return Dataset(attributes, values, weights, class_index, declared.relation, declared.sparse)


def _with_defaults(table: Table, asked: Preparation) -> Preparation:
    """Lists of columns add to the source's own; any other choice replaces the source's."""
    options = chosen(pick(Preparation, table.defaults))
    for name, value in chosen(asked).items():
        options[name] = options.get(name, ()) + value if isinstance(value, tuple) else value
    return Preparation(**options)


def _target_name(table: Table, preparation: Preparation, left_out: set[str | None]) -> str:
    if preparation.target is not None:
        return table.one(preparation.target)
    remaining = [name for name in table.names if name not in left_out]
    if not remaining:
        raise InputError(f"{table.where}: --ignore leaves no column.")
    return remaining[-1]


def _is_useful(column: Column, table: Table, notes: list[str]) -> bool:
    """Whether to learn from a column, with a note if it might mislead."""
    name, kind = column.name, identifier_kind(column)
    if table.declared is None and np.isnan(column.cells).all():
        notes.append(f"left out '{name}', which is empty.")
        return False
    if table.declared is None and kind:
        notes.append(f"left out the {kind} '{name}'. To learn from it, use --keep '{name}'.")
        return False
    if kind or only_rises(column):
        notes.append(
            f"the likely {kind or 'row counter'} '{name}' is learned from, and can give the class "
            f"away. To leave it out, use --ignore '{name}'."
        )
    elif column.attribute and column.attribute.kind == "nominal" and table.declared is None:
        labels = column.attribute.labels
        quantities = len(labels) > 10 and all(re.match(r"-?\d*[.,]\d", label) for label in labels)
        if quantities or len(labels) > max(len(column.cells) / 2, 20):
            notes.append(
                f"'{name}' is read as {len(labels)} different labels, such as '{labels[0]}'. "
                "If they are quantities, leave only the number; if names, use --ignore."
            )
    return True


def _check_classes(data: Dataset, where: str) -> list[str]:
    name, labels = data.target.name, data.target.labels
    limits.check(f"{where}: the class '{name}'", len(labels), limits.CLASSES, "labels")
    limits.check(where, len(labels) * len(data), limits.CELLS, "probabilities (rows × classes)")
    if len(data.attributes) < 2:
        raise InputError(
            f"{where} has no column to learn from besides the class '{name}'. "
            "If its cells were not told apart, name the --separator."
        )
    counts = np.bincount(data.classes[data.classes != UNKNOWN], minlength=len(labels))
    if np.count_nonzero(counts) < 2:
        found = "only one label" if counts.any() else "no labels"
        raise InputError(
            f"{where}: the class '{name}' has {found}, so there is nothing to classify. "
            "If another column is the class, name it with --class."
        )
    notes = []
    if empty := [label for label, count in zip(labels, counts, strict=True) if not count]:
        notes.append(
            f"no row has the declared class {quoted(empty)}. It still counts in "
            f"k = {len(labels)}, which lowers NIT, as in the original Entropy Triangle package."
        )
    return notes


def _groups(typer: Typer, column: Column) -> Ints:
    cells = typer.labels(column).cells
    if np.isnan(cells).any():
        place = typer.table.place(int(np.isnan(cells).argmax()), column.name)
        raise InputError(f"{place}: the row has no group.")
    return cells.astype(np.int32)


def quoted(names: list[str], most: int = 6) -> str:
    """Names for a message."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f"'{name}'" for name in names[:most]) + rest
