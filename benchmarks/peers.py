"""Each interface against its peer."""

import csv
import itertools
import os
import statistics
import sys
from pathlib import Path

import numpy as np
from timing import ARFF, OURS, Command, side_by_side, stopwatch, timed, watched

import weka_bridge as wb
from weka_bridge.jvm.setup import Setup
from weka_bridge.storage import cache
from weka_metrics.inference.significance import McNemar
from weka_metrics.predictions import Predictions
from weka_metrics.scores.confusion import Confusion

FIVE = ["trees.J48", "bayes.NaiveBayes", "lazy.IBk", "rules.JRip", "lazy.KStar"]
TWELVE = [
    *("arrhythmia", "cylinder-bands", "zoo", "ecoli", "car", "tic-tac-toe", "diabetes", "glass"),
    *("ionosphere", "iris", "segment-challenge", "credit-g"),
]


class Work:
    """Classifiers on data sets, as a command for each tool."""

    def __init__(self, datasets: list[str], classifiers: list[str], repeats: int = 1) -> None:
        self.files = [ARFF / f"{name}.arff" for name in datasets]
        self.names, self.repeats = [f"weka.classifiers.{name}" for name in classifiers], repeats
        specs = [word for name in classifiers for word in ("-W", name)]
        self.ours = [*OURS, "compare", *self.files, *specs, "--repeats", repeats]

    def peer(self, mode: str = "script") -> Command:
        script = Path(__file__).with_name("peer.py")
        return [sys.executable, script, mode, self.repeats, ",".join(self.names), *self.files]

    def race(self, title: str, rounds: int) -> float:
        """Time both, check that they agree, and return the peer's median."""
        mine, theirs = [], []

        def lap(laps: list, command: Command) -> float:
            laps.append(timed(command))
            return laps[-1].seconds

        side_by_side(title, lambda: lap(mine, self.ours), lambda: lap(theirs, self.peer()), rounds)
        table = csv.DictReader(timed([*self.ours, "--format", "csv"]).output.splitlines())
        ours = [[float(row["accuracy"]), float(row["rmse"])] for row in table]
        np.testing.assert_allclose(ours, np.loadtxt(theirs[0].output.splitlines()), rtol=1e-12)
        busy, peers = (
            statistics.median(t.cpu_seconds / t.seconds for t in ts) for ts in (mine, theirs)
        )
        print(f"  same answers; cores busy: ours {busy:.2f}, peer {peers:.2f}")
        return statistics.median(each.seconds for each in theirs)

    def wekas_own(self) -> None:
        setup = Setup.find(Path())
        java = [setup.executable, "-cp", os.pathsep.join(setup.classpath)]
        runs = itertools.product(self.names, self.files, range(1, self.repeats + 1))
        commands = [
            [*java, name, "-t", file, "-s", seed, "-p", 0, "-v", "-o"] for name, file, seed in runs
        ]
        print(f"  Weka's command line, once: {sum(timed(each).seconds for each in commands):.1f} s")
        print(f"  Weka's Experimenter, once: {timed(self.peer('experimenter')).seconds:.1f} s")


def sweep(rounds: int) -> None:
    work = Work(TWELVE, FIVE)
    peer = work.race("5 classifiers × 12 sets", rounds)
    cached = statistics.median(timed(work.ours, cached=True).seconds for _ in range(3 * rounds))
    print(f"  cached: {cached:.3f} s, {peer / cached:.1f}×")


def memory(_: int) -> None:
    work = Work(TWELVE, FIVE)
    ours, peer = watched(work.ours)[1], watched(work.peer())[1]
    print(
        f"Peak memory on the sweep: ours {ours:.0f} MB, peer {peer:.0f} MB, {ours / peer:.2f} of it"
    )


REPEATED = (["nursery", "car", "tic-tac-toe", "credit-g"], FIVE[:2], 10)


def repeated(rounds: int) -> None:
    Work(*REPEATED).race("2 classifiers × 4 sets × 10×10 folds", rounds)


