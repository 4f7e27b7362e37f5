"""Tables of predictions: ours, or a true column and a column for each classifier."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from weka_bridge import limits
from weka_bridge.data.columns import Typer, identity
from weka_bridge.data.dataset import Attribute
from weka_bridge.data.numbers import decimal_mark, means_no_number, number
from weka_bridge.data.table import Column, Table, tidy
from weka_bridge.options import Preparation
from weka_bridge.scoring.entries import Entry
from weka_metrics.arrays import Floats, Ints
from weka_metrics.errors import InputError
from weka_metrics.predictions import UNKNOWN, Predictions
from weka_plugins.prediction_table import PROBABILITY_PREFIX

_TRUTH = (
    "actual",
    "true",
    "truth",
    "y_true",
    "true_label",
    "gold",
    "label",
    "class",
    "target",
    "y",
)
_ROW_IDS = ("row", "id", "index")
_UNNAMED_INDEX = ("column 1", "unnamed: 0")
_SINGLE_ANSWER = ("predicted", "prediction", "y_pred")


def read(table: Table, preparation: Preparation) -> Iterator[Entry]:
    """An entry for each data set and classifier in the table."""
    ignored = table.select(preparation.ignore)
    rest = {column.name: column for column in table.columns if column.name not in ignored}

    def take(*names: str) -> Column | None:
        found = (own for name in names for own in rest if own.casefold() == name)
        return rest.pop(next(found, ""), None)

    truth = rest.pop(table.one(preparation.target), None) if preparation.target else take(*_TRUTH)
    if truth is None:
        raise InputError(f"{table.where}: which column holds the true class? Name it with --class.")
    dataset, classifier, repeat, fold, weight = map(
        take, ("dataset", "classifier", "repeat", "fold", "weight")
    )
    ids, _ = take(*_ROW_IDS), take(*_UNNAMED_INDEX)
    chances = {
        n.removeprefix(PROBABILITY_PREFIX): rest.pop(n)
        for n in list(rest)
        if n.startswith(PROBABILITY_PREFIX)
    }
    if not rest or (len(rest) > 1 and (classifier or chances)):
        raise InputError(
            f"{table.where} needs {'one column' if rest else 'a column'} of predicted classes, "
            f"and has {', '.join(rest) or 'none'}. Leave others out with --ignore."
        )
    counted = [column for column in (repeat, fold, weight, *chances.values()) if column]
    typer = Typer(table, preparation, decimal_mark(table, counted))
    weights = _numbers(typer, weight) if weight else np.ones(len(table))
    if not (weights >= 0).all():
        raise InputError(f"{table.place(int((weights >= 0).argmin()), 'weight')}: not a weight.")
    probabilities = {label: _numbers(typer, column) for label, column in chances.items()}
    labels = _Labels(list(probabilities), truth)
    actual = labels.codes(truth)
    answers = {name: labels.codes(column) for name, column in rest.items()}
    limits.check(table.where, len(labels.names), limits.CLASSES, "labels")
    for name, predicted in answers.items():
        given, true = predicted[predicted != UNKNOWN], actual[actual != UNKNOWN]
        if len(given) and len(true) and np.isin(given, true).mean() < 0.5:
            raise InputError(
                f"{table.where}: column '{name}' mostly holds values that are no class of "
                f"'{truth.name}'. If it is not a classifier, use --ignore '{name}'."
            )
    row_ids = _row_ids(ids) if ids else None
    folds, repeats = (_ordinals(typer, column, len(table)) for column in (fold, repeat))
    for (dataset_name, own_name), entries in _groups(len(table), dataset, classifier):
        for column_name, predicted in answers.items():
            whole = Predictions(
                tuple(labels.names),
                actual,
                predicted,
                row_ids if row_ids is not None else actual,
                folds,
                weights,
            )
            parts = [entries[repeats[entries] == r] for r in np.unique(repeats[entries])]
            single = table.name if column_name.casefold() in _SINGLE_ANSWER else column_name
            yield Entry(
                own_name or single,
                [_part(whole, part, probabilities, ids is not None, table.where) for part in parts],
                dataset_name,
                table.name,
                has_row_ids=ids is not None,
            )


class _Labels:
    """One list of classes for all columns, in which 1 and 1.0 are the same."""

    def __init__(self, declared: list[str], truth: Column) -> None:
        self.names = list(declared)
        self._exact = {label: index for index, label in enumerate(declared)}
        self._alike = {identity(label): index for index, label in enumerate(declared)}
        texts = [text for text in truth.factorized()[1] if not means_no_number(text)]
        self._numeric = bool(texts) and all(number(text) is not None for text in texts)

    def codes(self, column: Column) -> Ints:
        codes, texts = column.factorized()
        return np.array([self._code(text) for text in texts], np.int32)[codes]

    def _code(self, text: str) -> int:
        if text in self._exact:
            return self._exact[text]
        if text in ("", "?") or (self._numeric and means_no_number(text)):
            return UNKNOWN
        if identity(text) not in self._alike:
            self._alike[identity(text)] = len(self.names)
            self.names.append(tidy(text))
        return self._alike[identity(text)]


def _numbers(typer: Typer, column: Column) -> Floats:
    return typer.like(column, Attribute(column.name, "numeric"), lenient=False).cells


def _ordinals(typer: Typer, column: Column | None, n: int) -> Ints:
    """Folds or repeats counted from 1, whatever the table counts from."""
    if column is None:
        return np.ones(n, np.int32)
    return (np.unique(_numbers(typer, column), return_inverse=True)[1] + 1).astype(np.int32)


def _row_ids(column: Column) -> Ints:
    """Whole numbers as they are; other ids as digests, which agree from file to file."""
    codes, texts = column.factorized()
    if all(text.isdecimal() and len(text) < 19 and text == str(int(text)) for text in texts):
        return np.array(texts, np.int64)[codes]
    digests = (hashlib.sha256(text.encode()).digest()[:7] for text in texts)
    return np.array([int.from_bytes(digest) for digest in digests], np.int64)[codes]


def _groups(n: int, *columns: Column | None) -> Iterator[tuple[list[str | None], Ints]]:
    """The entries that share their values in these columns, in order of first appearance."""
    found = [column.factorized() if column else (np.zeros(n, int), [""]) for column in columns]
    keys = np.ravel_multi_index([codes for codes, _ in found], [len(texts) for _, texts in found])
    order = np.argsort(keys, kind="stable")
    for entries in sorted(
        np.split(order, np.flatnonzero(np.diff(keys[order])) + 1), key=lambda e: e[0]
    ):
        yield (
            [texts[codes[entries[0]]] or None for codes, texts in found],
            entries,
        )


def _part(
    whole: Predictions, entries: Ints, probabilities: dict[str, Floats], keyed: bool, where: str
) -> Predictions:
    """One repeat, with only the classes that its own data set has."""
    part = whole.select(entries)
    if not keyed:
        part = replace(part, row=np.arange(len(entries)))
    elif len(np.unique(part.row)) < len(entries):
        raise InputError(
            f"{where} has the same row twice for one classifier. Stacked repeats would make "
            "differences look real: tell them apart with a 'repeat' column."
        )
    own = {label: column[entries] for label, column in probabilities.items()}
    own = {label: column for label, column in own.items() if not np.isnan(column).all()}
    used = {
        whole.labels[code] for code in np.unique([part.actual, part.predicted]) if code != UNKNOWN
    }
    labels = tuple(label for label in whole.labels if label in own or label in used)
    part = part.with_labels(labels)
    if own and used <= set(own):
        given = np.column_stack([own[label] for label in labels])
        if not ((given >= -1e-9) & (given <= 1 + 1e-9) | np.isnan(given)).all():
            raise InputError(
                f"{where}: a value in a '{PROBABILITY_PREFIX}' column is not from 0 to 1."
            )
        part = replace(part, probabilities=given)
    return replace(part, fold=(np.unique(part.fold, return_inverse=True)[1] + 1).astype(np.int32))
