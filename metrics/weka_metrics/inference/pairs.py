"""McNemar's z for each pair of classifiers on one data set, and Cochran's Q for all."""

from itertools import combinations

import numpy as np

from weka_metrics.arrays import Bools
from weka_metrics.inference.significance import McNemar, cochran_q, holm
from weka_metrics.run import Problem, Record
from weka_metrics.scores.analysis import Analysis, once


def paired(analysis: Analysis, problem: Problem) -> bool:
    """Whether two classifiers answered the same rows, of which one at least has a class."""
    evaluations = list(problem.evaluations.values())
    return (
        problem.design.tested != "unpaired"
        and len(evaluations) > 1
        and analysis.pooled(evaluations[0])["n"] > 0
    )


def rows_right(problem: Problem, repeat: int) -> dict[str, Bools]:
    """Which labelled rows each classifier gets right, in row order."""
    return {
        name: evaluation.repeats[repeat].labelled().in_row_order().correct
        for name, evaluation in problem.evaluations.items()
    }


def _ahead(a: str, b: str, lead: float) -> str | None:
    return a if lead > 0 else b if lead < 0 else None


@once
def mcnemar(analysis: Analysis, problem: Problem) -> list[Record]:
    """McNemar for each pair, on the first repeat: stacked repeats would count rows twice.

    `better` has more rows right, significant or not. `z_min` and `z_max` span the repeats,
    and are negative where the other classifier is ahead.
    """
    if not paired(analysis, problem):
        return []
    tables: dict[tuple[str, str], list[McNemar]] = {
        p: [] for p in combinations(problem.evaluations, 2)
    }
    for repeat in range(len(next(iter(problem.evaluations.values())).repeats)):
        right = rows_right(problem, repeat)
        for (a, b), each in tables.items():
            each.append(McNemar.of(right[a], right[b]))
    records: list[Record] = []
    for (a, b), each in tables.items():
        first, lead = each[0], each[0].n_sf - each[0].n_fs
        spread = [t.z if (t.n_sf - t.n_fs) * (lead or 1) >= 0 else 0.0 - t.z for t in each]
        records.append(
            {"dataset": problem.name, "a": a, "b": b}
            | vars(first)
            | {"z": first.z, "p_exact": first.p_exact, "p_holm": None}
            | {"better": _ahead(a, b, lead), "z_min": min(spread), "z_max": max(spread)}
            | {"confidence_one_tailed": first.confidence_one_tailed}
            | {"confidence_two_tailed": first.confidence_two_tailed}
        )
    adjusted = holm([record["p_exact"] for record in records])
    return [record | {"p_holm": p} for record, p in zip(records, adjusted, strict=True)]


def cochran(analysis: Analysis, problem: Problem) -> list[Record]:
    """Cochran's Q over all classifiers, on the first repeat."""
    if not paired(analysis, problem):
        return []
    q, p = cochran_q(np.array(list(rows_right(problem, 0).values())))
    return [{"dataset": problem.name, "q": q, "df": len(problem.evaluations) - 1, "p": p}]