def weka(_: int) -> None:
    for title, work in (("The sweep", Work(TWELVE, FIVE)), ("10×10 folds", Work(*REPEATED))):
        print(f"{title} in stock Weka:")
        work.wekas_own()


def iris(rounds: int) -> None:
    work = Work(["iris"], FIVE)
    work.ours = [*OURS, "compare", "iris"]
    work.race("compare iris", 3 * rounds)
    for run in ("first", "second"):
        if run == "first":
            cache.clear("java")
        print(f"  the {run} run ever: {timed(work.ours).seconds:.3f} s")


def live(rounds: int) -> None:
    cache.clear("results")
    wb.compare("iris")
    walls, inside = [], []
    for seed in range(2, 2 + 3 * rounds):
        results = []
        walls.append(stopwatch(lambda: results.append(wb.compare("iris", seed=seed))))  # noqa: B023
        models = [evaluation.model for _, evaluation in results[0].run.evaluations()]
        inside.append(10 * sum(model.train_seconds + model.test_seconds for model in models))
    ratios = np.divide(walls, inside)
    print(
        f"compare in a live process: the second call {walls[0]:.3f} s, {ratios[0]:.2f} of "
        f"Weka's own time; median of {len(walls)} calls "
        f"{np.median(walls):.3f} s, {np.median(ratios):.2f}"
    )


def metrics(rounds: int) -> None:
    from mlxtend.evaluate import mcnemar, mcnemar_table
    from pycm import ConfusionMatrix

    random, n, labels = np.random.default_rng(0), 1_000_000, tuple("abcde")
    actual = random.integers(5, size=n)
    answers = [
        np.where(random.random(n) < 0.7, actual, random.integers(5, size=n)) for _ in range(5)
    ]

    def ours() -> list[float]:
        each = [Predictions.of(labels, actual, predicted) for predicted in answers]
        scores = [
            [c.accuracy, c.kappa, c.entropies.mutual_information, c.f_measure()[0], c.mcc[0]]
            for c in map(Confusion.of, each)
        ]
        pairs = itertools.combinations(each, 2)
        return [*np.ravel(scores), *(McNemar.of(a.correct, b.correct).p_exact for a, b in pairs)]

    def peer() -> list[float]:
        each = [ConfusionMatrix(actual, predicted) for predicted in answers]
        scores = [[c.Overall_ACC, c.Kappa, c.MutualInformation, c.F1[0], c.MCC[0]] for c in each]
        tables = (mcnemar_table(actual, a, b) for a, b in itertools.combinations(answers, 2))
        return [*np.ravel(scores), *(mcnemar(table, exact=True)[1] for table in tables)]

    np.testing.assert_allclose(ours(), peer(), rtol=1e-8)
    side_by_side(
        "Metrics of 5 × 1,000,000 predictions",
        lambda: stopwatch(ours),
        lambda: stopwatch(peer),
        rounds,
    )


def start(rounds: int) -> None:
    numpy = [sys.executable, "-c", "import numpy"]
    commands = {"--help": [*OURS, "--help"], "import": [sys.executable, "-c", "import weka_bridge"]}
    for title, command in commands.items():
        side_by_side(
            f"{title} against import numpy",
            lambda command=command: timed(command).seconds,
            lambda: timed(numpy).seconds,
            5 * rounds,
        )


def dask(rounds: int) -> None:
    from distributed import LocalCluster

    work, outputs = Work(TWELVE, FIVE), set()

    def with_workers(count: int) -> float:
        layout = {"n_workers": count, "threads_per_worker": 1, "host": "127.0.0.1"}
        with LocalCluster(**layout, dashboard_address="127.0.0.1:0") as cluster:
            timing = timed([*work.ours, "--scheduler", cluster.scheduler_address])
        outputs.add(timing.output)
        return timing.seconds

    side_by_side(
        "Two Dask workers against one", lambda: with_workers(2), lambda: with_workers(1), rounds
    )
    assert len(outputs) == 1, "the answers differ"
