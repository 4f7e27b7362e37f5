"""Training and filtering. Each operation takes a batch, and gives a step for each of its tasks."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from jpype import JException

from weka_bridge.data.dataset import Relation
from weka_bridge.jvm.child import specs
from weka_bridge.jvm.child.instances import to_relation
from weka_bridge.jvm.child.loaded import Loaded, Ordered
from weka_bridge.jvm.child.predicting import distributions
from weka_bridge.jvm.child.streams import opened, serialized
from weka_bridge.jvm.child.versions import is_a, java, rows_of
from weka_bridge.jvm.messages import Spec
from weka_bridge.resampling.splits import Split
from weka_bridge.tasks import Answer, Batch, LearnerError
from weka_bridge.workers.serving import Step

_SIZES = {"measureNumLeaves": "leaves", "measureTreeSize": "tree_size", "measureNumRules": "rules"}


def fit(data: Loaded, spec: Spec, batch: Batch) -> Iterator[Step]:
    """Train, or open a saved model, and predict the test rows."""
    for place, (split, rows) in enumerate(data.in_order(batch.splits)):
        yield partial(_answer, rows, split, spec, batch, is_first=place == 0)


def _answer(rows: Ordered, split: Split, spec: Spec, batch: Batch, *, is_first: bool) -> Answer:
    train_seconds, header = 0.0, rows.header()
    if batch.model is None:
        train, model = rows.training(header, split), specs.copy_of(spec)
        start = time.thread_time()
        model.buildClassifier(train)
        train_seconds = time.thread_time() - start
    else:
        model = opened(batch.model)
    text = str(model) if is_first and batch.describe else ""
    exported = serialized(model, header) if is_first and batch.export else None
    test = rows.unlabelled(header, split)
    start = time.thread_time()
    probabilities = distributions(model, test)
    test_seconds = time.thread_time() - start
    return Answer(probabilities, train_seconds, test_seconds, text, _sizes(model), exported)


def filtered(data: Loaded, spec: Spec, task: Batch) -> Iterator[Step]:
    """The training and the test rows, just as a FilteredClassifier hands them to its own."""
    [(split, rows)] = data.in_order(task.splits)
    yield partial(_filtered, rows, split, spec)


def _filtered(rows: Ordered, split: Split, spec: Spec) -> tuple[Relation, Relation]:
    header, wrapper = rows.header(), specs.copy_of(spec)
    train = rows.training(header, split)
    if not is_a(wrapper, "weka.core.Randomizable"):
        return _plainly_filtered(wrapper.getFilter(), train, rows.unlabelled(header, split))
    set_up, apply = (_method(wrapper, name) for name in ("setUp", "filterInstance"))
    train = set_up.invoke(wrapper, train, train.getRandomNumberGenerator(wrapper.getSeed()))
    test = java("weka.core.Instances")(train, 0)
    for row in rows.unlabelled(header, split):
        if (passed := apply.invoke(wrapper, row)) is None:
            raise LearnerError("The filter dropped a test row.")
        test.add(passed)
    return to_relation(train), to_relation(test)


def _plainly_filtered(own: Any, train: Any, test: Any) -> tuple[Relation, Relation]:
    """Before Weka 3.8.2, a FilteredClassifier has no seed and does no more than this."""
    use = java("weka.filters.Filter").useFilter
    own.setInputFormat(train)
    train, passed = use(train, own), java("weka.core.Instances")(own.getOutputFormat(), 0)
    for row in rows_of(test):
        if not own.input(row):
            raise LearnerError("The filter dropped a test row.")
        own.batchFinished()
        passed.add(own.output())
    return to_relation(train), to_relation(passed)


def _method(owner: Any, name: str) -> Any:
    [method] = (each for each in owner.getClass().getDeclaredMethods() if each.getName() == name)
    method.setAccessible(True)
    return method


def _sizes(model: Any) -> list[tuple[str, float]]:
    if not is_a(model, "weka.core.AdditionalMeasureProducer"):
        return []
    sizes, offered = [], java("java.util.Collections").list(model.enumerateMeasures()).toString()
    for name, size in _SIZES.items():
        if name in offered:
            with suppress(JException):  # Some models announce a measure that they cannot give.
                sizes.append((size, float(model.getMeasure(name))))
    return sizes
