"""`compare`: the front door to the engine."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import Any

from weka_bridge.api.arguments import Classifiers, Data
from weka_bridge.api.classifiers import learners_for, named
from weka_bridge.api.planning import plan_for, result_of
from weka_bridge.data.sources import locating
from weka_bridge.jvm.session import Session
from weka_bridge.keywords import keywords_of
from weka_bridge.options import Execution, Filtering, Preparation, Protocol
from weka_bridge.resampling.inputs import Input
from weka_bridge.resampling.protocols import way_of
from weka_bridge.results.result import Result
from weka_bridge.storage.outputs import recording_inputs
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError
from weka_metrics.options import AnalysisOptions

_X_AND_Y = "Give X and y together, in brackets: compare((X, y), classifiers)."


@dataclass
class _Arguments(Preparation, Protocol, Filtering, Execution, AnalysisOptions):
    data: Data
    classifiers: Classifiers = None


@keywords_of(_Arguments, usage=_X_AND_Y)
def compare(data: Data, classifiers: Classifiers = None, **options: Any) -> Result:
    """Run classifiers on the same splits of each data set, and test their differences.

    Example:
        >>> result = wb.compare("credit-g", ["J48", "NaiveBayes"], folds=10, seed=1)
        >>> result.scores()["accuracy"].round(3).tolist()
        [0.705, 0.754]

    Args:
        data: One source or a list: a file, a folder, a catalogue name such as "iris" or
            "uci:zoo", a DataFrame, `(X, y)`, or python-weka-wrapper3's `Instances`. A dict
            names them.
        classifiers: Specs such as "J48" or "IBk -K 3", estimators or pipelines of scikit-learn,
            or python-weka-wrapper3's `Classifier` objects. A dict names them.
            By default J48, NaiveBayes, IBk, JRip and KStar, or with `regression`
            LinearRegression, M5P, REPTree, IBk and RandomForest.

    Returns:
        A `Result`. Print it for the scores and the verdict.

    Raises:
        InputError: before any training, if the data, a spec or an option cannot be used.
            A classifier that fails while training is listed in the result's `failures`.
    """
    if (shape := getattr(data, "shape", None)) and _are_labels(classifiers, shape[0]):
        raise InputError(_X_AND_Y)
    analysis_options = pick(AnalysisOptions, options)
    preparation, protocol = pick(Preparation, options), pick(Protocol, options)
    sources = data.items() if isinstance(data, Mapping) else [(None, data)]
    with recording_inputs() as files:
        way_of(protocol)  # A contradiction is refused before Java starts.
        session = Session(pick(Execution, options))
        inputs = [
            Input(source.given, preparation, protocol, name and str(name), suite_note=source.note)
            for name, given in sources
            for source in locating.expand(given, session)
        ]
        learners, notes = learners_for(
            named(classifiers, regression=preparation.regression), options, session
        )
        plan = plan_for(inputs, learners, notes, session)
    return result_of(plan, analysis_options, session, files)


def _are_labels(given: Any, rows: int) -> bool:
    """Whether what stands for the classifiers is plainly a y."""
    return (
        isinstance(given, Sized)
        and not isinstance(given, str | Mapping)
        and len(given) == rows > 10
    )
