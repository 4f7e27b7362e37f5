"""`merge`: several runs as one."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from weka_bridge.results.elsewhere.likeness import obstacle
from weka_bridge.results.elsewhere.pairing import combine
from weka_bridge.results.elsewhere.submissions import Submission, submissions_of
from weka_bridge.results.result import Result
from weka_metrics.errors import InputError
from weka_metrics.predictions import Predictions
from weka_metrics.run import Problem, Run


def merge(*results: Result) -> Result:
    """Join runs of other classifiers on the same splits, or of the same classifiers on other data.

    Data sets and classifiers are known by their names. The first result's analysis options apply.

    Example:
        >>> both = wb.merge(wb.compare("iris", "J48"), wb.compare("iris", "ZeroR"))
        >>> both.verdicts()["better"].tolist()
        ['J48']

    Raises:
        InputError: if the runs' rows and folds do not pair up. It says how they differ.
    """
    if not results or not all(isinstance(each, Result) for each in results):
        raise InputError("merge takes results, as in merge(one, other) or merge(*results).")
    runs = [result.run for result in results]
    for each in runs:
        each.require_predictions("merge")
    _refuse_namesakes(runs)
    _refuse_gaps(runs)
    run = combine(_distinct([*submissions_of(run) for run in runs]), runs)
    inputs = frozenset(*result.inputs for result in results)
    return Result(_completed(run, runs), results[0].analysis.options, inputs)


def _refuse_namesakes(runs: list[Run]) -> None:
    settings: dict[str, str] = {}
    for evaluation in (each for run in runs for _, each in run.evaluations()):
        name, own = evaluation.classifier, f"{evaluation.model.scheme} {evaluation.model.options}"
        if settings.setdefault(name, own) != own:
            raise InputError(
                f"Cannot merge: '{name}' is {settings[name].strip()} in one run and {own.strip()} "
                "in another. Give them different names, with a dict."
            )


def _refuse_gaps(runs: list[Run]) -> None:
    """A classifier would rank last on a data set that it never ran on."""
    tried = {(p.name, name) for run in runs for p in run.problems for name in run.classifiers}
    for dataset in dict.fromkeys(problem.name for run in runs for problem in run.problems):
        for name in (*run.classifiers for run in runs):
            if (dataset, name) not in tried:
                raise InputError(
                    f"Cannot merge: {name} was not run on {dataset}. Add a run that has it, narrow "
                    "the runs with select, or give the same data the same name with a dict."
                )


def _distinct(submissions: list[Submission]) -> list[Submission]:
    """Each classifier once on each data set. They must all pair up."""
    firsts = {each.problem: each for each in reversed(submissions)}
    for one, other in combinations(reversed(firsts.values()), 2):
        if one.dataset == other.dataset and (cause := obstacle(one, other, by_folds=False)):
            raise InputError(f"Cannot merge the runs on {one.dataset}: {cause}.")
    kept: dict[tuple[str | None, str], Submission] = {}
    for each in submissions:
        first = kept.setdefault((each.dataset, each.classifier), each)
        if not all(map(_same_answers, first.repeats, each.repeats, strict=True)):
            raise InputError(
                f"Cannot merge: {each.classifier} has different predictions on {each.dataset} in "
                "two runs. Give them different names, with a dict."
            )
    return list(kept.values())


def _same_answers(one: Predictions, other: Predictions) -> bool:
    a, b = one.in_row_order(), other.in_row_order().with_labels(one.labels)
    same = np.array_equal(a.predicted, b.predicted, equal_nan=True)
    if a.probabilities is None or b.probabilities is None:
        return same
    return same and np.array_equal(a.probabilities, b.probabilities, equal_nan=True)


def _completed(merged: Run, runs: list[Run]) -> Run:
    """In the runs' own order, with the data sets on which nothing finished and each one's facts."""
    problems = {problem.name: problem for problem in merged.problems}
    firsts: dict[str, Problem] = {}
    for problem in (*run.problems for run in runs):
        firsts.setdefault(problem.name, problem)
    whole = [
        replace(problems.get(name, first), reading=first.reading, positive=first.positive)
        for name, first in firsts.items()
    ]
    finished = {(p.name, name) for p in whole for name in p.evaluations}
    return replace(
        merged,
        problems=whole,
        classifiers=list(dict.fromkeys(*run.classifiers for run in runs)),
        failures=[f for f in merged.failures if (f.dataset, f.classifier) not in finished],
    )
