"""From the answers for single splits to an evaluation's predictions."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from weka_bridge.jvm.messages import Answer, Spec, Task, WekaError
from weka_bridge.resampling.splits import Split
from weka_bridge.resampling.trials import Trial
from weka_bridge.storage.spool import Spool, Spooled
from weka_metrics.arrays import Floats
from weka_metrics.predictions import UNKNOWN, Predictions, most_probable
from weka_metrics.run import Evaluation, Model, Problem
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import quoted


class Collector:
    """Gathers one classifier's answers on one data set. Each whole repeat goes to the spool."""

    def __init__(self, problem: Problem, classifier: str, spec: Spec, spool: Spool) -> None:
        self.problem, self.classifier, self._spool = problem, classifier, spool
        self.cause: str | None = None
        self._model = Model(spec.scheme, spec.options, spec.version_uid)
        self._expected: dict[int, int] = {}
        self._partial: dict[int, dict[int, tuple[Split, Answer]]] = defaultdict(dict)
        self._places: dict[int, int] = {}
        self._measured: dict[str, list[float]] = defaultdict(list)

    def expect(self, repeat: int, splits: int) -> None:
        self._expected[repeat] = splits

    def take(
        self, trial: Trial, task: Task, place: tuple[int, int], outcome: Answer | WekaError
    ) -> None:
        repeat, fold = place
        if isinstance(outcome, WekaError):
            self.cause = self.cause or explain(outcome, trial)
        if self.cause or isinstance(outcome, WekaError):
            self._partial.clear()
            return
        self._model.cached |= outcome.cached
        if place == (-1 if trial.whole else 0, 0):
            self._model.text = outcome.text
            part = "training split" if trial.resampling.size == 1 else "training fold 1"
            on_all = len(task.split.train) == trial.trained
            self._model.trained_on = "full training set" if on_all else part
        if repeat >= 0:
            timings = {"train_seconds": outcome.train_seconds, "test_seconds": outcome.test_seconds}
            for name, value in (timings | outcome.sizes).items():
                self._measured[name].append(value)
        self._partial[repeat][fold] = task.split, outcome
        if len(self._partial[repeat]) == self._expected[repeat]:
            folds = [part for _, part in sorted(self._partial.pop(repeat).items())]
            self._places[repeat] = self._spool.put(predictions(trial, folds))

    def evaluation(self) -> Evaluation:
        means = {name: math.fsum(values) / len(values) for name, values in self._measured.items()}
        self._model.train_seconds = means.pop("train_seconds")
        self._model.test_seconds = means.pop("test_seconds")
        self._model.sizes = means
        places = sorted(self._places.items())
        return Evaluation(
            self.classifier,
            Spooled(self._spool, [place for repeat, place in places if repeat >= 0]),
            self._model,
            Spooled(self._spool, [place for repeat, place in places if repeat < 0]),
        )


def predictions(trial: Trial, folds: Sequence[tuple[Split, Answer]]) -> Predictions:
    """One repeat's predictions, in the order that Weka made them."""
    labels, splits = trial.problem.labels, [split for split, _ in folds]
    tested = np.concatenate([split.test for split in splits])
    given = np.concatenate([answer.probabilities for _, answer in folds])
    # A class that only the test set has gets probability 0.
    probabilities = np.zeros((len(given), len(labels)))
    probabilities[:, : given.shape[1]] = given
    sizes = [split.stop - split.start for split in splits]
    return Predictions(
        labels,
        trial.actual[tested],
        most_probable(probabilities),
        trial.rows[tested].astype(np.int32),
        np.repeat(np.arange(1, len(splits) + 1, dtype=np.int32), sizes),
        trial.data.weights[tested],
        probabilities,
        np.array([_class_totals(trial, split) for split in splits]),
        np.array([len(split.order) for split in splits]) - sizes,
        trial.cost,
    )


def _class_totals(trial: Trial, split: Split) -> Floats:
    train, k = split.train, len(trial.problem.labels)
    totals = np.bincount(trial.data.classes[train] - UNKNOWN, trial.data.weights[train], k + 1)
    return np.asarray(totals[1:], np.float64)


def explain(error: WekaError, trial: Trial) -> str:
    """Weka's complaint, with the columns that it is about where Weka does not name them."""
    for kind in ("string", "date", "numeric", "nominal"):
        if f"{kind} attributes" in str(error):
            names = [a.name for a in trial.data.attributes if a.kind == kind]
            if 0 < len(names) < len(trial.data.attributes):
                ways = ["ignore", "numeric"] if kind == "date" else ["ignore"]
                told = (as_typed(**{way: names[:20]}) for way in ways)
                return f"{error} That is {quoted(names)}; use {' or '.join(told)}"
    return str(error)
