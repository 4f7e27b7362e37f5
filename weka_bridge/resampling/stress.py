"""Harder versions of a trial: noise, gaps, and fewer training rows.

Each is seeded, and a higher level contains the damage of every lower one.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from weka_bridge.data import matrices
from weka_bridge.data.matrices import Matrix
from weka_bridge.resampling.splits import Split
from weka_bridge.resampling.trials import Trial
from weka_metrics.arrays import Floats, Outcomes
from weka_metrics.predictions import is_known

_DAMAGED = "With noise in every column, the sparse data"


def label_noise(trial: Trial, level: float, seed: int) -> Trial:
    """A share of the rows train with another class, or with a random row's number.

    All are still tested against the true one.
    """
    data, random = trial.data, _generator(seed)
    labelled = random.permutation(np.flatnonzero(is_known(data.outcomes)))
    wrong: Outcomes
    if data.numeric:
        wrong = np.roll(data.target_values[labelled], 1)
    else:
        present = np.unique(data.classes[labelled])
        steps = random.integers(1, len(present), len(labelled))
        wrong = present[(np.searchsorted(present, data.classes[labelled]) + steps) % len(present)]
    classes, count = data.target_values.copy(), round(level * len(labelled))
    classes[labelled[:count]] = wrong[:count]
    return replace(trial, data=replace(data, target_values=classes))


def attribute_noise(trial: Trial, level: float, seed: int) -> Trial:
    """A share of the cells, in training and test rows, take a random row's value."""
    others = _generator(seed + 1).permuted(_filled_in(trial.data.relation().values), axis=0)
    return _with_cells(trial, level, seed, np.delete(others, trial.data.target_position, axis=1))


def missing_values(trial: Trial, level: float, seed: int) -> Trial:
    """A share of the cells, in training and test rows, go missing."""
    return _with_cells(trial, level, seed, np.array(np.nan))


def training_size(trial: Trial, level: float, seed: int) -> Trial:
    """Each split trains on a share of its training rows, and tests the same rows as before."""
    draws: list[Callable[[], list[Split]]] = [
        partial(_thinned, draw, level, seed) for draw in trial.resampling.draws
    ]
    return replace(trial, resampling=replace(trial.resampling, draws=draws))


STRESSES = {
    each.__name__: each for each in (label_noise, attribute_noise, missing_values, training_size)
}


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


def _with_cells(trial: Trial, level: float, seed: int, others: Floats) -> Trial:
    data, values = trial.data, _filled_in(trial.data.values)
    chances = _generator(seed).random((len(data), len(data.attributes) + 1))
    struck = np.delete(chances, data.target_position, axis=1) < level
    damaged = matrices.like(np.where(struck, others, values), data.values, _DAMAGED)
    return replace(trial, data=replace(data, values=damaged))


def _filled_in(values: Matrix) -> Floats:
    return matrices.dense(values, _DAMAGED)


def _thinned(draw: Callable[[], list[Split]], level: float, seed: int) -> list[Split]:
    shuffled = ((_generator(seed).permutation(split.train), split.test) for split in draw())
    return [Split.of(train[: max(round(level * len(train)), 1)], test) for train, test in shuffled]
