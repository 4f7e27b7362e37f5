"""Classifiers against each other on each data set: McNemar, Cochran, verdicts and v/* marks."""

from itertools import combinations

import numpy as np

from weka_metrics.analysis import Analysis, named, once
from weka_metrics.arrays import Bools
from weka_metrics.predictions import UNKNOWN
from weka_metrics.run import Cell, Problem, Record
from weka_metrics.significance import (
    McNemar,
    Outcome,
    cochran_q,
    corrected_t,
    five_by_two_t,
    holm,
)


def testable(analysis: Analysis, problem: Problem) -> bool:
    """Whether there is a valid test, two classifiers to compare, and a labelled row."""
    cells = list(problem.cells.values())
    return problem.test is not None and len(cells) > 1 and analysis.pooled(cells[0])["n"] > 0


def _right(problem: Problem, repeat: int) -> dict[str, Bools]:
    """Which labelled rows each classifier gets right, in row order."""
    return {
        name: cell.repeats[repeat].labelled().in_row_order().correct
        for name, cell in problem.cells.items()
    }


def _ahead(a: str, b: str, lead: float) -> str | None:
    return a if lead > 0 else b if lead < 0 else None


def with_holm(records: list[Record], column: str) -> list[Record]:
    """The records with `p_holm`, the adjusted values of one column."""
    adjusted = holm([record[column] for record in records])
    return [record | {"p_holm": p} for record, p in zip(records, adjusted, strict=True)]


@once
def mcnemar(analysis: Analysis, problem: Problem) -> list[Record]:
    """McNemar for each pair, on the first repeat: stacked repeats would count rows twice.

    `better` has more rows right, significant or not. `z_min` and `z_max` span the repeats,
    and are negative where the other classifier is ahead.
    """
    if not testable(analysis, problem):
        return []
    tables: dict[tuple[str, str], list[McNemar]] = {p: [] for p in combinations(problem.cells, 2)}
    for repeat in range(len(next(iter(problem.cells.values())).repeats)):
        right = _right(problem, repeat)
        for (a, b), each in tables.items():
            each.append(McNemar.of(right[a], right[b]))
    records = []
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
    return with_holm(records, "p_exact")


def cochran(analysis: Analysis, problem: Problem) -> list[Record]:
    """Cochran's Q over all classifiers, on the first repeat."""
    if not testable(analysis, problem):
        return []
    q, p = cochran_q(np.array(list(_right(problem, 0).values())))
    return [{"dataset": problem.name, "q": q, "df": len(problem.cells) - 1, "p": p}]


@once
def verdicts(analysis: Analysis, problem: Problem) -> list[Record]:
    """Each pair's accuracy under the protocol's own test. `better` is None unless significant."""
    found: list[tuple[str, str, Outcome, str | None]] = []
    if problem.test == "mcnemar":
        for r in mcnemar(analysis, problem):
            found.append((r["a"], r["b"], Outcome(r["z"], r["p_exact"]), r["better"]))
    elif testable(analysis, problem):
        for a, b in combinations(problem.cells, 2):
            outcome = _t_test(analysis, problem, problem.cells[a], problem.cells[b], "accuracy")
            found.append((a, b, outcome, _ahead(a, b, outcome.statistic)))
    return [
        {"dataset": problem.name, "a": a, "b": b, "test": problem.test}
        | {"statistic": outcome.statistic, "p": outcome.p, "p_holm": p_holm}
        | {"better": ahead if p_holm <= analysis.settings.alpha else None}
        for (a, b, outcome, ahead), p_holm in zip(found, holm([f[2].p for f in found]), strict=True)
    ]


@once
def _test_to_train(_: Analysis, problem: Problem) -> float:
    tested = trained = 0
    for p in next(iter(problem.cells.values())).repeats:
        tested += int(np.count_nonzero(p.actual != UNKNOWN))
        # Predictions made elsewhere are taken to train on all the other folds.
        others = (int(p.fold.max()) - 1) * len(p.actual)
        trained += others if p.train_sizes is None else int(p.train_sizes.sum())
    return tested / trained if trained else np.nan


def _t_test(analysis: Analysis, problem: Problem, a: Cell, b: Cell, metric: str) -> Outcome:
    differences = analysis.by_fold(a, metric) - analysis.by_fold(b, metric)
    if problem.test == "5x2cv":
        return five_by_two_t(differences)
    return corrected_t(differences, _test_to_train(analysis, problem))


def experimenter(analysis: Analysis, problem: Problem) -> list[Record]:
    """Mean and deviation over the splits, and the t-test against the baseline, unadjusted.

    As in Weka, `v` marks a significantly higher value and `*` a lower one.
    """
    settings, records = analysis.settings, []
    metric, baseline = settings.metric, settings.baseline or analysis.run.classifiers[0]
    ranked = {
        name: cell for name, cell in problem.cells.items() if not analysis.flattered(cell, metric)
    }
    for name, cell in problem.cells.items():
        values = analysis.by_fold(cell, metric)
        values = values[~np.isnan(values)]
        t, p = np.nan, np.nan
        if problem.test and name != baseline and name in ranked and baseline in ranked:
            t, p = _t_test(analysis, problem, cell, ranked[baseline], metric)
        records.append(
            named(problem, cell)
            | {"metric": metric, "baseline": baseline, "splits": len(values)}
            | {"mean": float(values.mean()) if len(values) else np.nan}
            | {"std": float(values.std(ddof=1)) if len(values) > 1 else np.nan}
            | {"p": p, "mark": _ahead("v", "*", t) if p <= settings.alpha else None}
        )
    return records
