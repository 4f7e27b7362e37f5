"""Tables of predictions: ours, or a true column and a column for each classifier."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import cast, get_args

import numpy as np

from weka_bridge import limits
from weka_bridge.data.dataset import Attribute
from weka_bridge.data.numbers import decimal_mark, means_no_number, number
from weka_bridge.data.preparing.columns import Typer
from weka_bridge.data.preparing.target import refuse_possible_gaps
from weka_bridge.data.raw import Column, RawData
from weka_bridge.options import Preparation
from weka_bridge.results import version_1
from weka_bridge.results.elsewhere.grouping import groups
from weka_bridge.results.elsewhere.labels import Labels
from weka_bridge.results.elsewhere.roles import SINGLE_ANSWER, Roles, find_roles
from weka_bridge.results.elsewhere.submissions import UNNAMED, Submission
from weka_metrics.arrays import Floats, Ints, Outcomes
from weka_metrics.design import Tested
from weka_metrics.errors import InputError, choose
from weka_metrics.predictions import UNKNOWN, Predictions
from weka_metrics.spelling import as_typed
from weka_plugins.tables.prediction_table import PROBABILITY_PREFIX

_VERSION_1_TESTS = ("mcnemar", "corrected_t", "5x2cv", "none")
_COUNTED = ("repeat", "fold", "weight", "n_train", "train_mean")
_FEW_CLASSES = 20
_SAMPLE_ROWS = 5000
_Answers = tuple[tuple[str, ...], Outcomes, dict[str, tuple[Outcomes, list[str]]]]
"""The labels, the true column, and by column the answers with the notes on them."""


def read(raw: RawData, preparation: Preparation) -> Iterator[Submission]:
    """A submission for each data set and classifier in the table."""
    roles, n = find_roles(raw, preparation), len(raw)
    as_labels = roles.truth.name in raw.select(preparation.nominal)
    if as_labels and preparation.regression:
        raise InputError(f"{as_typed('nominal')} cannot be combined with {as_typed('regression')}.")
    numeric = preparation.regression or (not as_labels and _holds_quantities(raw, roles))
    counted = {name: roles.optional[name] for name in _COUNTED if name in roles.optional}
    with_numbers = [*counted.values(), *roles.probabilities.values()]
    with_numbers += [roles.truth, *roles.answers] if numeric else []
    typer = Typer(raw, preparation, preparation.decimal or decimal_mark(raw, with_numbers))
    facts = {name: _numbers(typer, column) for name, column in counted.items()}
    repeat, fold, weight = (facts.get(name, np.ones(n)) for name in ("repeat", "fold", "weight"))
    limits.check_weights(weight, lambda row: raw.place(row, "weight"))
    for name, numbers in (("repeat", repeat), ("fold", fold)):
        if np.isnan(numbers).any():
            raise InputError(f"{raw.place(int(np.isnan(numbers).argmax()), name)}: it is empty.")
    probabilities = {label: _numbers(typer, each) for label, each in roles.probabilities.items()}
    labels, actual, answers = (_quantities if numeric else _classes)(typer, roles)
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
    for (dataset, classifier, tested_on, test), entries in groups(n, *keys):
        parts = [entries[repeat[entries] == r] for r in np.unique(repeat[entries])]
        tested = cast(Tested, choose(tested_on or "rows", get_args(Tested), "value of tested_on"))
        if test:
            tested = version_1.tested_by(choose(test, _VERSION_1_TESTS, "test"), len(parts))
        for column, (predicted, notes) in answers.items():
            whole = Predictions(labels, actual, predicted, ids, folds, weight)
            repeats = [
                _with_training(_part(whole, part, probabilities, keyed, raw.where), part, facts)
                for part in parts
            ]
            name = classifier or (raw.name if column.casefold() in SINGLE_ANSWER else column)
            yield Submission(
                name,
                repeats,
                dataset,
                raw.name,
                keyed,
                [*raw.notes, *notes],
                tested=tested,
                index=index,
            )


def _holds_quantities(raw: RawData, roles: Roles) -> bool:
    """Whether the true values are plainly no labels. Fractions for 0 and 1 may be probabilities."""
    if "train_mean" in roles.optional:
        return True
    truth = _distinct_numbers(roles.truth)
    if roles.probabilities or not truth:
        return False
    answers = {*_distinct_numbers(column) for column in roles.answers}
    fractions, many = any(value % 1 for value in truth), len(truth) > _FEW_CLASSES
    between = any(value % 1 for value in answers - truth)
    return (between and (fractions or many or raw.declared is not None)) or (fractions and many)


def _distinct_numbers(column: Column) -> set[float]:
    """Of its first rows, or none if it has words."""
    if column.attribute and column.attribute.kind != "numeric":
        return set()
    texts = replace(column, cells=column.cells[:_SAMPLE_ROWS]).factorized()[1]
    values = [number(text) for text in texts if not means_no_number(text)]
    return set() if None in values else {value for value in values if value is not None}


def _quantities(typer: Typer, roles: Roles) -> _Answers:
    if roles.probabilities:
        raise InputError(f"{typer.raw.where} has probabilities of classes, so it is no regression.")
    return (
        (),
        _numbers(typer, roles.truth),
        {c.name: (_numbers(typer, c), []) for c in roles.answers},
    )


def _classes(typer: Typer, roles: Roles) -> _Answers:
    raw, preparation = typer.raw, typer.preparation
    labels = Labels([*roles.probabilities], roles.truth, preparation.missing)
    if roles.truth.attribute is None and roles.truth.name not in raw.select(preparation.nominal):
        refuse_possible_gaps(labels.names[len(roles.probabilities) :], roles.truth.name, raw.where)
    kept = raw.select(preparation.keep)
    answers = {
        c.name: labels.predicted(c, raw.where, trusted=c.name in kept) for c in roles.answers
    }
    limits.check(raw.where, len(labels.names), limits.CLASSES, "labels")
    return tuple(labels.names) or (UNNAMED.format(1),), labels.actual, answers


def _with_training(p: Predictions, entries: Ints, facts: dict[str, Floats]) -> Predictions:
    """With what the table says of each fold's training rows."""
    firsts = entries[np.unique(p.fold, return_index=True)[1]]
    known = {name: each[firsts] for name, each in facts.items() if not np.isnan(each[firsts]).any()}
    sizes = known["n_train"].astype(int) if "n_train" in known else None
    return replace(p, train_sizes=sizes, train_means=known.get("train_mean"))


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
    part = replace(part, fold=(np.unique(part.fold, return_inverse=True)[1] + 1).astype(np.int32))
    if whole.numeric:
        return part
    own = {label: column[entries] for label, column in probabilities.items()}
    own = {label: column for label, column in own.items() if not np.isnan(column).all()}
    used = {
        whole.labels[code] for code in np.unique([part.actual, part.predicted]) if code != UNKNOWN
    }
    labels = tuple(label for label in whole.labels if label in own or label in used)
    if not labels:
        raise InputError(f"{where} has a data set with no class in any row.")
    part = part.with_labels(labels)
    if own and used <= set(own):
        given = np.column_stack([own[label] for label in labels])
        if not ((given >= -1e-9) & (given <= 1 + 1e-9) | np.isnan(given)).all():
            raise InputError(
                f"{where}: a value in a '{PROBABILITY_PREFIX}' column is not from 0 to 1."
            )
        part = replace(part, probabilities=given)
    return part
