"""Everything besides training that Weka is asked to do. These run in the worker."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jpype import JDouble, JException

from weka_bridge.data.dataset import Relation
from weka_bridge.jvm.child import names, old_streams, specs
from weka_bridge.jvm.child.instances import to_relation
from weka_bridge.jvm.child.streams import opened, stream_of
from weka_bridge.jvm.child.versions import as_list, has, is_a, java
from weka_bridge.jvm.messages import Spec, Variables
from weka_bridge.tasks import LearnerError
from weka_metrics.arrays import Floats


def check_spec(typed: str | Sequence[str], variables: Variables) -> Spec:
    return specs.check(typed, variables)


def check_filter(line: str) -> list[tuple[str, int | None]]:
    return specs.check_filter(line)


def classifiers() -> list[str]:
    return names.all_of("classifier")


def loaded_packages(installed: list[str]) -> list[str]:
    """Those of these installed packages that Weka could load."""
    manager = java("weka.core.WekaPackageClassLoaderManager").getWekaPackageClassLoaderManager()
    return [name for name in installed if manager.getPackageClassLoader(name) is not None]


def option_help(name: str, synopsis: bool = False) -> str:
    """Weka's own description of a classifier's options."""
    classifier = specs.configured(names.full_name(name), ())
    parts = [f"{each.synopsis()}\n{each.description()}" for each in classifier.listOptions()]
    if synopsis and hasattr(classifier, "globalInfo"):
        parts.append(f"\n{classifier.globalInfo()}")
    return "\n".join(parts)


def _read_arff(content: bytes) -> Relation:
    """Parse UTF-8 text with Weka's reader."""
    reader = java("java.io.BufferedReader")(
        java("java.io.InputStreamReader")(stream_of(content), "UTF-8")
    )
    return to_relation(java("weka.core.converters.ArffLoader$ArffReader")(reader).getData())


def load(loader: str, files: dict[str, str]) -> Relation:
    """Read the first of these files with one of Weka's loaders."""
    if loader == "ArffLoader":
        return _read_arff(next(iter(files.values())).encode())
    if not has(f"weka.core.converters.{loader}"):
        raise LearnerError(f"Weka {version()} has no {loader}.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, text in files.items():
            # The text is UTF-8 by now, whatever its XML declaration says.
            Path(folder, name).write_text(re.sub(r"^\s*<\?xml.*?\?>", "", text), "utf-8")
        reader = java(f"weka.core.converters.{loader}")()
        reader.setSource(java("java.io.File")(str(Path(folder, next(iter(files))))))
        return to_relation(reader.getDataSet())


def read_cost(text: str, classes: int) -> tuple[list[list[float]], str]:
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
    return [[float(matrix.getElement(i, j)) for j in size] for i in size], str(matrix)


def model_header(saved: bytes) -> tuple[str, str, Relation]:
    """A saved model's class name and options, and the attributes that it was trained on."""
    model, objects = opened(saved), java("weka.core.SerializationHelper").readAll(stream_of(saved))
    if len(objects) < 2 or not is_a(objects[1], "weka.core.Instances"):
        raise LearnerError("It lacks the training header, so columns cannot be matched.")
    header = to_relation(java("weka.core.Instances")(objects[1], 0))
    return str(model.getClass().getName()), specs.joined(specs.options_of(model)), header


def model_text(saved: bytes) -> str:
    return str(opened(saved))


def model_graph(saved: bytes) -> tuple[bool, str]:
    """Whether it is a Bayesian network, which Weka gives as XML and not for Graphviz; its graph."""
    model, drawable = opened(saved), java("weka.core.Drawable")
    if not isinstance(model, drawable) or model.graphType() not in (
        drawable.TREE,
        drawable.BayesNet,
    ):
        raise LearnerError("It is neither a tree nor a Bayesian network.")
    return model.graphType() == drawable.BayesNet, str(model.graph())


def format_dates(pattern: str, milliseconds: list[float]) -> list[str]:
    attribute = java("weka.core.Attribute")("date", pattern)
    return [attribute.formatDate(moment) for moment in milliseconds]


def version() -> str:
    return str(java("weka.core.Version").VERSION)


def explain(error: Any) -> str:
    """A Java exception in one line, with its type only where that adds something."""
    wrappers = ("UndeclaredThrowableException", "InvocationTargetException")
    if any(isinstance(error, java(f"java.lang.reflect.{each}")) for each in wrappers):
        error = error.getCause()  # It passed through a stream, or through reflection.
    kind, message = (
        error.getClass().getSimpleName(),
        " ".join(str(error.getMessage() or "").split()),
    )
    lacks_class = kind == "ClassNotFoundException" or "permissible class called: " in message
    named = re.split("called: |find class ", message)[-1].partition(" ")[0]
    if lacks_class and (advice := names.package_advice(named)):
        return advice
    plain = ("Exception", "IOException", "WekaException", "UnsupportedAttributeTypeException")
    return message if message and kind in plain else f"{kind}: {message}".rstrip(": ")


def model_source(saved: bytes, name: str) -> str:
    model = opened(saved)
    return str(java("weka.classifiers.Evaluation").wekaStaticWrapper(model, name))


def options_in_xml(text: str) -> list[str]:
    return [word for word in java("weka.core.xml.XMLOptions")(text).toArray() if word]


def threshold_file(
    actual: Floats, probabilities: Floats, weights: Floats, label: int, suffix: str
) -> bytes:
    """Weka's own curve of these predictions, in the format of that suffix."""
    new = java("weka.classifiers.evaluation.NominalPrediction")
    rows = zip(actual.tolist(), map(JDouble[:], probabilities), weights.tolist(), strict=True)
    curve = java("weka.classifiers.evaluation.ThresholdCurve")().getCurve(
        as_list([new(*row) for row in rows]), label
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, f"curve{suffix}")
        java("weka.core.converters.ConverterUtils$DataSink").write(str(file), curve)
        return file.read_bytes()


def experiment_as_xml(saved: bytes) -> str:
    """A serialized setup of the Experimenter's. It is only read, and never started."""
    experiment = opened(old_streams.with_todays_swing(saved))
    if not is_a(experiment, "weka.experiment.Experiment"):
        raise LearnerError(f"It holds a {experiment.getClass().getName()}, and no experiment.")
    old_streams.fill_in_new_fields(experiment, saved)
    text = java("java.io.StringWriter")()
    java("weka.experiment.xml.XMLExperiment")().write(text, experiment)
    return str(text)
