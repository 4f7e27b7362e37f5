"""The child process that fits estimators, one task at a time."""

import copy
import math
import os
import pickle
import random
import signal
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import joblib
import numpy as np
import sklearn
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from weka_bridge.data.dataset import Dataset
from weka_bridge.learners.estimators import sources
from weka_bridge.learners.estimators.feeding import Feeder, last_step
from weka_bridge.tasks import Answer, Batch, Interrupted, LearnerError
from weka_bridge.workers.serving import Step, serve
from weka_metrics.arrays import Floats, Ints
from weka_metrics.errors import InputError
from weka_metrics.predictions import is_known


class Estimators:
    """A `Service` whose one operation is to fit."""

    def __init__(self, search_path: list[str], threads: int) -> None:
        sys.path[:] = search_path
        sources.watch()
        self._threads, self._environment = threads, dict(os.environ)

    def hold(self, data: Dataset) -> Feeder:
        return Feeder(data)

    def steps(self, operation: str, arguments: tuple[Any, ...], held: Feeder) -> Iterator[Step]:
        if not sources.are_current():
            raise Interrupted("A module of the user's has changed since this process imported it.")
        payload, environment, batch = arguments
        if environment != self._environment:
            os.environ.clear()
            os.environ.update(environment)
            self._environment = environment
        for task in batch.one_by_one():
            *content, settings = pickle.loads(payload)
            sources.adopt(settings)
            yield partial(self._fit, held, task, *content)

    def explain(self, error: BaseException) -> str:
        if isinstance(error, InputError):
            return str(error)
        return f"{type(error).__name__}: {_first_line(error)}".rstrip(": ")

    def _fit(self, feeder: Feeder, task: Batch, estimator: Any, seed: int, config: Any) -> Answer:
        with ExitStack() as stack:
            stack.enter_context(sklearn.config_context(**config))
            stack.enter_context(_ended_after(task.timeout))
            if self._threads == 1:
                stack.enter_context(joblib.parallel_config(backend="sequential"))
            warned = stack.enter_context(warnings.catch_warnings(record=True))
            random.seed(seed)
            np.random.seed(seed)
            return _answer(estimator, feeder, task, warned)


def _answer(estimator: Any, feeder: Feeder, task: Batch, warned: list[Any]) -> Answer:
    data, feed = feeder.data, feeder.feed_for(estimator)
    [split] = task.splits
    train = np.sort(split.train)  # As `Result.cv` gives them.
    train = train[is_known(data.outcomes[train])]
    x, x_test, notes = feed.rows(train), feed.rows(split.test), list(feed.notes)
    y, weights = data.outcomes[train], {}
    if not data.numeric:
        labels = feeder.labels_for(estimator)
        present, classes = np.unique(y, return_inverse=True)
        y = np.array([labels[index] for index in present])[classes]
    if (data.weights[train] != 1).any():
        if name := _weight_parameter(estimator):
            weights[name] = data.weights[train]
        else:
            notes.append("takes no sample_weight, so it was trained as if all rows weighed alike.")
    start = time.process_time()
    if feed.encoder:
        x = feed.encoder.fit_transform(x)
    estimator.fit(x, y, **weights)
    trained = time.process_time()
    if feed.encoder:
        x_test = feed.encoder.transform(x_test)
    if data.numeric:
        predicted, probabilities = _numbers(estimator, x_test)
    else:
        _find_neighbours_once(last_step(estimator))
        predicted, probabilities = _predictions(estimator, x_test, labels, np.unique(y))
    if probabilities is None:
        notes.append("has no predict_proba, so the metrics that need probabilities are undefined.")
    notes += dict.fromkeys(f"warned: {_first_line(each.message).rstrip(':.')}." for each in warned)
    return Answer(
        probabilities,
        trained - start,
        time.process_time() - trained,
        repr(estimator) if task.describe else "",
        predicted=predicted,
        notes=notes,
        sources=sources.imported(),
    )


def _numbers(estimator: Any, x: Any) -> tuple[Ints | None, Floats | None]:
    numbers = np.asarray(estimator.predict(x), np.float64).reshape(-1, 1)
    if len(numbers) != x.shape[0]:
        raise LearnerError(f"It gave {len(numbers)} predictions for {x.shape[0]} rows.")
    return None, numbers


def _predictions(
    estimator: Any, x: Any, labels: list[Any], seen: Any
) -> tuple[Ints, Floats | None]:
    """`predict` need not choose the most probable class, so both are asked for."""
    rows, predicted = x.shape[0], _indices(estimator.predict(x), labels)
    if len(predicted) != rows:
        raise LearnerError(f"It gave {len(predicted)} predictions for {rows} rows.")
    if not hasattr(estimator, "predict_proba"):
        return predicted, None
    given = np.asarray(estimator.predict_proba(x), np.float64)
    columns = _indices(getattr(estimator, "classes_", seen), labels)
    if given.shape != (rows, len(columns)):
        raise LearnerError(
            f"It gave probabilities of shape {given.shape} for {len(columns)} classes."
        )
    probabilities = np.zeros((rows, len(labels)))
    probabilities[:, columns] = given
    return predicted, probabilities


def _find_neighbours_once(step: Any) -> None:
    """Both ways of predicting start with the same search, which is nearly all the work of kNN."""
    if type(step).__module__.startswith("sklearn.neighbors") and hasattr(step, "kneighbors"):
        search, found = step.kneighbors, {}

        def once(*given: Any, **options: Any) -> Any:
            if (key := joblib.hash((given, options))) not in found:
                found[key] = search(*given, **options)
            return copy.deepcopy(found[key])

        step.kneighbors = once


def _indices(answers: Any, labels: list[Any]) -> Ints:
    index = {label: place for place, label in enumerate(labels) if label is not None}
    try:
        return np.array([index[each] for each in np.ravel(answers).tolist()], np.int32)
    except KeyError as error:
        raise LearnerError(f"It answered {error}, which is not one of the classes.") from None


def _weight_parameter(estimator: Any) -> str | None:
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        inner = _weight_parameter(last)
        return inner and f"{step}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _first_line(message: object) -> str:
    return next(iter(str(message).strip().splitlines()), "")[:300]


@contextmanager
def _ended_after(seconds: float | None) -> Iterator[None]:
    """Compiled code can hold up the thread that watches the time. A signal gets through."""
    if not seconds or os.name == "nt":
        yield
        return
    signal.alarm(min(math.ceil(seconds) + 1, 2**31 - 1))
    try:
        yield
    finally:
        signal.alarm(0)


if __name__ == "__main__":
    serve(Estimators)
