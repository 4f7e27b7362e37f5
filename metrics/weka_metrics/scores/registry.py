"""Every metric by name. A metric added here appears in all tables, tests and colourings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from weka_metrics.arrays import Floats, ratio
from weka_metrics.options import AnalysisOptions
from weka_metrics.scores.statistics import Scores

Compute = Callable[[Scores, AnalysisOptions], Floats]


@dataclass(frozen=True)
class Metric:
    """One number per set of predictions."""

    words: str
    """Its name inside a sentence."""
    compute: Compute
    higher_is_better: bool = True
    percent: bool = False
    """Runs from 0 to 1 and is shown to people as a percentage."""
    flattered: bool = True
    """Unclassified rows stay out of it, so that not answering can improve it."""
    per_class: bool = False
    """Of the positive class if one is chosen, else Weka's average by class size."""
    curve: bool = False
    """Ranks rows by their probabilities, across the models of different folds."""
    needs_costs: bool = False
    sway: float = 2.0
    """How much more it varies with the training rows than accuracy does, as a factor of variance.

    Learners seek accuracy, so it changes little when they favour one class a bit more. The rate
    of one class changes a lot. `benchmarks/calibration.py` shows whether a value is high enough.
    """
    class_sway: float = 2.0
    """The same for the value of a positive class."""
    numeric_sway: float = 1.25
    """The same for a numeric target, which `benchmarks/calibration_regression.py` measures."""
    by_chance: Compute | None = None
    """Its value for shuffled answers, where merely spreading the answers raises it."""

    @property
    def sign(self) -> int:
        """Times this, more is better."""
        return 1 if self.higher_is_better else -1

    def sway_for(self, positive: str | None, *, numeric: bool = False) -> float:
        if numeric:
            return self.numeric_sway
        return self.class_sway if self.per_class and positive else self.sway

    def phrase(self, positive: str | None = None) -> str:
        """For a sentence: `kappa`, `weighted F1` or `F1 for 'bad'`."""
        if not self.per_class:
            return self.words
        return f"{self.words} for '{positive}'" if positive else f"weighted {self.words}"

    def title(self, *, weighted: bool = True) -> str:
        """For a column. `weighted` is false where the column is of a single class."""
        words = self.phrase() if weighted else self.words
        return words[0].upper() + words[1:]


CLASS_VALUES: dict[str, Compute] = {
    "sensitivity": lambda scores, _: scores.confusion.recall,
    "specificity": lambda scores, _: scores.confusion.specificity,
    "precision": lambda scores, _: scores.confusion.precision,
    "f1": lambda scores, _: scores.confusion.f_measure(),
    "f_beta": lambda scores, options: scores.confusion.f_measure(options.beta),
    "mcc": lambda scores, _: scores.confusion.mcc,
    "roc_area": lambda scores, _: scores.roc_areas,
    "prc_area": lambda scores, _: scores.prc_areas,
}
"""The measures that have one value per class."""


def _read(path: str) -> Compute:
    get = attrgetter(path)
    return lambda scores, _: get(scores)


def _entropy(words: str, name: str, *, higher_is_better: bool = True, sway: float = 1) -> Metric:
    return Metric(words, _read(f"confusion.entropies.{name}"), higher_is_better, sway=sway)


def _per_class(
    words: str, name: str, *, sway: float, class_sway: float, curve: bool = False
) -> Metric:
    def compute(scores: Scores, options: AnalysisOptions) -> Floats:
        values, labels = CLASS_VALUES[name](scores, options), scores.predictions.labels
        if options.positive is None:
            return scores.confusion.weighted_average(values)
        if options.positive not in labels:
            return np.array(np.nan)
        return values[..., labels.index(options.positive)]

    return Metric(words, compute, per_class=True, curve=curve, sway=sway, class_sway=class_sway)


def _share(words: str, compute: Compute, *, sway: float = 1) -> Metric:
    return Metric(words, compute, percent=True, flattered=False, sway=sway)


def _loss(words: str, name: str, *, sway: float, flattered: bool = True) -> Metric:
    return Metric(words, _read(name), higher_is_better=False, flattered=flattered, sway=sway)


def _cost(words: str, name: str) -> Metric:
    return Metric(words, _read(name), higher_is_better=False, flattered=False, needs_costs=True)


