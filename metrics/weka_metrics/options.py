"""The options that change how a run is analysed, but not its predictions."""

from dataclasses import dataclass
from typing import Any

from weka_metrics.declaring import Converted, Options, above_zero, option, switch, text, whole


def _level(value: Any) -> float:
    if above_zero(value) >= 1:
        raise ValueError("between 0 and 1")
    return float(value)


@dataclass(kw_only=True)
class MetricOptions(Options):
    """Scoring the predictions."""

    metric: str | None = option(
        None, text, "what to judge and rank on (default accuracy; with costs, average_cost)", "NAME"
    )
    positive: Converted[str | int | None, str | None] = option(
        None, text, "the class that sensitivity, precision and the like describe", "LABEL"
    )
    beta: float = option(1.0, above_zero, "the β of f_beta (default 1)", "B")
    top_k: int = option(2, whole(1), "the guesses in top_k_accuracy (default 2)", "K")


@dataclass(kw_only=True)
class AnalysisOptions(MetricOptions):
    """Analysing the predictions."""

    alpha: float = option(0.05, _level, "the significance level (default 0.05)", "A")
    baseline: str | None = option(None, text, "compare the others with this one", "CLASSIFIER")
    nemenyi: bool = option(
        False, switch, "across data sets, use Nemenyi's test and not Wilcoxon's", negatable=True
    )
    rope: float | None = option(
        None,
        above_zero,
        "add the Bayesian answer, with differences up to this size practically equal "
        "(0.01 is one point of accuracy)",
        "R",
    )
