"""The same work for weka-bridge and for a peer, and the race between them."""

import csv
import os
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from timing import ARFF, OURS, Command, Timing, side_by_side, timed

from inputs import table
from weka_bridge.jvm.setup import Setup

FIVE = ["trees.J48", "bayes.NaiveBayes", "lazy.IBk", "rules.JRip", "lazy.KStar"]
TWELVE = [
    *("arrhythmia", "cylinder-bands", "zoo", "ecoli", "car", "tic-tac-toe", "diabetes", "glass"),
    *("ionosphere", "iris", "segment-challenge", "credit-g"),
]


class Work:
    """Classifiers on data sets, by the name of an ARFF file or by their path."""

    def __init__(
        self, title: str, datasets: Sequence[str | Path], classifiers: list[str], repeats: int = 1
    ) -> None:
        self.title, self.repeats = title, repeats
        self.files = [ARFF / f"{each}.arff" if isinstance(each, str) else each for each in datasets]
        self.names = [f"weka.classifiers.{name}" for name in classifiers]
        specs = [word for name in classifiers for word in ("-W", name)]
        self.ours = [*OURS, "compare", *self.files, *specs, "--repeats", repeats]

    def peer(self, *mode: object) -> Command:
        script = Path(__file__).with_name("peer.py")
        named = [self.repeats, ",".join(self.names), *self.files]
        return [sys.executable, script, *named, *mode]

    def against_the_wrapper(self, rounds: int) -> float:
        """Time both, check that they agree, and return the peer's median."""
        theirs = self._race("the wrapper", self.peer(), rounds)
        self._check(theirs[0].output, 1e-12)
        return statistics.median(each.seconds for each in theirs)

    def against_the_experimenter(self, rounds: int) -> None:
        """Java alone runs a setup that was saved beforehand."""
        with tempfile.TemporaryDirectory() as folder:
            timed(self.peer("--set-up", folder))
            run = [*stock_java(), "weka.experiment.Experiment", "-l", f"{folder}/setup.exp", "-r"]
            self._race("the Experimenter", run, rounds)
            self._check(
                timed(self.peer("--read", folder), cached=True).output, 1e-5
            )  # It keeps six decimals.

    def _race(self, peer: str, command: Command, rounds: int) -> list[Timing]:
        mine, theirs = list[Timing](), list[Timing]()

        def lap(laps: list[Timing], command: Command) -> float:
            laps.append(timed(command, cached=laps is theirs))
            return laps[-1].seconds

        title = f"{self.title}, against {peer}"
        side_by_side(title, lambda: lap(mine, self.ours), lambda: lap(theirs, command), rounds)
        busy = [statistics.median(t.cpu_seconds / t.seconds for t in ts) for ts in (mine, theirs)]
        print("  cores busy: ours {:.2f}, peer {:.2f}".format(*busy))
        return theirs

    def _check(self, theirs: str, tolerance: float) -> None:
        """Our answers come from the cache, and so are those of the last timed run."""
        scores = timed([*self.ours, "--format", "csv"], cached=True)
        table = csv.DictReader(scores.output.splitlines())
        ours = [[float(row["accuracy"]), float(row["rmse"])] for row in table]
        np.testing.assert_allclose(ours, np.loadtxt(theirs.splitlines(), ndmin=2), rtol=tolerance)
        print("  same answers")


def stock_java() -> list[object]:
    setup = Setup.find(Path())
    opened = "--add-opens=java.base/java.lang=ALL-UNNAMED"  # As Weka's manifest asks.
    return [setup.executable, opened, "-cp", os.pathsep.join(setup.classpath)]


def large_csv(folder: Path) -> Work:
    return Work("NaiveBayes on a CSV of 150,000 × 20", [table(folder, 150_000)], FIVE[1:2])


TINY = ["iris", "glass", "ecoli", "zoo"]
SWEEP = Work("5 classifiers × 12 sets", TWELVE, FIVE)
TEN_BY_TEN = Work(
    "J48 and NaiveBayes, 10×10 folds", ["nursery", "car", "tic-tac-toe", "credit-g"], FIVE[:2], 10
)
THIRTY = [
    Work(f"J48 and NaiveBayes, 30×10 folds on {kind} sets", names, FIVE[:2], 30)
    for kind, names in {
        "numeric": ["glass", "ecoli", "ionosphere", "diabetes"],
        "mostly nominal": ["audiology", "cylinder-bands", "anneal", "tic-tac-toe"],
    }.items()
]
HEAVY = Work(
    "RandomForest, SMO and Logistic, 3×10 folds",
    ["credit-g", "diabetes", "ionosphere", "glass"],
    ["trees.RandomForest", "functions.SMO", "functions.Logistic"],
    3,
)
ZERO_R = [
    Work(f"ZeroR, 100×10 folds on sets of {rows} rows", names, ["rules.ZeroR"], 100)
    for rows, names in {
        "100 to 350": TINY,
        "750 to 1,000": ["diabetes", "anneal", "tic-tac-toe", "credit-g"],
    }.items()
]
ONE_SET = [Work(f"5 classifiers on {name}", [name], FIVE) for name in ("iris", "glass", "diabetes")]
