"""From a table to the data set that Weka learns from. Every source takes this path."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np

from weka_bridge import limits
from weka_bridge.data import matrices
from weka_bridge.data.dataset import Attribute, Dataset
from weka_bridge.data.numbers import decimal_mark
from weka_bridge.data.preparing.bulk import in_bulk, matrix_of
from weka_bridge.data.preparing.class_column import (
    other_class,
    refuse_numbered_rows,
    refuse_unlikely_class,
)
from weka_bridge.data.preparing.column_options import ColumnOptions
from weka_bridge.data.preparing.columns import Typer
from weka_bridge.data.preparing.identifiers import identifier_kind, only_rises
from weka_bridge.data.preparing.regression import Abilities
from weka_bridge.data.preparing.target import read_classes
from weka_bridge.data.raw import Column, RawData
from weka_bridge.data.schema import Schema
from weka_bridge.options import Preparation
from weka_metrics.arrays import Ints
from weka_metrics.errors import InputError
from weka_metrics.predictions import UNKNOWN
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import plural, quoted

_MOST_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Prepared:
    """A data set, and how it was typed."""

    data: Dataset
    schema: Schema
    rows: Ints
    """Each row's position in the user's data."""
    groups: Ints | None
    notes: Sequence[str]
    set_aside: Set[str]
    """The target, and the columns that options leave out."""

    @property
    def reading(self) -> str:
        data, labels = self.data, self.data.target.labels
        size = f"{len(data)} rows, {plural(len(data.attributes), 'attribute')}"
        if data.numeric:
            low, high = np.nanmin(data.target_values), np.nanmax(data.target_values)
            return f"{size}, numeric class '{data.target.name}' from {low:g} to {high:g}"
        shown = [*labels[: _MOST_SHOWN - 1], "…"] if len(labels) > _MOST_SHOWN else labels
        return f"{size}, class '{data.target.name}' with {len(labels)} labels: {', '.join(shown)}"


def prepare(
    raw: RawData,
    asked: Preparation,
    group: str | int | None = None,
    abilities: Abilities | None = None,
) -> Prepared:
    """Choose, type and check the columns. A `group` column is set aside, not learned from."""
    if not len(raw):
        raise InputError(f"{raw.where} has no rows.")
    options, notes = ColumnOptions.of(raw, asked, group), list(raw.notes)
    preparation, forced, target = options.preparation, options.forced, options.target
    bulk = in_bulk(raw, preparation, {target, *forced, *filter(None, [options.group])})
    examined = (raw.columns[place] for name, place in raw.places.items() if name not in bulk)
    whole = {c.name: replace(c, cells=c.cells[: preparation.first_rows]) for c in examined}
    used = [c for name, c in whole.items() if name == target or name not in options.left_out]
    others = [column for column in used if column.name != target]
    if preparation.target is None and raw.names_no_class:
        raise InputError(f"{raw.where} does not say which is its class. {other_class(used)}")
    if preparation.target is None and not (
        preparation.bins or preparation.regression or target in forced
    ):
        refuse_unlikely_class(whole[target], others, raw.where)
    open_to_numbers = (c for c in used if forced.get(c.name, "numeric") == "numeric")
    decimal = preparation.decimal or decimal_mark(raw, open_to_numbers)
    typer = Typer(raw, preparation, decimal, notes)
    classes = read_classes(
        typer,
        whole[target],
        forced.get(target),
        abilities or Abilities(),
        others,
    )
    if preparation.target is None:
        refuse_numbered_rows(classes.column, raw)
    columns, position = list[Column | Attribute](), 0
    for name in raw.names:
        if name == target:
            position = len(columns)
        elif name in bulk and name not in options.left_out:
            columns.append(bulk[name])
        elif name not in options.left_out:
            _refuse_nested(whole[name], raw.where, alone=len(others) == 1)
            typed = typer.typed(whole[name], forced.get(name))
            if name in options.kept or _is_useful(typed, raw, notes):
                columns.append(typed)

    data = assemble(raw, columns, classes.column, position)
    if abilities and abilities.wants_text and raw.declared is None:
        _require_text(data, raw.where)
    rows: Ints = np.arange(len(data))
    if preparation.distinct:
        rows = _distinct_rows(data)
        notes.append(f"dropped {len(data) - len(rows)} rows that repeat an earlier one.")
        data = data.select(rows)
    notes += _check_classes(data, raw, others)
    groups = None if options.group is None else _groups(typer, whole[options.group])[rows]
    schema = Schema(
        data.attributes,
        data.target,
        position,
        preparation,
        tuple(raw.names),
        raw.has_names,
        forced,
        classes.edges,
        classes.ordered,
        typer.date_formats,
    )
    return Prepared(data, schema, rows, groups, notes, {target, *options.left_out})


def _require_text(data: Dataset, where: str) -> None:
    if all(each.kind != "string" for each in data.attributes):
        raise InputError(
            f"StringToWordVector finds no text in {where}. Name the column that holds it with "
            f"{as_typed('string')}."
        )


def _distinct_rows(data: Dataset) -> Ints:
    if data.sparse:
        stored = matrices.stored_by_row(data.relation().values)
        first: dict[bytes, int] = {}
        for row, (columns, cells) in enumerate(stored):
            first.setdefault(columns.tobytes() + np.nan_to_num(cells, nan=np.inf).tobytes(), row)
        return np.array([*first.values()])
    # Missing values must count as equal, which NaN does not.
    values = np.nan_to_num(data.relation().values, nan=np.inf)
    return np.sort(np.unique(np.asarray(values), axis=0, return_index=True)[1])


def _refuse_nested(column: Column, where: str, *, alone: bool) -> None:
    if column.attribute and column.attribute.kind == "relational":
        way_out = "" if alone else f" Leave it out with {as_typed(ignore=column.name)}"
        raise InputError(
            f"{where}: column '{column.name}' holds relational (nested) data, which is not "
            f"supported.{way_out}"
        )


def assemble(
    raw: RawData, columns: Sequence[Column | Attribute], target: Column, position: int
) -> Dataset:
    """Typed columns as a data set, with the weights and the name that the source declares."""
    assert target.attribute is not None
    n = len(target.cells)
    values = matrix_of(raw, columns, n)
    attributes = tuple(filter(None, (c.attribute if isinstance(c, Column) else c for c in columns)))
    data = Dataset(attributes, values, target.attribute, target.cells, position, np.ones(n))
    if (declared := raw.declared) is None:
        return data
    weights = declared.weights[:n]
    limits.check_weights(weights, lambda row: f"{raw.where}, row {row + 1}")
    return replace(data, weights=weights, name=declared.name)


def _is_useful(column: Column, raw: RawData, notes: list[str]) -> bool:
    """Whether to learn from a column, with a note if it might mislead."""
    name, kind = column.name, identifier_kind(column, has_names=raw.has_names)
    if raw.declared is None and np.isnan(column.cells).all():
        notes.append(f"left out '{name}', which is empty.")
        return False
    if raw.declared is None and kind:
        remedy = as_typed(keep=name)
        if column.attribute and any(label.count(" ") > 2 for label in column.attribute.labels):
            kind, remedy = "text", as_typed(string=name, filters="StringToWordVector")
        notes.append(f"left out the {kind} '{name}'. To learn from it, use {remedy}")
        return False
    if kind or only_rises(column):
        notes.append(
            f"the likely {kind or 'row counter'} '{name}' is learned from, and can give the class "
            f"away. To leave it out, use {as_typed(ignore=name)}"
        )
    elif column.attribute and column.attribute.kind == "nominal" and raw.declared is None:
        labels = column.attribute.labels
        quantities = len(labels) > 10 and all(re.match(r"-?\d*[.,]\d", label) for label in labels)
        if quantities or len(labels) > max(len(column.cells) / 2, 20):
            notes.append(
                f"'{name}' is read as {len(labels)} different labels, such as '{labels[0]}'. "
                "If they are quantities, leave only the number; if names, use "
                f"{as_typed(ignore=name)}"
            )
    return True


def _check_classes(data: Dataset, raw: RawData, others: list[Column]) -> list[str]:
    where = raw.where
    name, labels = data.target.name, data.target.labels
    limits.check(f"{where}: the class '{name}'", len(labels), limits.CLASSES, "labels")
    limits.check(where, len(labels) * len(data), limits.CELLS, "probabilities (rows × classes)")
    if not data.attributes:
        cause = ""
        if others:
            keep = as_typed(keep=others[0].name)
            cause = f" The others are empty or identifiers; to learn from one anyway, use {keep}"
        elif len(raw.columns) == 1 and "separator" in raw.layout_options:
            cause = (
                " If its cells were not told apart, name what divides them with "
                f"{as_typed('separator')}."
            )
        raise InputError(f"{where} has no column to learn from besides the class '{name}'.{cause}")
    if data.numeric:
        if np.isnan(data.target_values).all():
            raise InputError(f"{where}: the class '{name}' has no values. {other_class(others)}")
        return []
    counts = np.bincount(data.classes[data.classes != UNKNOWN], minlength=len(labels))
    if np.count_nonzero(counts) < 2:
        found = "only one label" if counts.any() else "no labels"
        raise InputError(
            f"{where}: the class '{name}' has {found}, so there is nothing to classify. "
            f"{other_class(others)}"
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
        place = typer.raw.place(int(np.isnan(cells).argmax()), column.name)
        raise InputError(f"{place}: the row has no group.")
    return cells.astype(np.int32)
