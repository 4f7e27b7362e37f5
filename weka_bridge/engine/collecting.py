"""From the answers for batches to an evaluation's predictions."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weka_bridge.engine.dispatching import Outcome
from weka_bridge.engine.plan import WHOLE, PlannedJob
from weka_bridge.resampling.splits import Split, by_order
from weka_bridge.resampling.trials import Trial
from weka_bridge.storage.spool import Spool, Spooled
from weka_bridge.tasks import Answer, LearnerError
from weka_metrics.arrays import Floats, Ints, ratio
from weka_metrics.predictions import UNKNOWN, Predictions, most_probable
from weka_metrics.run import Evaluation, Model
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import quoted

_MOST_NOTES = 6


class Collector:
    """Gathers one classifier's answers on one data set. Each whole repeat goes to the spool."""

    def __init__(self, classifier: str, model: Model, spool: Spool) -> None:
        self._classifier, self._model, self._spool = classifier, model, spool
        self.cause: str | None = None
        """Why the classifier failed, if it did."""
        self._partial: dict[int, dict[int, Answer]] = defaultdict(dict)
        self._answered = Counter[int]()
        self._places: dict[int, int] = {}
        self._train_seconds = self._test_seconds = 0.0
        self._sizes: dict[str, list[float]] = defaultdict(list)
        self._cached = False
        self._notes: dict[int, Sequence[str]] = {}

    def take(self, outcome: Outcome[PlannedJob]) -> None:
        job = outcome.job
        if self.cause is not None:
            return
        if isinstance(outcome.answer, LearnerError):
            self.cause = explain(outcome.answer, job.trial)
            self._partial.clear()
            return
        self._partial[job.repeat][outcome.places.start] = outcome.answer
        self._answered[job.repeat] += len(outcome.places)
        if self._answered[job.repeat] == len(job.tasks.splits):
            parts = sorted(self._partial.pop(job.repeat).items())
            self._take_repeat(job, Answer.joined([part for _, part in parts]))

    def _take_repeat(self, job: PlannedJob, answer: Answer) -> None:
        made = predictions(job.trial, job.tasks.splits, answer)
        self._places[job.repeat] = self._spool.put(made.read_only())
        self._cached |= answer.cached
        self._notes[job.repeat] = answer.notes
        if job.repeat == (WHOLE if job.trial.whole else 0):
            self._model = replace(self._model, text=answer.text, trained_on=_trained_on(job))
        if job.repeat != WHOLE:
            self._train_seconds += answer.train_seconds
            self._test_seconds += answer.test_seconds
            for name, size in answer.sizes:
                self._sizes[name].append(size)

    def notes(self) -> list[str]:
        """The first few that its answers gave, in the order of the splits."""
        given = (*notes for _, notes in sorted(self._notes.items()))
        return [f"{self._classifier} {note}" for note in dict.fromkeys(given)][:_MOST_NOTES]

    def evaluation(self) -> Evaluation:
        tasks = self._answered.total() - self._answered[WHOLE]
        places = sorted(self._places.items())
        return Evaluation(
            self._classifier,
            Spooled(self._spool, [place for repeat, place in places if repeat != WHOLE]),
            replace(
                self._model,
                train_seconds=self._train_seconds / tasks,
                test_seconds=self._test_seconds / tasks,
                cached=self._cached,
                sizes={name: math.fsum(each) / len(each) for name, each in self._sizes.items()},
            ),
            Spooled(self._spool, [place for repeat, place in places if repeat == WHOLE]),
        )


def _trained_on(job: PlannedJob) -> str:
    if len(job.tasks.splits[0].train) == job.trial.trained:
        return "full training set"
    return "training split" if job.trial.resampling.size == 1 else "training fold 1"


def predictions(trial: Trial, splits: Sequence[Split], answer: Answer) -> Predictions:
    """One repeat's predictions, in the order that they were made."""
    labels = trial.problem.labels
    tested = np.concatenate([split.test for split in splits])
    sizes = [split.stop - split.start for split in splits]
    totals = means = probabilities = None
    if trial.data.numeric:
        predicted = np.asarray(answer.probabilities)[:, 0]
        means = np.array([_mean_target(trial, split) for split in splits])
    else:
        predicted, probabilities = _answered(answer, len(labels))
        totals = _class_totals(trial, splits)
    return Predictions(
        labels,
        trial.actual[tested],
        predicted,
        trial.rows[tested].astype(np.int32),
        np.repeat(np.arange(1, len(splits) + 1, dtype=np.int32), sizes),
        trial.data.weights[tested],
        probabilities,
        totals,
        np.array([len(split.order) for split in splits]) - sizes,
        trial.cost,
        train_means=means,
    )


def _mean_target(trial: Trial, split: Split) -> float:
    values, weights = trial.data.target_values[split.train], trial.data.weights[split.train]
    return float(ratio(np.nansum(values * weights), weights[~np.isnan(values)].sum()))


def _answered(answer: Answer, k: int) -> tuple[Ints, Floats | None]:
    """The classes, and the probabilities if there are any."""
    if (given := answer.probabilities) is None:
        return np.asarray(answer.predicted), None
    # A class that only the test set has gets probability 0.
    probabilities = np.zeros((len(given), k))
    probabilities[:, : given.shape[1]] = given
    return most_probable(given) if answer.predicted is None else answer.predicted, probabilities


def _class_totals(trial: Trial, splits: Sequence[Split]) -> Floats:
    """By split, the weight of each class in training."""
    totals, k = [], len(trial.problem.labels)
    for order, folds in by_order(splits):
        keys, weights = (
            trial.data.classes[order].astype(np.intp) - UNKNOWN,
            trial.data.weights[order],
        )
        for split in folds:
            trained = weights.copy()
            trained[split.start : split.stop] = 0
            totals.append(np.bincount(keys, trained, k + 1))
    return np.array(totals, np.float64)[:, 1:]


def explain(error: LearnerError, trial: Trial) -> str:
    """Weka's complaint, with the columns that it is about where Weka does not name them."""
    for kind in ("string", "date", "numeric", "nominal"):
        if f"{kind} attributes" in str(error):
            names = [a.name for a in trial.data.attributes if a.kind == kind]
            if 0 < len(names) < len(trial.data.attributes):
                ways = ["ignore", "numeric"] if kind == "date" else ["ignore"]
                told = (as_typed(**{way: names[:20]}) for way in ways)
                return f"{error} That is {quoted(names)}; use {' or '.join(told)}"
    return str(error)