METRICS: dict[str, Metric] = {
    "correlation": Metric("correlation", _read("correlation"), numeric_sway=2.25),
    "accuracy": _share("accuracy", _read("confusion.accuracy")),
    "kappa": Metric("kappa", _read("confusion.kappa"), sway=1.25),
    "rmse": _loss("RMSE", "rmse", sway=1),
    "ema": _entropy("EMA", "ema"),
    "nit": _entropy("NIT", "nit"),
    "class_perplexity": _entropy("class perplexity", "class_perplexity"),
    "remaining_perplexity": _entropy(
        "remaining perplexity", "remaining_perplexity", higher_is_better=False
    ),
    "information_transfer": _entropy("information transfer", "information_transfer"),
    "variation_of_information": _entropy(
        "variation of information", "variation_of_information", higher_is_better=False, sway=2
    ),
    "delta_h": _entropy("ΔH′", "delta_h", higher_is_better=False, sway=2),
    "mi": _entropy("MI′", "mi"),
    "vi": _entropy("VI′", "vi", higher_is_better=False, sway=2),
    "accuracy_by_rows": _share("accuracy by rows", _read("accuracy_by_rows")),
    "error_rate": Metric(
        "error rate",
        lambda scores, _: ratio(scores.confusion.incorrect, scores.confusion.total),
        higher_is_better=False,
        percent=True,
        sway=1,
    ),
    "top_k_accuracy": _share(
        "top-k accuracy", lambda scores, options: scores.top_k_accuracy(options.top_k), sway=1.5
    ),
    "balanced_accuracy": _share(
        "balanced accuracy", _read("confusion.balanced_accuracy"), sway=1.25
    ),
    "macro_f1": Metric(
        "macro F1",
        _read("confusion.macro_f1"),
        sway=1.5,
        by_chance=_read("confusion.macro_f1_by_chance"),
    ),
    "log_loss": _loss("log loss", "log_loss", sway=1.25, flattered=False),
    "brier": _loss("Brier score", "brier", sway=1),
    "mae": _loss("MAE", "mae", sway=1.5),
    "rae": _loss("RAE %", "rae", sway=1.5),
    "rrse": _loss("RRSE %", "rrse", sway=1),
    "kb_mean_information": Metric("K&B information", _read("kb_mean_information"), sway=1.5),
    "kb_relative_information": Metric("K&B relative %", _read("kb_relative_information"), sway=1.5),
    "mean_entropy_gain": Metric("complexity improvement", _read("mean_entropy_gain"), sway=1.25),
    "total_cost": _cost("total cost", "total_cost"),
    "average_cost": _cost("average cost", "average_cost"),
    "sensitivity": _per_class("sensitivity", "sensitivity", sway=1, class_sway=2),
    "specificity": _per_class("specificity", "specificity", sway=2, class_sway=2),
    "precision": _per_class("precision", "precision", sway=1.25, class_sway=1.25),
    "f1": _per_class("F1", "f1", sway=1.25, class_sway=2),
    "f_beta": _per_class("Fβ", "f_beta", sway=1.25, class_sway=2),
    "mcc": _per_class("MCC", "mcc", sway=1.25, class_sway=1.25),
    "roc_area": _per_class("ROC area", "roc_area", sway=1, class_sway=1, curve=True),
    "prc_area": _per_class("PRC area", "prc_area", sway=1.25, class_sway=1.25, curve=True),
}


FOR_NUMBERS = ("correlation", "mae", "rmse", "rae", "rrse")
FOR_CLASSES = tuple(name for name in METRICS if name != "correlation")
IN_UNITS = ("mae", "rmse")
"""Those that have the unit of a numeric target."""


_HIGHER_IS_BETTER = re.compile(
    r"acc(uracy)?|correct|auc|auroc|area|precision|recall|true|gain|correlation|f1|r2|r²|gmean|iou|dice"
)
_LOWER_IS_BETTER = re.compile(
    r"err(or)?s?|\w*loss|cost|time|seconds|size|incorrect|inaccuracy|false|(un|mis)classifi\w+"
    r"|r?msl?e|s?ma[ps]?e|deviance|regret|rank|brier|nll|perplexity|leaves|rules"
)
_NEUTRAL = {"score", "value", "result"}
DIRECTIONS = ("higher:", "lower:")
"""Before the name of a column of scores, these say which way is better."""


def undirected(name: str) -> str:
    return name.partition(":")[2] if name.startswith(DIRECTIONS) else name


def higher_is_better(name: str) -> bool | None:
    """For a column of scores, if its name tells."""
    if name.startswith(DIRECTIONS):
        return name.startswith("higher:")
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name).casefold())
    if "neg" in words:  # As scikit-learn's negated errors are named.
        return True
    higher, lower = (
        any(map(way.fullmatch, words)) for way in (_HIGHER_IS_BETTER, _LOWER_IS_BETTER)
    )
    if higher != lower:
        return higher
    return True if {*words} <= _NEUTRAL else None


def metric_named(name: str) -> Metric:
    """One of ours, or one that is known only by the name of a column of scores."""
    return METRICS.get(name) or Metric(
        undirected(name), lambda *_: np.array(np.nan), bool(higher_is_better(name)), flattered=False
    )


def measure(name: str, scores: Scores, options: AnalysisOptions) -> float:
    return float(measures(name, scores, options))


def measures(name: str, scores: Scores, options: AnalysisOptions) -> Floats:
    """A metric for each set of a stack. With no row to score it is NaN, where Weka's may be 1."""
    metric = METRICS[name]
    needs_answers = metric.flattered and not metric.percent
    counted = (scores.classified_weight if needs_answers else scores.scored_weight) > 0
    return np.where(counted, metric.compute(scores, options) if counted.any() else np.nan, np.nan)
