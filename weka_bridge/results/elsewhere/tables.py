"""Tables of predictions: ours, or a true column and a column for each classifier."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import cast, get_args

import numpy as np

from weka_bridge import limits
from weka_bridge.data.dataset import Attribute
from weka_bridge.data.numbers import decimal_mark
from weka_bridge.data.preparing.columns import Typer
from weka_bridge.data.preparing.target import refuse_possible_gaps
from weka_bridge.data.raw import Column, RawData, tidy
from weka_bridge.options import Preparation
from weka_bridge.results import version_1
from weka_bridge.results.elsewhere.labels import Labels
from weka_bridge.results.elsewhere.roles import find_roles
from weka_bridge.results.elsewhere.submissions import Submission
from weka_metrics.arrays import Floats, Ints
from weka_metrics.design import Tested
from weka_metrics.errors import InputError, choose
from weka_metrics.predictions import UNKNOWN, Predictions
from weka_plugins.tables.prediction_table import PROBABILITY_PREFIX

_VERSION_1_TESTS = ("mcnemar", "corrected_t", "5x2cv", "none")
_SINGLE_ANSWER = ("predicted", "prediction", "y_pred")


def read(raw: RawData, preparation: Preparation) -> Iterator[Submission]:
    """A submission for each data set and classifier in the table."""
    roles, n = find_roles(raw, preparation), len(raw)
    counted = {name: roles.optional.get(name) for name in ("repeat", "fold", "weight", "n_train")}
    with_numbers = [*filter(None, counted.values()), *roles.probabilities.values()]
    typer = Typer(raw, preparation, preparation.decimal or decimal_mark(raw, with_numbers))
    repeat, fold, weight, n_train = (
        np.ones(n) if column is None else _numbers(typer, column) for column in counted.values()
    )
    limits.check_weights(weight, lambda row: raw.place(row, "weight"))
    for name, numbers in (("repeat", repeat), ("fold", fold)):
        if np.isnan(numbers).any():
            raise InputError(f"{raw.place(int(np.isnan(numbers).argmax()), name)}: it is empty.")
    probabilities = {label: _numbers(typer, each) for label, each in roles.probabilities.items()}
    labels, kept = (
        Labels(list(probabilities), roles.truth, preparation.missing),
        raw.select(preparation.keep),
    )
    if roles.truth.attribute is None and roles.truth.name not in raw.select(preparation.nominal):
        refuse_possible_gaps(labels.names[len(probabilities) :], roles.truth.name, raw.where)
    answers = {
        c.name: labels.predicted(c, raw.where, trusted=c.name in kept) for c in roles.answers
    }
    limits.check(raw.where, len(labels.names), limits.CLASSES, "labels")
    # A counter from 0 only says where a row stands in this table.
    ids = _row_ids(roles.ids) if roles.ids else np.arange(n)
    index = None
    if roles.ids and not _are_whole_numbers(roles.ids.factorized()[1]):
        codes, texts = roles.ids.factorized()
        index = {row: texts[code] for row, code in zip(ids.tolist(), codes.tolist(), strict=True)}
    keyed = bool((ids != np.arange(n)).any()) or bool(roles.ids and roles.ids.name == "row")
    folds = np.unique(fold, return_inverse=True)[1]
    keys = (
        roles.optional.get(name) for name in ("dataset", "classifier", "tested_on", "verdict_test")
    )
    for (dataset, classifier, tested_on, test), entries in _groups(n, *keys):
        parts = [entries[repeat[entries] == r] for r in np.unique(repeat[entries])]
        tested = cast(Tested, choose(tested_on or "rows", get_args(Tested), "value of tested_on"))
        if test:
            tested = version_1.tested_by(choose(test, _VERSION_1_TESTS, "test"), len(parts))
        for column, (predicted, notes) in answers.items():
            whole = Predictions(tuple(labels.names), labels.actual, predicted, ids, folds, weight)
            repeats = [_part(whole, part, probabilities, keyed, raw.where) for part in parts]
            if counted["n_train"] and not np.isnan(n_train[entries]).any():
                repeats = [
                    replace(
                        p,
                        train_sizes=n_train[part][np.unique(p.fold, return_index=True)[1]].astype(
                            int
                        ),
                    )
                    for p, part in zip(repeats, parts, strict=True)
                ]
            name = classifier or (raw.name if column.casefold() in _SINGLE_ANSWER else column)
            yield Submission(
                name, repeats, dataset, raw.name, keyed, notes, tested=tested, index=index
            )


def _numbers(typer: Typer, column: Column) -> Floats:
    return typer.like(column, Attribute(column.name, "numeric"), lenient=False).cells


def _row_ids(column: Column) -> Ints:
    """Whole numbers as they are; other ids as digests, which agree from file to file."""
    codes, texts = column.factorized()
    if _are_whole_numbers(texts):
        return np.array(texts, np.int64)[codes]
    digests = (hashlib.sha256(text.encode()).digest()[:7] for text in texts)
    return np.array([int.from_bytes(digest) for digest in digests], np.int64)[codes]


def _are_whole_numbers(texts: list[str]) -> bool:
    return all(text.isdecimal() and len(text) < 19 and text == str(int(text)) for text in texts)


def _groups(n: int, *columns: Column | None) -> Iterator[tuple[list[str | None], Ints]]:
    """The entries that share their values in these columns, in order of first appearance."""
    found = [_tidied(column) if column else (np.zeros(n, int), [""]) for column in columns]
    keys = np.ravel_multi_index([codes for codes, _ in found], [len(texts) for _, texts in found])
    order = np.argsort(keys, kind="stable")
    for entries in sorted(
        np.split(order, np.flatnonzero(np.diff(keys[order])) + 1), key=lambda e: e[0]
    ):
        yield (
            [texts[codes[entries[0]]] or None for codes, texts in found],
            entries,
        )


def _tidied(column: Column) -> tuple[Ints, list[str]]:
    codes, texts = column.factorized()
    names, merged = np.unique([*map(tidy, texts)], return_inverse=True)
    return merged[codes], names.tolist()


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
