"""Each interface against its peer."""

import itertools
import os
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import psutil
import work
from timing import OURS, side_by_side, stopwatch, timed, watched

import weka_bridge as wb
from inputs import table
from weka_bridge.storage import cache
from weka_metrics.inference.significance import McNemar
from weka_metrics.predictions import Predictions
from weka_metrics.scores.confusion import Confusion

_TWICE = """
import sys, time, weka_bridge as wb
wb.compare(sys.argv[1])
start = time.perf_counter()
result = wb.compare(sys.argv[1], seed=2)
seconds, models = time.perf_counter() - start, result.table("models")
print(seconds, 10 * (models.train_seconds + models.test_seconds).sum())
"""


def sweep(rounds: int) -> None:
    peer = work.SWEEP.against_the_wrapper(rounds)
    laps = [timed(work.SWEEP.ours, cached=True).seconds for _ in range(3 * rounds)]
    print(f"  cached: {statistics.median(laps):.3f} s, {peer / statistics.median(laps):.1f}×")


def experimenter(rounds: int) -> None:
    work.TEN_BY_TEN.against_the_experimenter(rounds)


def repeated(rounds: int) -> None:
    for each in work.THIRTY:
        each.against_the_wrapper(rounds)


def heavy(rounds: int) -> None:
    work.HEAVY.against_the_wrapper(rounds)


def zeror(rounds: int) -> None:
    for each in work.ZERO_R:
        each.against_the_wrapper(rounds)


def csv(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work.large_csv(Path(folder)).against_the_wrapper(rounds)


def reading(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = table(Path(folder), 1_000_000)
        ours, peer = partial(wb.load_data, file), partial(pd.read_csv, file, engine="pyarrow")
        (x, y), theirs = ours(), peer()
        assert x.equals(theirs[x.columns]) and y.tolist() == theirs[y.name].tolist()
        title = "load_data of 1,000,000 × 20 against read_csv with pyarrow"
        side_by_side(title, partial(stopwatch, ours), partial(stopwatch, peer), 3 * rounds)


def small(rounds: int) -> None:
    for each in work.ONE_SET:
        each.against_the_wrapper(3 * rounds)


def first_runs(rounds: int) -> None:
    def after_an_install() -> list[float]:
        cache.clear("java")
        return [timed(work.ONE_SET[0].ours).seconds for _ in range(4)]

    laps = np.median([after_an_install() for _ in range(rounds)], axis=0)
    print(f"{work.ONE_SET[0].title}, the first four runs after an install: {laps.round(2)} s")


def memory(_: int) -> None:
    ours, peer = watched(work.SWEEP.ours)[1], watched(work.SWEEP.peer())[1]
    print(f"Peak memory on the sweep: ours {ours:.0f} MB, peer {peer:.0f} MB")


def live(rounds: int) -> None:
    """Weka's own time is the CPU time of its training and predicting."""
    for job in work.ONE_SET:
        laps = [timed([sys.executable, "-c", _TWICE, *job.files]).output for _ in range(3 * rounds)]
        wall, wekas = np.loadtxt(laps).T
        ratio = np.median(wall / wekas)
        print(f"{job.title}, a second call: {np.median(wall):.3f} s, {ratio:.2f} of Weka's time")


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


@patch.dict(os.environ)  # Dask sets limits on threads and malloc there, which slow later runs.
def dask(rounds: int) -> None:
    """Each worker has one core to itself, as if it were a machine. This one shares them."""
    from distributed import Client, LocalCluster

    cores, outputs = sorted(os.sched_getaffinity(0)), set()

    def with_workers(job: work.Work, count: int) -> float:
        layout = {"n_workers": count, "threads_per_worker": 1, "host": "127.0.0.1"}
        with LocalCluster(**layout, dashboard_address=None) as cluster, Client(cluster) as client:
            for pid, core in zip(client.run(os.getpid).values(), cores, strict=False):
                for thread in psutil.Process(pid).threads():
                    os.sched_setaffinity(thread.id, {core})
            timing = timed([*job.ours, "--scheduler", cluster.scheduler_address])
        outputs.add(timing.output)
        return timing.seconds

    for job in (work.SWEEP, work.THIRTY[0]):
        two, one = (partial(with_workers, job, count) for count in (2, 1))
        side_by_side(f"{job.title}, two Dask workers against one", two, one, rounds)
        assert outputs == {timed(job.ours).output}, "the answers differ from those made here"
        outputs.clear()
