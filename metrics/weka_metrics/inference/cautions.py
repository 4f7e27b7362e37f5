"""Notes on the results that would mislead a reader who took them at face value."""

import re
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from weka_metrics.run import Problem, Run
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import DIRECTIONS, METRICS, metric_named
from weka_metrics.scores.reported import ReportedAnalysis
from weka_metrics.spelling import as_typed

_CLEAR_GAP = 0.01  # Closer scores swap places by chance too often to be worth a note.
_PICKING = 'MultiScheme -X 5 -B "FIRST SPEC" -B "SECOND SPEC"'


def notes(analysis: Analysis) -> list[str]:
    """The run's notes on its data, then those on its results."""
    if isinstance(analysis, ReportedAnalysis):
        return [*analysis.run.notes, *_on_gaps(analysis), *_on_direction(analysis)]
    on_each = [
        f"{problem.name}: {note}"
        for problem in analysis.run.problems
        if problem.evaluations
        for find in ([_on_numbers] if problem.numeric else [_on_answers, _on_accuracy])
        for note in find(analysis, problem)
    ]
    if analysis.options.nemenyi and len(analysis.run.problems) < 2:
        on_each.append("Nemenyi's test is not used here, since it needs several data sets.")
    return [*analysis.run.notes, *on_each, *on_grids(analysis.run)]


def _on_direction(analysis: Analysis) -> Iterator[str]:
    """For a metric that is known only by its name."""
    if (metric := analysis.metric) not in METRICS and not metric.startswith(DIRECTIONS):
        ways = ("higher", "lower")
        way, other = ways if metric_named(metric).higher_is_better else reversed(ways)
        remedy = as_typed(metric=f"{other}:{metric}")
        yield f"A {way} '{metric}' is taken to be better. If that is wrong, use {remedy}"


def _on_gaps(analysis: ReportedAnalysis) -> Iterator[str]:
    for problem in analysis.run.problems:
        if not (shared := analysis.shared_splits(problem, analysis.metric)).all():
            yield (
                f"{problem.name}: the means are over the {shared.sum()} of {len(shared)} splits "
                "for which every classifier has a score."
            )


def _on_numbers(analysis: Analysis, problem: Problem) -> Iterator[str]:
    for name, evaluation in problem.evaluations.items():
        if unanswered := analysis.counts(evaluation).unclassified:
            yield (
                f"{name} gave no number for {unanswered:g} rows. They stay out of every metric, "
                "and so may flatter it. Its scores are marked † and win nothing."
            )
    if problem.reference.repeats[0].weighted:
        yield "rows have unequal weights. Scores and verdicts are weighted, as in Weka."
    relative = {n: analysis.comparable(each, "rrse") for n, each in problem.evaluations.items()}
    if idle := [name for name, value in relative.items() if value >= 100 - 1e-9]:
        yield f"by RMSE, {', '.join(idle)} did no better than always answering the mean."


def _on_answers(analysis: Analysis, problem: Problem) -> Iterator[str]:
    for name, evaluation in problem.evaluations.items():
        first = evaluation.repeats[0]
        if unclassified := analysis.counts(evaluation).unclassified:
            yield (
                f"{name} left {unclassified:g} rows unclassified. They count as wrong in accuracy, "
                "but stay out of error rate, kappa, RMSE, EMA and most other metrics, and so "
                "flatter them. Those scores are marked † and win nothing."
            )
        if (given := first.probabilities) is not None:
            uniform = np.count_nonzero((given == given[:, :1]).all(axis=1) & (given[:, 0] > 0))
            if uniform > 0.05 * len(given):
                yield (
                    f"{name} gave uniform probabilities for {uniform} of {len(given)} rows. "
                    f"Weka then picks the first label, '{problem.labels[0]}'."
                )
    if first.weighted:
        yield (
            "rows have unequal weights. Scores and verdicts are weighted, as in Weka; McNemar "
            "counts rows, so the accuracy by rows stands beside them."
        )
    if (positive := analysis.options_on(problem).positive) and positive not in problem.labels:
        yield f"there is no class '{positive}', so its measures are undefined here."


def _on_accuracy(analysis: Analysis, problem: Problem) -> Iterator[str]:
    scored = next(iter(problem.evaluations.values())).repeats[0].labelled()
    if not scored.weight.sum():
        return
    majority = np.bincount(scored.actual, scored.weight).max() / scored.weight.sum()
    for evaluation in problem.evaluations.values():
        analysis.pooled(evaluation, ["accuracy", "nit"])
    accuracy, nit = (
        {
            name: analysis.comparable(evaluation, metric)
            for name, evaluation in problem.evaluations.items()
        }
        for metric in ("accuracy", "nit")
    )
    if idle := [name for name, value in accuracy.items() if value <= majority + 1e-12]:
        yield (
            f"{', '.join(idle)} did no better than always answering the majority class "
            f"({100 * majority:.2f}%)."
        )
    reversals = [
        (nit[b] - nit[a], a, b)
        for a, b in permutations(accuracy, 2)
        if accuracy[a] - accuracy[b] > _CLEAR_GAP and nit[b] - nit[a] > _CLEAR_GAP
    ]
    if reversals:
        _, a, b = max(reversals)
        yield (
            f"accuracy ranks {a} above {b}, but NIT says that {b} transfers more information "
            f"({nit[b]:.4f} against {nit[a]:.4f})."
        )


def on_grids(run: Run) -> Iterator[str]:
    """Settings of one scheme, nested ones included, differ in their options alone."""
    grids: dict[tuple[str, ...], list[str]] = {}
    for name, model in {
        evaluation.classifier: evaluation.model for _, evaluation in run.evaluations()
    }.items():
        if model.scheme:
            nested = re.findall(r"weka\.classifiers\.[\w.]+", model.options)
            grids.setdefault((model.scheme, *nested), []).append(name)
    for (scheme, *_), names in grids.items():
        # Two settings by themselves are a plain comparison, and nothing is picked.
        if len(names) > 1 and len(run.classifiers) > 2:
            picker = f"CVParameterSelection, or in {as_typed(classifiers=_PICKING)}"
            yield (
                f"{len(names)} settings of {scheme.rpartition('.')[2]} were tried. The best of "
                "them is picked on the rows that judge it, so its score is too good. To pick "
                "inside each training fold, nest them in "
                + (picker if scheme.startswith("weka.") else "GridSearchCV.")
            )
