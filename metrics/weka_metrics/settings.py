"""The choices that change how a run is analysed, but not its predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from weka_metrics.errors import InputError


@dataclass(frozen=True)
class Settings:
    """How to analyse a run. Any of these can be changed later, with no JVM."""

    alpha: float = 0.05
    """The significance level."""
    metric: str = ""
    """What verdicts and rankings compare. Empty means accuracy, or with costs the average cost."""
    baseline: str | None = None
    """The classifier that the others are compared with."""
    nemenyi: bool = False
    """Use Nemenyi's test across data sets in place of Wilcoxon's."""
    positive: str | None = None
    """The class that sensitivity, precision and the like describe, in place of an average."""
    positives: Mapping[str, str] = field(default_factory=dict)
    """By name, the data sets that have a positive class of their own."""
    rope: float | None = None
    """The largest difference in the metric that does not matter in practice."""
    beta: float = 1.0
    """The β of `f_beta`."""
    top_k: int = 2
    """The number of guesses in `top_k_accuracy`."""

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1:
            raise InputError(f"--alpha must lie between 0 and 1, not {self.alpha}.")
        if not 0 < self.beta < float("inf"):
            raise InputError(f"--beta must be above 0, not {self.beta}.")
        if self.top_k < 1:
            raise InputError(f"--top-k must be at least 1, not {self.top_k}.")
