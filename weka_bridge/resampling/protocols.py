"""From a protocol's options to its splits."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from weka_bridge.data.preparing.prepare import Prepared
from weka_bridge.options import Protocol
from weka_bridge.resampling import splits
from weka_bridge.resampling.splits import Split
from weka_metrics.arrays import Ints
from weka_metrics.declaring import chosen, pick
from weka_metrics.errors import InputError
from weka_metrics.predictions import UNKNOWN
from weka_metrics.run import Tested
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import plural, quoted

# Each way of splitting, with the other options that it can be combined with.
_KINDS = {
    "test": (),
    "training_set": (),
    "cv": ("group",),
    "leave_one_out": ("group",),
    "five_by_two": ("group",),
    "holdout": ("repeats",),
    "split_percentage": ("repeats", "preserve_order"),
    "folds": ("repeats", "group"),
}
_MODIFIERS = ("repeats", "group", "preserve_order")


@dataclass
class Design:
    """Splits are drawn a repeat at a time, when they are needed."""

    description: str
    tested: Tested
    draws: list[Callable[[], list[Split]]]
    size: int
    """Splits in all repeats together."""
    seeds: list[int] = field(default_factory=list)
    percent: float | None = None
    notes: list[str] = field(default_factory=list)

    def repeats(self) -> Iterator[list[Split]]:
        return (draw() for draw in self.draws)


def fixed(description: str, tested: Tested, repeats: list[list[Split]]) -> Design:
    """A design of splits that are already drawn."""
    draws: list[Callable[[], list[Split]]] = [partial(list, repeat) for repeat in repeats]
    return Design(description, tested, draws, sum(map(len, repeats)))


def kind_of(protocol: Protocol) -> str:
    """Which way of splitting is asked for. Options that contradict each other are refused."""
    given = chosen(protocol)
    kind, *rivals = [name for name in _KINDS if name in given] or ["folds"]
    if clash := rivals + [
        name for name in _MODIFIERS if name in given and name not in _KINDS[kind]
    ]:
        raise InputError(f"{as_typed(clash[0])} cannot be combined with {as_typed(kind)}.")
    if protocol.preserve_order and protocol.repeats > 1:
        raise InputError(
            f"{as_typed('repeats')} cannot be combined with {as_typed('preserve_order')}: all "
            "would be alike."
        )
    return kind


def is_seeded(protocol: Protocol) -> bool:
    return kind_of(protocol) not in ("test", "training_set", "cv") and not protocol.preserve_order


def on_top_of(general: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """Protocol options, where `own` may name another way of splitting than `general` does."""
    kind = next((name for name in _KINDS if name in chosen(pick(Protocol, own))), None)
    if kind is None:
        return {**general, **own}
    # Without its groups a split would leak, so that clash is for `kind_of` to refuse.
    unfit = {*_KINDS, *_MODIFIERS} - {*_KINDS[kind], "group"}
    if not is_seeded(pick(Protocol, own)):
        unfit.add("seed")
    return {name: value for name, value in general.items() if name not in unfit} | dict(own)


def designs(protocol: Protocol, train: Prepared, all_rows: int, name: str) -> list[Design]:
    """The design, or one for each training proportion. Rows past the training set are test rows."""
    kind, rows = kind_of(protocol), np.arange(len(train.data))
    if kind == "test":
        split = Split.of(rows, np.arange(len(rows), all_rows))
        return [fixed("a supplied test set", "rows", [[split]])]
    if kind == "training_set":
        return [fixed("scores on the training set", "training", [[Split.of(rows, rows)]])]
    if kind == "cv":
        return [_outside(protocol.cv, train)]
    if kind in ("holdout", "split_percentage"):
        return [_holdout(protocol, train, percent, name) for percent in getattr(protocol, kind)]
    return [_cross_validation(protocol, train, name)]


def _seeds(first: int, repeats: int) -> tuple[list[int], str]:
    words = f"seed {first}" if repeats == 1 else f"seeds {first} to {first + repeats - 1}"
    return list(range(first, first + repeats)), words


def _cross_validation(protocol: Protocol, train: Prepared, name: str) -> Design:
    classes, groups = train.data.classes, train.groups
    units, unit = (len(classes), "rows") if groups is None else (len(np.unique(groups)), "groups")
    folds, repeats = (2, 5) if protocol.five_by_two else (protocol.folds or 10, protocol.repeats)
    folds = max(units, 2) if protocol.leave_one_out else folds
    if folds > units:
        raise InputError(
            f"{name} has {units} {unit}, too few for {folds} folds. Lower {as_typed('folds')}."
        )
    seeds, seed_words = _seeds(protocol.seed, repeats)
    title = "leave-one-out" if protocol.leave_one_out else f"{folds}-fold cross-validation"
    title = f"{f'{repeats} × ' * (repeats > 1)}{title}{f' by {protocol.group}' * (unit != 'rows')}"
    draw = splits.cross_validation if groups is None else splits.grouped
    design = Design(
        f"{title}, {seed_words}",
        "rows" if groups is None else "groups",
        [partial(draw, classes if groups is None else groups, folds, seed) for seed in seeds],
        folds * repeats,
        seeds,
    )
    counts = np.bincount(classes[classes != UNKNOWN])
    rare = [train.data.target.labels[i] for i in np.flatnonzero((counts > 0) & (counts < folds))]
    if rare and not protocol.leave_one_out:
        design.notes.append(
            f"fewer rows than the {folds} folds have class {quoted(rare)}, so some folds test none."
        )
    return design


def _holdout(protocol: Protocol, train: Prepared, percent: float, name: str) -> Design:
    data = train.data
    seeds, seed_words = _seeds(protocol.seed, protocol.repeats)
    if protocol.preserve_order:
        seeds, seed_words = [], "in the order given"
    if not 1 <= len(data) * percent / 100 <= len(data) - 1:
        raise InputError(f"{name} has {len(data)} rows, too few to split at {percent:.4g}%.")
    shuffles: list[int | None] = [*seeds] if seeds else [None]
    k = len(data.target.labels) if protocol.holdout else None
    title = f"{'stratified ' * bool(protocol.holdout)}{percent:.4g}% split"
    return Design(
        f"{f'{protocol.repeats} × ' * (protocol.repeats > 1)}{title}, {seed_words}",
        "rows",
        [partial(_one_split, data.classes, k, percent, seed) for seed in shuffles],
        protocol.repeats,
        seeds,
        percent,
    )


def _one_split(classes: Ints, k: int | None, percent: float, seed: int | None) -> list[Split]:
    if k is None or seed is None:
        return [splits.percentage_split(len(classes), percent, seed)]
    split = splits.stratified_holdout(classes, k, percent, seed)
    if not (len(split.train) and len(split.test)):
        raise InputError(f"At {percent:.4g}%, seed {seed} leaves no rows to train or to test on.")
    return [split]


def _outside(cv: Any, train: Prepared) -> Design:
    """scikit-learn's `cv=`. A new repeat starts where a row would be tested a second time."""
    data, n = train.data, len(train.data)
    if hasattr(cv, "split"):
        cv = cv.split(data.values, data.classes, train.groups)
    elif n != train.rows[-1] + 1:
        raise InputError(
            f"cv= counts the rows as given, so it cannot be combined with {as_typed('distinct')}."
        )
    repeats: list[list[Split]] = []
    tested = np.ones(n, bool)
    try:
        pairs = [(np.arange(n)[learn], np.arange(n)[test]) for learn, test in cv]
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(f"cv= must give (train, test) pairs of row positions: {error}") from None
    for number, (learn, test) in enumerate(pairs, 1):
        if not (len(learn) and len(test)) or len(np.setdiff1d(test, learn)) < len(test):
            raise InputError(
                f"cv= split {number} needs training rows, and other test rows once each."
            )
        if tested[test].any():
            repeats.append([])
            tested[:] = False
        tested[test] = True
        repeats[-1].append(Split.of(learn, test))
    if not repeats:
        raise InputError("cv= gave no splits. Was a generator used up?")
    units: Tested = "rows" if train.groups is None else "groups"
    return fixed(f"{plural(len(pairs), 'split')} given from outside", units, repeats)
