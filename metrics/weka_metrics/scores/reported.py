"""The analysis of a run that has scores and no predictions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weka_metrics.arrays import Bools, Floats, ratio
from weka_metrics.declaring import chosen
from weka_metrics.errors import InputError, choose
from weka_metrics.options import AnalysisOptions
from weka_metrics.run import Evaluation, Problem, Reported, Run
from weka_metrics.scores.analysis import FOR_CLASSES_ONLY, Analysis, Counts, Flaw, with_names
from weka_metrics.scores.registry import (
    DIRECTIONS,
    IN_UNITS,
    METRICS,
    higher_is_better,
    metric_named,
    undirected,
)
from weka_metrics.scores.rows import EvaluationRow
from weka_metrics.spelling import as_typed

UNNAMED_METRIC = "score"
"""That of a table which does not say what it holds."""
_UNCLASSIFIED = "Number_unclassified"
_USUAL = ("average_cost", "accuracy", "rrse", "rmse")


def analysis_of(run: Run, options: AnalysisOptions) -> Analysis:
    return (ReportedAnalysis if run.reported else Analysis)(run, options)


class ReportedAnalysis(Analysis):
    """A score is the mean over the splits for which every classifier has one."""

    def _resolved(self, run: Run, options: AnalysisOptions) -> AnalysisOptions:
        if idle := FOR_CLASSES_ONLY & chosen(options).keys():
            run.require_predictions(as_typed(min(idle)))
        metric = self._known(options.metric or self._usual_metric())
        if metric not in METRICS and higher_is_better(metric) is None:
            either = " or ".join(as_typed(metric=way + metric) for way in DIRECTIONS)
            raise InputError(f"Which '{metric}' is better? Say so with {either}")
        if metric_named(metric).percent or metric == UNNAMED_METRIC:
            self._refuse_two_scales(self._column(metric))
        return with_names(options, run, metric)

    def _known(self, metric: str) -> str:
        stored, name = self._stored, undirected(metric)
        if len(stored) == 1 and stored[0] not in METRICS:  # The option says what the scores are.
            return metric.lower() if metric.lower() in METRICS else metric
        if name in METRICS and name not in stored:
            raise InputError(f"These scores lack {name}. They have {', '.join(stored)}.")
        return metric.removesuffix(name) + choose(name, stored, "column of scores named")

    def _refuse_two_scales(self, column: str) -> None:
        scores = defaultdict[str, list[float]](list)
        for each in self._problem:
            scores[each.classifier] += filter(np.isfinite, reported(each).scores.get(column, []))
        fractions = [name for name, own in scores.items() if own and max(own) <= 1]
        percentages = [name for name, own in scores.items() if own and min(own) > 1]
        if fractions and percentages:
            unless = f", or name another metric with {as_typed('metric')}"
            raise InputError(
                f"The scores of {fractions[0]} look like fractions, and those of {percentages[0]} "
                f"like percentages. Write them all one way{unless * (column == UNNAMED_METRIC)}."
            )

    def _usual_metric(self) -> str:
        stored = self._stored
        usual = stored[:1] if len(stored) == 1 else [name for name in _USUAL if name in stored]
        if not usual:
            raise InputError(
                f"Say which scores to compare, with {as_typed('metric')}: {', '.join(stored)}."
            )
        return usual[0]

    @cached_property
    def _stored(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(*reported(each).scores for each in self._problem))

    @property
    def metrics(self) -> tuple[str, ...]:
        own = self._column(self.metric)
        return tuple(self.metric if name == own else name for name in self._stored)

    def _column(self, metric: str) -> str:
        return undirected(metric) if undirected(metric) in self._stored else self._stored[0]

    def by_fold(self, evaluation: Evaluation, metric: str) -> Floats:
        own, column = reported(evaluation), self._column(metric)
        values = np.array(own.scores.get(column, [np.nan] * len(own.splits)), np.float64)
        in_percent = metric_named(metric).percent and column in self._above_one
        return values / 100 if in_percent else values

    @cached_property
    def _above_one(self) -> set[str]:
        scores = (*reported(each).scores.items() for each in self._problem)
        return {name for name, values in scores if any(value > 1 for value in values)}

    def shared_splits(self, problem: Problem, metric: str) -> Bools:
        """A classifier with no score at all takes none away from the others."""
        if (key := (problem, metric)) not in self.memo:
            scores = [self.by_fold(each, metric) for each in problem.evaluations.values()]
            known = ~np.isnan(np.array(scores))
            self.memo[key] = known[known.any(axis=1)].all(axis=0)
        return np.asarray(self.memo[key])

    def splits_behind(self, evaluation: Evaluation) -> Floats:
        shared = self.shared_splits(self._problem[evaluation], self.metric)
        return self.by_fold(evaluation, self.metric)[shared]

    def pooled(self, evaluation: Evaluation, metrics: Iterable[str]) -> dict[str, float]:
        problem = self._problem[evaluation]
        each = {n: self.by_fold(evaluation, n)[self.shared_splits(problem, n)] for n in metrics}
        return {name: float(ratio(values.sum(), len(values))) for name, values in each.items()}

    @property
    def unit_name(self) -> str | None:
        in_units = self.metric in IN_UNITS and "accuracy" not in self._stored
        return "the classifiers' mean on its data set" if in_units else None

    def unit(self, problem: Problem) -> float:
        if not self.unit_name:
            return 1.0
        scores = np.array([self.score(each, self.metric) for each in problem.evaluations.values()])
        mean = float(ratio(np.nansum(scores), np.isfinite(scores).sum()))
        return mean if mean > 0 else 1.0

    def counts(self, evaluation: Evaluation) -> Counts:
        return Counts(np.nan, float(np.nansum(reported(evaluation).scores.get(_UNCLASSIFIED, [0]))))

    def curve_flaw(self, evaluation: Evaluation) -> Flaw | None:
        return None


def reported(evaluation: Evaluation) -> Reported:
    assert evaluation.reported is not None
    return evaluation.reported


@dataclass(frozen=True)
class ReportedRow(EvaluationRow):
    splits: int
    metrics: Mapping[str, float]


def rows(analysis: Analysis, problem: Problem) -> Iterator[ReportedRow]:
    for name, evaluation in problem.evaluations.items():
        means = analysis.pooled(evaluation, analysis.metrics)
        yield ReportedRow(problem.name, name, len(reported(evaluation).splits), means)
