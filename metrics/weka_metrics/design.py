"""The facts of how a data set was tested, from which the valid test follows."""

from dataclasses import dataclass
from typing import Literal, Self

from weka_metrics.predictions import Predictions
from weka_metrics.run import Evaluation, Problem

Kind = Literal["held_out", "resampled", "leave_one_out", "training", "unpaired"]


@dataclass(frozen=True)
class Design:
    """`held_out` is one model on independent rows, and `resampled` is folds or repeats."""

    kind: Kind
    grouped: bool
    folds: int
    """In the first repeat."""
    repeats: int
    one_out: bool
    """Each fold is one row or one group."""
    reference: Evaluation
    """The evaluation whose folds stand for all. Predictions made elsewhere may not name theirs."""

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """Of a data set on which some classifier finished."""
        reference = max(
            problem.evaluations.values(), key=lambda evaluation: _folds(evaluation.repeats[0])
        )
        first, repeats = reference.repeats[0], len(reference.repeats)
        folds, grouped = _folds(first), problem.tested == "groups"
        kind: Kind = "resampled"
        if problem.tested in ("training", "unpaired"):
            kind = problem.tested
        elif folds > 1 and len(first.row) < 2 * folds:  # Most folds are a single row.
            kind = "leave_one_out"
        elif folds == repeats == 1 and not grouped:
            kind = "held_out"
        one_out = kind == "leave_one_out" or "leave_one_out" in problem.facts.get("protocol", {})
        return cls(kind, grouped, folds, repeats, one_out, reference)


def _folds(predictions: Predictions) -> int:
    return int(predictions.fold.max(initial=1))
