"""Everything that Weka is asked to do. These run in the worker."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from jpype import JByte, JException, JString

from weka_bridge.data.dataset import Dataset
from weka_bridge.jvm.instances import Loaded, java, to_dataset
from weka_bridge.jvm.messages import Answer, Spec, Task, WekaError
from weka_metrics.arrays import Floats
from weka_metrics.errors import suggestion

_SIZES = {"measureNumLeaves": "leaves", "measureTreeSize": "tree_size", "measureNumRules": "rules"}


def fit(data: Loaded, task: Task) -> Answer:
    """Train, or open a saved model, and predict the split's test rows."""
    train_seconds = 0.0
    if task.model is None:
        train = data.rows(task.split.train)
        if task.split.shuffle_seed is not None:
            train.randomize(java("java.util.Random")(task.split.shuffle_seed))
        model = _template(task.spec).getObject()
        start = time.thread_time()
        model.buildClassifier(train)
        train_seconds = time.thread_time() - start
    else:
        model = _objects(task.model).readObject()
    text = str(model) if task.describe else ""
    exported = _serialized(model, data.rows(task.split.test[:0])) if task.export else None
    test = data.unlabelled_rows(task.split.test)
    start = time.thread_time()
    probabilities = _distributions(model, test)
    test_seconds = time.thread_time() - start
    return Answer(probabilities, train_seconds, test_seconds, text, _sizes(model), exported)


def check_spec(typed: str | Sequence[str]) -> Spec:
    """Build the classifier as `weka.Run` would, and report what it became."""
    words = _split(typed) if isinstance(typed, str) else list(typed)
    if not words:
        raise WekaError("Name a classifier, such as J48.")
    scheme, arguments = _full_name(words[0]), tuple(words[1:])
    classifier = _configured(scheme, arguments)
    handles_options = isinstance(classifier, java("weka.core.OptionHandler"))
    effective = list(classifier.getOptions()) if handles_options else []
    return Spec(
        scheme,
        arguments,
        java("weka.core.Utils").joinOptions(JString[:](effective)),
        str(java("java.io.ObjectStreamClass").lookup(classifier.getClass()).getSerialVersionUID()),
        hashlib.sha256(_serialized(classifier)).hexdigest(),
        tuple(dict.fromkeys(_nested_words([*arguments, *effective]))),
    )


def classifiers(ending: str = "") -> list[str]:
    """The full names of the classifiers on the class path and in the packages."""
    discovery, found = java("weka.core.ClassDiscovery"), set()
    discovery.clearCache()  # This also makes it scan, the first time.
    for name in discovery.find(ending or ".classifiers."):
        if name.endswith(ending) and "$" not in name:
            with suppress(JException):
                loaded = java("weka.core.WekaPackageClassLoaderManager").forName(name)
                abstract = java("java.lang.reflect.Modifier").isAbstract(loaded.getModifiers())
                if not abstract and java("weka.classifiers.Classifier").class_.isAssignableFrom(
                    loaded
                ):
                    loaded.getConstructor()
                    found.add(name)
    return sorted(found)


def option_help(name: str) -> str:
    """Weka's own description of a classifier's options."""
    options = _configured(_full_name(name), ()).listOptions()
    return "\n".join(f"{option.synopsis()}\n{option.description()}" for option in options)


def read_arff(content: bytes) -> Dataset:
    """Parse UTF-8 text with Weka's reader."""
    stream = java("java.io.ByteArrayInputStream")(JByte[:](content))
    reader = java("java.io.BufferedReader")(java("java.io.InputStreamReader")(stream, "UTF-8"))
    return to_dataset(java("weka.core.converters.ArffLoader$ArffReader")(reader).getData())


def read_cost(text: str, classes: int) -> tuple[Floats, str]:
    """A cost file in either of Weka's formats: the matrix, and how Weka prints it."""
    costs, reader = java("weka.classifiers.CostMatrix"), java("java.io.StringReader")
    try:
        matrix = costs(reader(text))
    except JException as error:
        matrix = costs(classes)
        try:
            matrix.readOldFormat(reader(text))
        except JException:
            raise error from None
    size = range(matrix.size())
    return np.array([[matrix.getElement(i, j) for j in size] for i in size]), str(matrix)


