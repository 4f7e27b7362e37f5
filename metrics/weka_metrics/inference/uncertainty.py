"""How far a score would move on other data like this, judged from one run.

Rows give the jackknife's variance, but not the variation that comes from training. The factors
here make up for it. They were fitted on simulated nulls, and `benchmarks/calibration.py` measures
their error rates on other learners, sizes and seeds. Run it after any change.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_metrics.arrays import Bools, Floats
from weka_metrics.inference.blocks import Blocks
from weka_metrics.inference.jackknife import Jackknife

_ROUNDING = 1e-8
_FEW_ROWS = 400


@dataclass(frozen=True)
class Uncertainty:
    """With the leading axis of the jackknife that it comes from."""

    variance: Floats
    bias: Floats
    """By how much the score exceeds what it would be on endless rows."""
    varies: Bools
    """Whether the blocks, and the splits if there are several, differ at all."""
    degrees: float

    @classmethod
    def of(cls, jackknife: Jackknife, blocks: Blocks, sway: float) -> Self:
        """`sway` is the metric's: see `Metric.sway`."""
        overall, splits = jackknife.changes.mean(axis=-2), jackknife.splits.shape[-1]
        by_rows = _variance(overall) + (jackknife.spares**2).sum(axis=-1)
        factor = inflation(blocks)
        variance, spread = factor * sway * by_rows, by_rows
        if splits == 1:
            variance = variance * sway  # No second model shows how much training matters.
        else:
            # Splits that differ by clearly more than their rows explain had unlike models.
            between = jackknife.splits.var(axis=-1, ddof=1)
            explained = (blocks.fold_counts * _variance(jackknife.changes)).mean(axis=-1)
            excess = between - (1 + 1.5 * np.sqrt(2 / (splits - 1))) * explained
            variance = variance + (factor / splits + 2 * (sway - 1)) * np.maximum(excess, 0)
            spread = np.minimum(by_rows, between)
        # On few rows, a tree is a single leaf in one data set and grown in the next.
        variance = variance + jackknife.luck**2 / 4 * min(_FEW_ROWS / blocks.units, 1)
        varies = (spread > (_ROUNDING * jackknife.size) ** 2) & (blocks.count > 1)
        return cls(variance, (blocks.count - 1) * overall.mean(axis=-1), varies, blocks.degrees)


def inflation(blocks: Blocks) -> float:
    """The true variance over the rows' own: about 2 once each row both trains and is tested."""
    repeats, folds = len(blocks.folds), float(blocks.fold_counts.mean())
    tested_at_once = np.mean([len(fold) for fold in blocks.folds]) / len(blocks.rows)
    overlap = 1.0 if folds > 1 else 1 - float(tested_at_once)
    nearly_one_out = float(np.clip(folds / 10, 1, 20) ** 0.2)
    few_blocks = 1 + 2 / blocks.count
    return (1.3 + overlap * (0.85 - 0.4 / repeats)) * nearly_one_out * few_blocks


def _variance(changes: Floats) -> Floats:
    blocks = changes.shape[-1]
    return np.asarray((changes**2).sum(axis=-1) * (blocks - 1) / blocks)
