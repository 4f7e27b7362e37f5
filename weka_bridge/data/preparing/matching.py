"""A test set in the training set's terms, matched by the names of columns and labels."""

import re
from dataclasses import dataclass, replace

import numpy as np

from weka_bridge.data.dataset import Attribute, Dataset
from weka_bridge.data.numbers import decimal_mark, means_no_number, number
from weka_bridge.data.preparing.columns import Typer, identity, without_slips
from weka_bridge.data.preparing.prepare import Prepared, assemble
from weka_bridge.data.preparing.target import binned, merged, refuse_possible_gaps
from weka_bridge.data.raw import Column, RawData, positions
from weka_metrics.arrays import Ints
from weka_metrics.errors import InputError
from weka_metrics.predictions import UNKNOWN
from weka_plugins.formats.elements import quoted


@dataclass(eq=False)
class Matched:
    """Training rows and then test rows, as one data set."""

    data: Dataset
    labels: tuple[str, ...]
    """The training set's classes, then those that only the test set has."""
    actual: Ints
    notes: list[str]


def match(train: Prepared, test: RawData) -> Matched:
    """Append a test set. Nothing in it changes what a classifier learns."""
    if not len(test):
        raise InputError(f"{test.where} has no rows.")
    data, preparation, notes = train.data, train.preparation, list(test.notes)
    found = _counterparts(train, test, notes)
    numeric = [found[a.name] for a in data.attributes if a.kind == "numeric"]
    typer = Typer(test, preparation, preparation.decimal or decimal_mark(test, numeric), notes)
    columns, labels, actual = [], data.target.labels, np.full(len(test), float(UNKNOWN))
    for attribute in data.attributes:
        if attribute is data.target:
            if attribute.name in found:
                answers = _answers(typer, train, found[attribute.name])
                labels, actual = _recoded(typer, answers, attribute, extend=True)
            columns.append(Column(attribute.name, np.full(len(test), np.nan), attribute))
            continue
        lenient = train.forced.get(attribute.name) == "numeric"
        column = typer.like(found[attribute.name], attribute, lenient=lenient)
        if attribute.kind in ("nominal", "string"):
            values, cells = _recoded(typer, column, attribute, extend=attribute.kind == "string")
            if unseen := np.count_nonzero(np.isnan(cells) & ~np.isnan(column.cells)):
                notes.append(
                    f"{unseen} test rows have a value of '{attribute.name}' that the training "
                    "set never saw. It is read as missing."
                )
            column, attribute = replace(column, cells=cells), replace(attribute, labels=values)
        columns.append(replace(column, attribute=attribute))

    known = len(data.target.labels)
    if new := list(labels[known:]):
        strangers = np.count_nonzero(actual >= known)
        if strangers == np.count_nonzero(actual >= 0):
            raise InputError(
                f"{test.where} shares no class with the training set: it has {quoted(new)}, "
                f"not {quoted(list(labels[:known]))}."
            )
        notes.append(
            f"{strangers} test rows have a class that the training set never saw ({quoted(new)}). "
            f"They count as wrong, and k is {len(labels)}."
        )
    added = assemble(test, columns, data.class_index)
    both = replace(
        data,
        attributes=added.attributes,
        values=np.concatenate([data.values, added.values]),
        weights=np.concatenate([data.weights, added.weights]),
    )
    answers_of_both = [data.classes, np.nan_to_num(actual, nan=UNKNOWN).astype(np.int32)]
    return Matched(both, labels, np.concatenate(answers_of_both), notes)


def _counterparts(train: Prepared, test: RawData, notes: list[str]) -> dict[str, Column]:
    """The test set's column for each attribute. Only the class may be absent."""
    target, names = train.data.target.name, train.source_columns
    if not (train.has_names and test.has_names):
        if len(test.columns) == len(names) - 1:
            names = [name for name in names if name != target]
        if len(test.columns) != len(names):
            raise InputError(
                f"{test.where} has {len(test.columns)} columns and the training set "
                f"{len(train.source_columns)}. Without headers in both, they cannot be matched."
            )
        notes.append("the test set's columns are matched by position, for want of names.")
        return dict(zip(names, test.columns, strict=True))
    found = {}
    for attribute in train.data.attributes:
        alike = [c for c in test.columns if c.name == attribute.name] or [
            c for c in test.columns if c.name.casefold() == attribute.name.casefold()
        ]
        if len(alike) == 1:
            found[attribute.name] = alike[0]
        elif test.omits_zeros and re.fullmatch(r"att_\d+", attribute.name):
            found[attribute.name] = Column(attribute.name, np.zeros(len(test)), attribute)
    if absent := [a.name for a in train.data.attributes if a.name not in (*found, target)]:
        raise InputError(f"{test.where} lacks the training set's column {quoted(absent)}.")
    own = next((c for c in test.columns if c.name == test.defaults.get("target")), None)
    if own and own not in found.values():  # The y of an (X, y) pair, under any name.
        found.setdefault(target, own)
    if target not in found:
        notes.append(f"the test set has no column '{target}'.")
    return found


def _answers(typer: Typer, train: Prepared, column: Column) -> Column:
    if train.edges is not None:
        return binned(typer.typed(column, "numeric"), train.edges)
    answers = typer.labels(column)
    if answers.attribute and not column.attribute and train.forced.get(column.name) != "nominal":
        labels = train.data.target.labels
        if any(number(label) is None for label in labels):
            new = [label for label in answers.attribute.labels if label not in labels]
            refuse_possible_gaps(new, column.name, typer.raw.where)
    if train.preparation.merge:
        return merged(answers, train.preparation.merge, strict=False)
    return answers


def _recoded(
    typer: Typer, column: Column, model: Attribute, *, extend: bool
) -> tuple[tuple[str, ...], np.ndarray]:
    """Labels as indices into the model's. New ones are added to those, or else are missing."""
    codes, (*texts, _) = column.factorized()
    exact, alike = (
        set(model.labels),
        {identity(label, typer.decimal): label for label in model.labels},
    )
    among_numbers = all(number(label) is not None for label in model.labels)
    used = np.bincount(codes, minlength=len(texts)) > 0
    named = [
        text
        if text in exact
        else None
        if not is_used or (among_numbers and means_no_number(text))
        else alike.get(identity(text, typer.decimal), text)
        for text, is_used in zip(texts, used, strict=False)
    ]
    if slips := _slips(named, model.labels) if model.kind == "nominal" else {}:
        meant = [*slips.values()]
        typer.notes.append(f"read {quoted([*slips])} in the test set as {quoted(meant)}.")
        named = [label and slips.get(label, label) for label in named]
    new = [label for label in named if extend and label is not None]
    labels = tuple(dict.fromkeys([*model.labels, *new]))
    return labels, positions([*named, None], labels)[codes]


def _slips(texts: list[str | None], labels: tuple[str, ...]) -> dict[str, str]:
    """New texts that are one of the labels but for letter case or a final full stop."""
    by_plain: dict[str, list[str]] = {}
    for label in labels:
        by_plain.setdefault(without_slips(label), []).append(label)
    new = filter(None, set(texts) - set(labels))
    meant = {text: by_plain.get(without_slips(text), []) for text in sorted(new)}
    return {text: found[0] for text, found in meant.items() if len(found) == 1}