def model_header(saved: bytes) -> tuple[str, Dataset]:
    """A saved model's class name, and the attributes that it was trained on."""
    objects = _objects(saved)
    scheme = objects.readObject().getClass().getName()
    try:
        return scheme, to_dataset(java("weka.core.Instances")(objects.readObject(), 0))
    except JException:
        raise WekaError("It lacks the training header, so columns cannot be matched.") from None


def format_dates(pattern: str, milliseconds: list[float]) -> list[str]:
    attribute = java("weka.core.Attribute")("date", pattern)
    return [attribute.formatDate(moment) for moment in milliseconds]


def version() -> str:
    return str(java("weka.core.Version").VERSION)


def explain(error: Any) -> str:
    """A Java exception in one line, with its type only where that adds something."""
    kind, message = (
        error.getClass().getSimpleName(),
        " ".join(str(error.getMessage() or "").split()),
    )
    plain = ("Exception", "IOException", "WekaException", "UnsupportedAttributeTypeException")
    return message if message and kind in plain else f"{kind}: {message}".rstrip(": ")


def _full_name(name: str) -> str:
    matches = [full for full in classifiers(name) if f".{full}".endswith(f".{name}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise WekaError(f"It could be {' or '.join(matches)}.")
    short_names = (full.rpartition(".")[2] for full in classifiers())
    elsewhere = "`weka-bridge classifiers` lists them all."
    hint = suggestion(name.rpartition(".")[2], short_names, otherwise=elsewhere)
    raise WekaError(f"Weka has no classifier {name}. {hint}")


def _configured(scheme: str, arguments: Sequence[str]) -> Any:
    classifier = java("weka.core.WekaPackageClassLoaderManager").objectForName(scheme)
    remaining = JString[:](arguments)
    if isinstance(classifier, java("weka.core.OptionHandler")):
        classifier.setOptions(remaining)
    java("weka.core.Utils").checkForRemainingOptions(remaining)
    return classifier


@lru_cache(maxsize=256)
def _template(spec: Spec) -> Any:
    """Each fold gets a copy through serialization, as in Weka's own `makeCopy`."""
    return java("weka.core.SerializedObject")(_configured(spec.scheme, spec.arguments))


def _split(options: str) -> list[str]:
    return list(java("weka.core.Utils").splitOptions(options))


def _nested_words(words: Sequence[str]) -> Iterator[str]:
    for word in words:
        yield word
        with suppress(JException):
            if len(inner := _split(word)) > 1:
                yield from _nested_words(inner)


def _distributions(model: Any, test: Any) -> Floats:
    shape = (test.numInstances(), test.numClasses())
    if not shape[0]:
        return np.zeros(shape)
    if isinstance(model, java("weka.core.BatchPredictor")):
        given = np.array(model.distributionsForInstances(test), np.float64)
    else:
        given = np.array([model.distributionForInstance(row) for row in test], np.float64)
    if given.shape != shape:
        raise WekaError(f"It gave probabilities of shape {given.shape}, not {shape}.")
    return given


def _sizes(model: Any) -> dict[str, float]:
    if not isinstance(model, java("weka.core.AdditionalMeasureProducer")):
        return {}
    sizes, offered = {}, java("java.util.Collections").list(model.enumerateMeasures()).toString()
    for name, size in _SIZES.items():
        if name in offered:
            with suppress(JException):  # Some models announce a measure that they cannot give.
                sizes[size] = float(model.getMeasure(name))
    return sizes


def _serialized(*objects: Any) -> bytes:
    buffer = java("java.io.ByteArrayOutputStream")()
    stream = java("java.io.ObjectOutputStream")(buffer)
    for each in objects:
        stream.writeObject(each)
    stream.close()
    return bytes(buffer.toByteArray())


def _objects(saved: bytes) -> Any:
    stream = java("java.io.ByteArrayInputStream")(JByte[:](saved))
    return java("weka.core.SerializationHelper").getObjectInputStream(stream)
