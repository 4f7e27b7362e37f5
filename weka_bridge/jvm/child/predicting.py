"""A model's answers for test rows, asked for exactly as Weka's `Evaluation` asks."""

from typing import Any

import numpy as np

from weka_bridge.jvm.child.functions import binder, function
from weka_bridge.jvm.child.versions import is_a, rows_of
from weka_bridge.tasks import LearnerError
from weka_metrics.arrays import Floats


def distributions(model: Any, test: Any) -> Floats:
    """By row, the probability of each of the test set's classes."""
    rows, classes = test.numInstances(), test.numClasses()
    if not rows:
        return np.zeros((0, classes))
    mapped = is_a(model, "weka.classifiers.misc.InputMappedClassifier")
    given = _in_batch(model, test) if _prefers_batches(model) else _row_by_row(model, test)
    if mapped:
        return _in_the_datas_order(given.reshape(rows, -1), model, test)
    if given.size != rows * classes:
        raise LearnerError(
            f"It gave {given.size} probabilities for {rows} rows of {classes} classes."
        )
    return given.reshape(rows, classes)


def _prefers_batches(model: Any) -> bool:
    """Others have a batch method too, but a filter inside them may then answer differently."""
    prefers = getattr(model, "implementsMoreEfficientBatchPrediction", lambda: False)
    return is_a(model, "weka.core.BatchPredictor") and bool(prefers())


def _in_batch(model: Any, test: Any) -> Floats:
    return np.array(model.distributionsForInstances(test), np.float64)


def _row_by_row(model: Any, test: Any) -> Floats:
    """Each answer is copied out at once, since a model may use one array for them all."""
    owner, row = "weka.classifiers.Classifier", "weka.core.Instance"
    answer = binder("Function", owner, "distributionForInstance", row)(model)
    numbers = function("Function", "java.util.Arrays", "stream", "double[]")
    return np.array(
        rows_of(test).stream().map(answer).flatMapToDouble(numbers).toArray(), np.float64
    )


def _in_the_datas_order(given: Floats, model: Any, test: Any) -> Floats:
    """An InputMappedClassifier answers in the order of the labels that it was trained on."""
    own = model.getModelHeader(test).classAttribute()
    probabilities, matched = np.zeros((len(given), test.numClasses())), set()
    for label in range(test.numClasses()):
        row = test.instance(0).copy()
        row.setClassValue(float(label))
        if not np.isnan(place := model.constructMappedInstance(row).classValue()):
            probabilities[:, label] = given[:, int(place)]
            matched.add(int(place))
    for place in sorted(set(range(given.shape[1])) - matched):
        if given[:, place].any():
            raise LearnerError(
                f"Its model answers '{own.value(place)}' for the class '{own.name()}', which this "
                "data does not have. Spell them alike, or declare that label among the data's."
            )
    return probabilities
