"""Every metric by name. A metric added here appears in all tables, tests and colourings."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import SupportsFloat

import numpy as np

from weka_metrics.arrays import Floats, ratio
from weka_metrics.scores import Scores
from weka_metrics.settings import Settings


@dataclass(frozen=True)
class Metric:
    """One number per set of predictions."""

    title: str
    compute: Callable[[Scores, Settings], SupportsFloat]
    higher_is_better: bool = True
    percent: bool = False
    """Runs from 0 to 1 and is shown to people as a percentage."""
    entropy: bool = False
    """Flattered by unclassified rows, which stay out of the confusion matrix."""


CLASS_VALUES: dict[str, Callable[[Scores, Settings], Floats]] = {
    "sensitivity": lambda scores, _: scores.confusion.recall,
    "specificity": lambda scores, _: scores.confusion.specificity,
    "precision": lambda scores, _: scores.confusion.precision,
    "f1": lambda scores, _: scores.confusion.f_measure(),
    "f_beta": lambda scores, settings: scores.confusion.f_measure(settings.beta),
    "mcc": lambda scores, _: scores.confusion.mcc,
    "roc_area": lambda scores, _: scores.roc_areas,
    "prc_area": lambda scores, _: scores.prc_areas,
}
"""The measures that have one value per class."""


def _read(path: str) -> Callable[[Scores, Settings], SupportsFloat]:
    get = attrgetter(path)
    return lambda scores, _: float(get(scores))


def _entropy(title: str, name: str, *, higher_is_better: bool = True) -> Metric:
    return Metric(title, _read(f"confusion.entropies.{name}"), higher_is_better, entropy=True)


def _over_classes(title: str, name: str) -> Metric:
    """The positive class's value if one is chosen, else Weka's weighted average."""

    def compute(scores: Scores, settings: Settings) -> SupportsFloat:
        values, labels = CLASS_VALUES[name](scores, settings), scores.predictions.labels
        if settings.positive is None:
            return scores.confusion.weighted_average(values)
        return values[labels.index(settings.positive)] if settings.positive in labels else np.nan

    return Metric(title, compute)


METRICS: dict[str, Metric] = {
    "accuracy": Metric("Accuracy", _read("confusion.accuracy"), percent=True),
    "kappa": Metric("Kappa", _read("confusion.kappa")),
    "rmse": Metric("RMSE", _read("rmse"), higher_is_better=False),
    "ema": _entropy("EMA", "ema"),
    "nit": _entropy("NIT", "nit"),
    "class_perplexity": _entropy("Class perplexity", "class_perplexity"),
    "remaining_perplexity": _entropy(
        "Remaining perplexity", "remaining_perplexity", higher_is_better=False
    ),
    "information_transfer": _entropy("Information transfer", "information_transfer"),
    "variation_of_information": _entropy(
        "Variation of information", "variation_of_information", higher_is_better=False
    ),
    "delta_h": _entropy("ΔH′", "delta_h", higher_is_better=False),
    "mi": _entropy("MI′", "mi"),
    "vi": _entropy("VI′", "vi", higher_is_better=False),
    "accuracy_by_rows": Metric("Accuracy by rows", _read("accuracy_by_rows"), percent=True),
    "error_rate": Metric(
        "Error rate",
        lambda scores, _: ratio(scores.confusion.incorrect, scores.confusion.total),
        higher_is_better=False,
        percent=True,
    ),
    "top_k_accuracy": Metric(
        "Top-k accuracy",
        lambda scores, settings: scores.top_k_accuracy(settings.top_k),
        percent=True,
    ),
    "mae": Metric("MAE", _read("mae"), higher_is_better=False),
    "rae": Metric("RAE %", _read("rae"), higher_is_better=False),
    "rrse": Metric("RRSE %", _read("rrse"), higher_is_better=False),
    "kb_mean_information": Metric("K&B information", _read("kb_mean_information")),
    "kb_relative_information": Metric("K&B relative %", _read("kb_relative_information")),
    "mean_entropy_gain": Metric("Complexity improvement", _read("mean_entropy_gain")),
    "total_cost": Metric("Total cost", _read("total_cost"), higher_is_better=False),
    "average_cost": Metric("Average cost", _read("average_cost"), higher_is_better=False),
    "sensitivity": _over_classes("Sensitivity", "sensitivity"),
    "specificity": _over_classes("Specificity", "specificity"),
    "precision": _over_classes("Precision", "precision"),
    "f1": _over_classes("F1", "f1"),
    "f_beta": _over_classes("Fβ", "f_beta"),
    "mcc": _over_classes("MCC", "mcc"),
    "roc_area": _over_classes("ROC area", "roc_area"),
    "prc_area": _over_classes("PRC area", "prc_area"),
}


def measure(name: str, scores: Scores, settings: Settings) -> float:
    """A metric's value; NaN with no row to score, where Weka would print kappa 1 and EMA 1."""
    metric, confusion = METRICS[name], scores.confusion
    if not (confusion.total if metric.percent else confusion.classified) > 0:
        return np.nan
    return float(metric.compute(scores, settings))
