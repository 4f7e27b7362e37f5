"""When pooling the folds distorts a curve.

The more of a class a fold holds, the less of it is left to train on, so that fold's model gives
the class lower probabilities. A classifier that leans on the prior then ranks rows backwards.
"""

from dataclasses import replace

import numpy as np

from weka_metrics.arrays import ratio, sums_by
from weka_metrics.predictions import Predictions
from weka_metrics.scores.statistics import Scores

_MOST_DISTORTION = 0.05


def distorts_curves(predictions: Predictions) -> bool:
    """Whether the ROC area would change much if every fold had had the same prior."""
    p, k, folds = predictions.labelled(), len(predictions.labels), predictions.fold_count
    if p.probabilities is None or folds < 2:
        return False
    by_fold = sums_by((p.fold - 1) * k + p.actual, p.weight, folds * k).reshape(folds, k)
    overall = by_fold.sum(axis=0) + 1
    odds = p.probabilities * overall / (overall - by_fold)[p.fold - 1]
    even = np.nan_to_num(ratio(odds, odds.sum(axis=1, keepdims=True))).round(10)
    pooled, adjusted = (Scores(each) for each in (p, replace(p, probabilities=even)))
    shift = pooled.confusion.weighted_average(adjusted.roc_areas - pooled.roc_areas)
    return bool(shift > _MOST_DISTORTION)
