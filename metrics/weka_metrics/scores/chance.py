"""The chance level of EMA and NIT."""

from typing import NamedTuple

import numpy as np

from weka_metrics.predictions import Predictions
from weka_metrics.scores.confusion import Confusion, cell_indices

_CELLS_AT_ONCE = 2_000_000
_MOST_SHUFFLED_ROWS = 10_000_000


class Chance(NamedTuple):
    ema: float
    nit: float


def chance_level(predictions: Predictions, *, seed: int = 1) -> Chance:
    """Mean EMA and NIT when the answers are shuffled among the rows."""
    p, k = predictions.select(predictions.classified), len(predictions.labels)
    rows = p.count(p.classified)
    if not rows or (p.tallied and (rows > _MOST_SHUFFLED_ROWS or (p.weight % 1).any())):
        return Chance(np.nan, np.nan)
    # A fixed starting order makes the figure independent of how the rows were stored.
    cells = cell_indices(p.actual, p.predicted, k)
    order = np.lexsort((p.weight, cells)) if p.weighted else np.argsort(cells, kind="stable")
    if p.tallied:
        order = np.repeat(order, p.weight[order].astype(int))
    actual, predicted, n = p.actual[order], p.predicted[order], len(order)
    weight = np.ones(n) if p.tallied else p.weight[order]
    generator, width = np.random.default_rng(seed), (k + 1) ** 2
    drawn = []
    # The spread of MI under shuffling falls as 1/n, so many rows need few shuffles.
    for draws in _batches(int(np.clip(20_000 // n, 1, 200)), max(width, n)):
        shuffled = generator.permuted(np.tile(predicted, (draws, 1)), axis=1)
        each = Confusion.from_rows(cell_indices(actual, shuffled, k), weight, k).entropies
        drawn.append([each.ema, each.nit])
    return Chance(*np.concatenate(drawn, axis=1).mean(axis=1).tolist())


def _batches(draws: int, cells_per_draw: int) -> list[int]:
    size = max(_CELLS_AT_ONCE // cells_per_draw, 1)
    return [min(size, draws - done) for done in range(0, draws, size)]
