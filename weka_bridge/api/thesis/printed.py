"""What Patra and Prasad's thesis (NIT Rourkela, 2013) printed and claimed, against a rerun."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from weka_metrics.inference import across, pairs, ranking
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS

CLASSIFIERS = ["J48", "NaiveBayes", "IBk", "JRip", "KStar"]
TUNED = [f"{name} tuned" for name in CLASSIFIERS]
GROUPS = ("nominal", "numeric")
CHECKED_AGAINST = ("kappa", "rmse", "ema", "nit")


class Printed(NamedTuple):
    """What the thesis says of one data set."""

    group: str
    shape: tuple[int, int, int]
    """Rows, attributes and classes."""
    z: tuple[float | None, ...]
    """For each pair of classifiers."""


PRINTED = {
    "arrhythmia": Printed(
        "nominal",
        (452, 279, 2),
        (0, 9.63, 1.72, 6.91, 9.63, 1.72, 6.91, 9.72, 14.08, 9.85),
    ),
    "restaurant-consumer": Printed(
        "nominal",
        (138, 47, 3),
        (25.56, 17.22, 34.79, 24.62, 34.79, 32.68, 0, 12.08, 34.86, 31.73),
    ),
    "cylinder-bands": Printed(
        "nominal",
        (512, 39, 5),
        (8.45, 10.04, 15.63, 8.57, 15.63, 0.65, 0.65, 15.80, 15.80, None),
    ),
    "zoo": Printed("nominal", (101, 18, 7), (0.66, 1.33, 0, 0.6, 0, 0, 0, 0, 0, 0)),
    "abscisic-acid": Printed(
        "numeric",
        (300, 43, 2),
        (1.63, 0.98, 0.54, 0.24, 0.54, 3.30, 1.39, 2.94, 0.56, 2.18),
    ),
    "auslan-hq": Printed(
        "numeric", (2565, 22, 7), (4.03, 0, 4.03, 0.94, 4.03, 5.08, 5.22, 0.94, 0.94, 0)
    ),
    "concrete-slump": Printed(
        "numeric", (103, 10, 3), (0, 0, 0, 1.04, 0, 2.63, 0.78, 2.63, 0.78, 1.36)
    ),
    "communities": Printed(
        "numeric",
        (1994, 128, 4),
        (0, 0.43, 0.5, 1.53, 0.5, 0, 1.53, 1.14, 2.00, 1.21),
    ),
    "ecoli": Printed(
        "numeric",
        (336, 8, 3),
        (12.93, 1.66, 14.27, 6.54, 14.27, 13.37, 8.52, 0.89, 7.96, 7.04),
    ),
}


def untuned(analysis: Analysis) -> Analysis:
    """The analysis of the thesis's own five classifiers."""
    return analysis if analysis.run.classifiers == CLASSIFIERS else analysis.among(CLASSIFIERS)


@dataclass(frozen=True)
class PrintedRow:
    dataset: str
    a: str
    b: str
    printed_z: float | None
    largest_possible_z: float
    impossible: bool
    z: float | None
    better: str | None


def printed_beside_ours(analysis: Analysis) -> Iterator[PrintedRow]:
    """Each printed z with ours. On n rows, z cannot pass (n − 1)/√n."""
    analysis = untuned(analysis)
    for problem in analysis.run.problems:
        theirs = PRINTED[problem.name]
        largest = (theirs.shape[0] - 1) / math.sqrt(theirs.shape[0])
        ours = {(row.a, row.b): (row.z, row.better) for row in pairs.mcnemar(analysis, problem)}
        for pair, z in zip(combinations(CLASSIFIERS, 2), theirs.z, strict=True):
            impossible = z is not None and z > largest
            yield PrintedRow(
                problem.name, *pair, z, largest, impossible, *ours.get(pair, (None, None))
            )


def mcnemar_ranking(analysis: Analysis, problems: Sequence[Problem]) -> dict[str, int]:
    """The thesis's ranking: arrows won minus arrows lost, best first."""
    names = analysis.run.classifiers
    wins, losses = across.arrows(analysis, problems, names)
    net = {name: wins[name] - losses[name] for name in names}
    return dict(sorted(net.items(), key=lambda item: -item[1]))


def complete(analysis: Analysis, names: Sequence[str]) -> list[Problem] | None:
    """These data sets, if every classifier finished on all of them."""
    whole = {
        p.name: p
        for p in analysis.run.problems
        if len(p.evaluations) == len(analysis.run.classifiers)
    }
    return [whole[name] for name in names] if all(name in whole for name in names) else None


@dataclass(frozen=True)
class AgreementRow:
    dataset: str
    metrics: Mapping[str, float]


def agreement(analysis: Analysis) -> Iterator[AgreementRow]:
    """By data set, Spearman's ρ between the McNemar ranking and each metric's."""
    analysis = untuned(analysis)
    for problem in analysis.run.problems:
        if len(problem.evaluations) > 2:
            net, found = mcnemar_ranking(analysis, [problem]), {}
            arrows = np.array([net[name] for name in problem.evaluations], np.float64)
            for metric in CHECKED_AGAINST:
                scores = [analysis.comparable(e, metric) for e in problem.evaluations.values()]
                merit = METRICS[metric].sign * np.array(scores)
                found[metric] = ranking.rank_correlation(arrows, merit)
            yield AgreementRow(problem.name, found)
