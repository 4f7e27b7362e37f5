"""Measure the verdict's false alarms, power and interval coverage, with real Weka.

The factors in inference/uncertainty.py were fitted on J48, NaiveBayes, IBk -K 1, DecisionStump,
OneR, REPTree and RandomTree, on other data than this. The "unseen" cases have none of those, though
some are ensembles of them. "hard" has the cases that are known to be the worst.
"""

import argparse
import logging
import multiprocessing
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from calibration_tables import print_tables
from scipy import stats
from simulated import BETTER, FIRST, OTHER, SECOND, Case

import weka_bridge as wb
from weka_metrics.inference import experimenter, pairs
from weka_metrics.inference.blocks import Blocks
from weka_metrics.inference.choice import chosen_test
from weka_metrics.inference.intervals import intervals
from weka_metrics.inference.jackknife import Jackknife
from weka_metrics.inference.verdicts import differences
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS

ALPHA = 0.05
CASES = {
    "unseen": [
        Case("rules.PART", 130, (1, 1), 1.1, "levels"),
        Case("functions.Logistic", 100, (1, 1, 1), 1.2, "skewed"),
        Case("lazy.IBk -K 5", 260, (3, 1), 1.1),
        Case("trees.RandomForest -I 10", 90, (3, 2), 1.1, "skewed"),
        Case("rules.JRip", 170, (5, 3, 2), 1.4),
        Case("bayes.BayesNet", 600, (2, 1), 0.9, "skewed", gain=1.25),
        Case("meta.AdaBoostM1", 140, (1, 1), 1.0),
        Case("functions.VotedPerceptron", 60, (1, 1), 1.3),
    ],
    "hard": [
        Case("trees.DecisionStump", 80, (1, 1), 0.8),
        Case("trees.J48", 200, (1, 1), 0.0),
        Case("lazy.IBk", 120, (48, 4, 48), 1.2),
    ],
    "power": [
        Case("trees.J48", 200, (1, 1), 0.9, gain=1.5),
        Case("bayes.NaiveBayes", 200, (1, 1), 0.9, gain=1.45),
    ],
    "classes": [
        Case("lazy.IBk -K 3", 200, (6, 4, 3, 3, 2, 1, 1), 3.0),
        Case("bayes.NaiveBayes -K", 226, (1,) * 24, 5.0),
    ],
}
# Each protocol's options, and the share of the rows that it trains on.
PROTOCOLS = {
    "10 folds": ({}, 0.9),
    "5 × 10 folds": ({"repeats": 5}, 0.9),
    "5 × 2 folds": ({"five_by_two": True}, 0.5),
    "25 folds": ({"folds": 25}, 0.96),
    "holdout": ({"holdout": True}, 2 / 3),
    "10 holdouts": ({"holdout": True, "repeats": 10}, 2 / 3),
    "10 by group": ({"group": "subject"}, 0.9),
    "leave-one-out": ({"leave_one_out": True}, 1.0),
}
MAIN_PROTOCOLS = ("10 folds", "5 × 10 folds", "5 × 2 folds", "10 holdouts")
# A plus sign asks for the metric of the second class, which is the rarer one.
USUAL_METRICS = (
    "accuracy,kappa,balanced_accuracy,macro_f1,f1,ema,roc_area,log_loss,brier,"
    "sensitivity+,precision+,f1+,average_cost"
)


def simulate(
    case: Case, protocols: dict, protocol: str, metrics: list[str], datasets: int, seed: int
) -> list[dict]:
    """A record for each data set, metric and question."""
    logging.disable()
    options, share = protocols[protocol]
    random = np.random.default_rng([seed, case.rows, list(protocols).index(protocol)])
    grouped, k = "group" in options, len(case.shares)
    costs = np.where(np.arange(k)[:, None] == 1, 4, 1) * (1 - np.eye(k))
    cost = Path(os.environ["WEKA_BRIDGE_CACHE"], f"{os.getpid()}.cost")
    np.savetxt(cost, costs, "%d", header=f"{k} {k}", comments="")
    common = {"cost": cost, "cache": False, "jobs": 1}
    truth = true_scores(case, share, grouped, metrics, random, common)
    records = []
    for _ in range(datasets):
        data = case.draw(random, case.rows, grouped=grouped)
        own_seed = int(random.integers(10**6))
        result = wb.compare(data, case.classifiers, seed=own_seed, **options, **common)
        assert not result.failures, result.failures
        for metric in metrics:
            answers = judge(with_metric(result, metric), truth[metric])
            records += [{"metric": metric, "question": q, "yes": yes} for q, yes in answers]
        for each in intervals(result.analysis, result.run.problems[0]):
            if each.classifier in (FIRST, BETTER):
                covered = each.low <= truth[each.metric][each.classifier] <= each.high
                records.append({"metric": each.metric, "question": "score", "yes": covered})
    table = pd.DataFrame(records).groupby(["metric", "question"], sort=False)["yes"].mean()
    return [
        {"case": str(case), "protocol": protocol, "metric": metric, "question": q, "share": value}
        for (metric, q), value in table.items()
    ]


def with_metric(result: wb.Result, metric: str) -> Analysis:
    positive = {"positive": "c1"} if metric.endswith("+") else {}
    return result.using(metric=metric.rstrip("+"), **positive).analysis


