"""What Patra and Prasad's thesis (NIT Rourkela, 2013) printed and claimed, against a rerun."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from weka_metrics.inference import across, pairs, ranking
from weka_metrics.run import Problem, Record, Run
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS

CLASSIFIERS = ["J48", "NaiveBayes", "IBk", "JRip", "KStar"]
TUNED = [f"{name} tuned" for name in CLASSIFIERS]
GROUPS = ("nominal", "numeric")
CHECKED_AGAINST = ("kappa", "rmse", "ema", "nit")
# By data set: its group, the thesis's rows, attributes and classes, and its z for each pair.
PRINTED: dict[str, tuple[str, tuple[int, int, int], tuple[float | None, ...]]] = {
    "arrhythmia": (
        "nominal",
        (452, 279, 2),
        (0, 9.63, 1.72, 6.91, 9.63, 1.72, 6.91, 9.72, 14.08, 9.85),
    ),
    "restaurant-consumer": (
        "nominal",
        (138, 47, 3),
        (25.56, 17.22, 34.79, 24.62, 34.79, 32.68, 0, 12.08, 34.86, 31.73),
    ),
    "cylinder-bands": (
        "nominal",
        (512, 39, 5),
        (8.45, 10.04, 15.63, 8.57, 15.63, 0.65, 0.65, 15.80, 15.80, None),
    ),
    "zoo": ("nominal", (101, 18, 7), (0.66, 1.33, 0, 0.6, 0, 0, 0, 0, 0, 0)),
    "abscisic-acid": (
        "numeric",
        (300, 43, 2),
        (1.63, 0.98, 0.54, 0.24, 0.54, 3.30, 1.39, 2.94, 0.56, 2.18),
    ),
    "auslan-hq": ("numeric", (2565, 22, 7), (4.03, 0, 4.03, 0.94, 4.03, 5.08, 5.22, 0.94, 0.94, 0)),
    "concrete-slump": ("numeric", (103, 10, 3), (0, 0, 0, 1.04, 0, 2.63, 0.78, 2.63, 0.78, 1.36)),
    "communities": (
        "numeric",
        (1994, 128, 4),
        (0, 0.43, 0.5, 1.53, 0.5, 0, 1.53, 1.14, 2.00, 1.21),
    ),
    "ecoli": (
        "numeric",
        (336, 8, 3),
        (12.93, 1.66, 14.27, 6.54, 14.27, 13.37, 8.52, 0.89, 7.96, 7.04),
    ),
}


def is_thesis(run: Run) -> bool:
    return run.provenance.study == "thesis"


def untuned(analysis: Analysis) -> Analysis:
    """The analysis of the thesis's own five classifiers."""
    return analysis if analysis.run.classifiers == CLASSIFIERS else analysis.among(CLASSIFIERS)


def printed_beside_ours(analysis: Analysis) -> list[Record]:
    """Each printed z with ours. On n rows, z cannot pass (n − 1)/√n."""
    analysis, records = untuned(analysis), []
    for problem in analysis.run.problems:
        _, (rows, _, _), printed = PRINTED[problem.name]
        ours = {(r["a"], r["b"]): r for r in pairs.mcnemar(analysis, problem)}
        for (a, b), z in zip(combinations(CLASSIFIERS, 2), printed, strict=True):
            own, largest = ours.get((a, b), {}), (rows - 1) / math.sqrt(rows)
            records.append(
                {"dataset": problem.name, "a": a, "b": b, "printed_z": z}
                | {"largest_possible_z": largest, "impossible": z is not None and z > largest}
                | {"z": own.get("z"), "better": own.get("better")}
            )
    return records


def mcnemar_ranking(analysis: Analysis, problems: Sequence[Problem]) -> dict[str, int]:
    """The thesis's ranking: arrows won minus arrows lost, best first."""
    tally = across.arrows(analysis, problems, analysis.run.classifiers)
    net = {
        n: tally[n, "mcnemar_wins"] - tally[n, "mcnemar_losses"] for n in analysis.run.classifiers
    }
    return dict(sorted(net.items(), key=lambda item: -item[1]))


def complete(analysis: Analysis, names: Sequence[str]) -> list[Problem] | None:
    """These data sets, if every classifier finished on all of them."""
    whole = {
        p.name: p
        for p in analysis.run.problems
        if len(p.evaluations) == len(analysis.run.classifiers)
    }
    return [whole[name] for name in names] if all(name in whole for name in names) else None


def agreement(analysis: Analysis) -> list[Record]:
    """By data set, Spearman's ρ between the McNemar ranking and each metric's."""
    analysis, records = untuned(analysis), []
    for problem in analysis.run.problems:
        if len(problem.evaluations) > 2:
            net = mcnemar_ranking(analysis, [problem])
            record: Record = {"dataset": problem.name}
            for metric in CHECKED_AGAINST:
                sign = METRICS[metric].sign
                merit = [
                    sign * analysis.comparable(c, metric) for c in problem.evaluations.values()
                ]
                arrows = np.array([net[name] for name in problem.evaluations], np.float64)
                record[metric] = ranking.rank_correlation(arrows, np.array(merit))
            records.append(record)
    return records
