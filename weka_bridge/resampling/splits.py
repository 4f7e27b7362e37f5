"""Training and test rows, drawn as Weka draws them. Each function gives one repeat's splits."""

import hashlib
import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, Self

import numpy as np

from weka_bridge.resampling.java_random import JavaRandom
from weka_metrics.arrays import Ints, Outcomes
from weka_metrics.errors import InputError


@dataclass(frozen=True, eq=False)
class Split:
    """`order[start:stop]` is tested and the rest trains. A repeat's folds share one order."""

    order: Ints
    order_digest: str
    start: int
    stop: int
    shuffle_seed: int | None = None
    """Weka shuffles the training rows with this before it learns."""

    @classmethod
    def of(cls, train: Ints, test: Ints, shuffle_seed: int | None = None) -> Self:
        order = np.concatenate([train, test]).astype(np.int32)
        return cls(order, _digest(order), len(train), len(order), shuffle_seed)

    @property
    def test(self) -> Ints:
        return self.order[self.start : self.stop]

    @property
    def train(self) -> Ints:
        return np.concatenate([self.order[: self.start], self.order[self.stop :]])

    @property
    def identity(self) -> tuple[object, ...]:
        return self.order_digest, self.start, self.stop, self.shuffle_seed


def by_order(splits: Iterable[Split]) -> Iterator[tuple[Ints, list[Split]]]:
    """Each order, with the neighbouring splits that share it."""
    for _, alike in groupby(splits, attrgetter("order_digest")):
        folds = list(alike)
        yield folds[0].order, folds


def _digest(order: Ints) -> str:
    return hashlib.sha256(order.astype("<i4").data).hexdigest()


def cross_validation(outcomes: Outcomes, folds: int, seed: int) -> list[Split]:
    """`randomize`, `stratify`, then `trainCV` and `testCV` for each fold, from one generator."""
    random, n = JavaRandom(seed), len(outcomes)
    order = random.shuffled(np.arange(n))
    if outcomes.dtype.kind != "f":  # Numbers are not stratified.
        order = _gathered(order, outcomes)[np.argsort(np.arange(n) % folds, kind="stable")]
    return _folds(order, [n // folds + (fold < n % folds) for fold in range(folds)], random)


def grouped(groups: Ints, folds: int, seed: int) -> list[Split]:
    """Folds of whole groups: each group, in shuffled order, joins the smallest fold so far."""
    random, sizes = JavaRandom(seed), np.bincount(groups)
    fold_of, smallest = np.zeros(len(sizes), int), [(0, fold) for fold in range(folds)]
    for group in random.shuffled(np.flatnonzero(sizes)).tolist():
        size, fold = smallest[0]
        fold_of[group] = fold
        heapq.heapreplace(smallest, (size + int(sizes[group]), fold))
    order = np.argsort(fold_of[groups], kind="stable").astype(np.int32)
    return _folds(order, np.bincount(fold_of[groups]).tolist(), random)


def percentage_split(n: int, percent: float, seed: int | None) -> list[Split]:
    """The command line's and the Explorer's split. With no seed, the rows keep their order."""
    order = np.arange(n) if seed is None else JavaRandom(seed).shuffled(np.arange(n))
    cut = math.floor(n * percent / 100 + 0.5)
    return [Split.of(order[:cut], order[cut:])]


def stratified_holdout(classes: Ints, k: int, percent: float, seed: int) -> list[Split]:
    """The Experimenter's split: each class is cut by itself, rounding by chance."""
    random = JavaRandom(seed)
    order, train, test = random.shuffled(np.arange(len(classes))), [], []
    for label in [*range(k), -1]:
        rows = order[classes[order] == label]
        cut = _rounded_by_chance(len(rows) * percent / 100, random)
        train.append(rows[:cut])
        test.append(rows[cut:])
    split = Split.of(random.shuffled(np.concatenate(train)), random.shuffled(np.concatenate(test)))
    if not (len(split.train) and len(split.test)):
        raise InputError(f"At {percent:.4g}%, seed {seed} leaves no rows to train or to test on.")
    return [split]


def numeric_holdout(n: int, percent: float, seed: int) -> list[Split]:
    """The Experimenter's split for a numeric class."""
    random = JavaRandom(seed)
    order = random.shuffled(np.arange(n))
    cut = _rounded_by_chance(n * percent / 100, random)
    return [Split.of(order[:cut], order[cut:])]


def _rounded_by_chance(size: float, random: JavaRandom) -> int:
    whole, fraction = divmod(size, 1)
    return int(whole) + (random.next_double() < fraction)


def given(cv: Any, n: int) -> list[list[Split]]:
    """scikit-learn's `cv=`, by repeat. A new one starts where a row would be tested again."""
    try:
        pairs = [(np.arange(n)[learn], np.arange(n)[test]) for learn, test in cv]
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(f"cv= must give (train, test) pairs of row positions: {error}") from None
    if not pairs:
        raise InputError("cv= gave no splits. Was a generator used up?")
    repeats: list[list[Split]] = [[]]
    tested = np.zeros(n, bool)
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
    return repeats


def _gathered(order: Ints, classes: Ints) -> Ints:
    """Class by class, by the very swaps of `Instances.stratify`, which is not a stable sort."""
    rows, done = order.copy(), 0
    while done < len(rows):
        matches = done + np.flatnonzero(classes[rows[done:]] == classes[rows[done]])
        items = rows.data  # Far quicker than the array itself for one item at a time.
        for i, j in enumerate(matches.tolist(), done):
            items[i], items[j] = items[j], items[i]
        done += len(matches)
    return rows


def _folds(order: Ints, sizes: list[int], random: JavaRandom) -> list[Split]:
    splits, digest, start = [], _digest(order), 0
    for size in sizes:
        splits.append(Split(order, digest, start, start + size, random.seed))
        random.skip(len(order) - size)
        start += size
    return splits