def true_scores(
    case: Case, share: float, grouped: bool, metrics: list[str], random: np.random.Generator, common
) -> dict[str, dict[str, float]]:
    """Each classifier's mean score over fresh training sets, each with a large test set."""
    tested = max(1500, 50 * len(case.shares) ** 2)  # Enough to leave the entropies no bias.
    count = max(90_000 // tested, 12)
    parts = []
    for _ in range(count):
        whole = case.draw(random, case.rows, grouped=grouped)
        if not grouped:  # The protocols train on an even share of each class.
            whole = whole.sort_values("class", kind="stable")
        even = np.diff(np.floor(share * np.arange(case.rows + 1) + random.random())) > 0
        training = whole[: round(share * case.rows)] if grouped else whole[even]
        parts += [
            training.sample(frac=1, random_state=random),
            case.draw(random, tested, grouped=grouped),
        ]
    places = np.split(np.arange(sum(map(len, parts))), np.cumsum([*map(len, parts)])[:-1])
    pool = pd.concat(parts, ignore_index=True).drop(columns="subject", errors="ignore")
    splits = zip(places[::2], places[1::2], strict=True)
    result = wb.compare(pool, case.classifiers, cv=splits, **common)
    truth = {}
    for metric in dict.fromkeys([*metrics, "accuracy", "kappa", "ema", "nit"]):
        analysis = with_metric(result, metric)
        truth[metric] = {  # Like the verdict, this is of the runs that have a score.
            name: pd.Series(analysis.by_fold(evaluation, analysis.metric)).mean()
            for name, evaluation in result.run.problems[0].evaluations.items()
        }
    return truth


def judge(analysis: Analysis, truth: dict[str, float]) -> Iterator[tuple[str, bool]]:
    """Each pair is judged by itself, as in a run of those two classifiers alone."""
    [problem], sign = analysis.run.problems, METRICS[analysis.metric].sign
    found = differences(analysis, problem) if chosen_test(analysis, problem) else {}
    null, real = found.get((FIRST, SECOND)), found.get((FIRST, BETTER))
    if chosen_test(analysis, problem):
        yield "verdict given", null is not None
        yield "power", bool(real and real.p <= ALPHA and sign * real.value < 0)
    if null:
        yield "false alarm", null.p <= ALPHA
    for other in (BETTER, OTHER):
        if difference := found.get((FIRST, other)):
            low, high = difference.interval(ALPHA)
            yield "difference", bool(low <= truth[FIRST] - truth[other] <= high)
    if analysis.metric in ("accuracy", "macro_f1"):
        score = analysis.judged(problem)
        for test, p in other_tests(analysis, problem).items():
            yield f"false alarm, {test}", p[SECOND] <= ALPHA
            yield f"power, {test}", p[BETTER] <= ALPHA and score[BETTER] > score[FIRST]


def other_tests(analysis: Analysis, problem: Problem) -> dict[str, dict[str, float]]:
    """By test, the p of each classifier against the first."""
    found, design = {}, problem.design
    if analysis.metric == "accuracy":
        own = (r for r in pairs.mcnemar(analysis, problem) if r.a == FIRST)
        found["McNemar"] = {r.b: r.p_exact for r in own}
    if chosen_test(analysis, problem) and not design.one_model:
        found["Experimenter"] = {
            e.classifier: e.p for e in experimenter.split_scores(analysis, problem)
        }
        found["capped t"] = capped_t(analysis, problem)
    return found


def capped_t(analysis: Analysis, problem: Problem) -> dict[str, float]:
    """The Experimenter's test on the folds' pseudo-values, counting ten splits at most."""
    design, metric = problem.design, METRICS[analysis.metric]
    blocks = Blocks(problem.reference.repeats, grouped=design.grouped)
    first, score = problem.reference.repeats[0], analysis.judged(problem)
    ratio, p = len(first.row) / first.train_sizes.sum(), {}
    splits = {
        name: Jackknife.of(
            problem.evaluations[name].repeats, blocks, metric, analysis.options
        ).splits
        for name in (FIRST, SECOND, BETTER)
    }
    for name in (SECOND, BETTER):
        d = splits[name] - splits[FIRST]
        error = np.sqrt((1 / min(len(d), 10) + ratio) * d.var(ddof=1))
        t = abs(score[name] - score[FIRST]) / error if error > 1e-9 else 0
        p[name] = 2 * stats.t.sf(t, len(d) - 1)
    return p


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=int, default=150, help="for each case and protocol")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--metrics", default=USUAL_METRICS, help="f1+ is F1 for one class")
    parser.add_argument("--cases", default=",".join(CASES))
    parser.add_argument("--protocols", default=",".join(PROTOCOLS))
    parser.add_argument("--save", metavar="FILE.csv", help="every figure, by case")
    parser.add_argument("--new", nargs=2, metavar=("SWITCH", "SHARE"), help="only this protocol")
    given = parser.parse_args()
    if given.new:
        given.protocols, share = given.new
        PROTOCOLS[given.protocols] = {given.protocols: True}, float(share)
    work = [
        (group, case, protocol)
        for protocol in given.protocols.split(",")
        for group in given.cases.split(",")
        for case in CASES[group]
        if group == "unseen" or protocol in MAIN_PROTOCOLS
        if protocol != "leave-one-out" or case.rows <= 100
    ]
    effort = (given.metrics.split(","), given.datasets, given.seed)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WEKA_BRIDGE_CACHE=scratch, OPENBLAS_NUM_THREADS="1")
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            running = [
                (g, pool.submit(simulate, case, PROTOCOLS, p, *effort)) for g, case, p in work
            ]
            figures = pd.DataFrame(r | {"group": g} for g, each in running for r in each.result())
    if given.save:
        figures.to_csv(given.save, index=False)
    print_tables(figures)
