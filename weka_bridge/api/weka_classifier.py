"""Weka's classifiers as estimators of scikit-learn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from weka_bridge.api import estimator_data
from weka_bridge.api.graphviz import Dot
from weka_bridge.compat import saved_models
from weka_bridge.data.preparing.matching import match
from weka_bridge.data.reading.objects import read_frame
from weka_bridge.data.schema import Schema
from weka_bridge.engine.dispatching import answer_here
from weka_bridge.jvm.session import Session
from weka_bridge.learners.grids import with_options
from weka_bridge.learners.schemes import Scheme
from weka_bridge.options import Execution, Pathish, Preparation
from weka_bridge.resampling.splits import Split
from weka_bridge.storage import outputs
from weka_bridge.tasks import LearnerError, Task
from weka_metrics.arrays import Floats
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError
from weka_metrics.predictions import UNKNOWN, most_probable


class WekaClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any of Weka's classifiers as an estimator of scikit-learn.

    The trained model is kept here as Weka saves it, and nothing of it stays in the JVM.

    Example:
        >>> X, y = wb.load_data("credit-g")
        >>> model = wb.WekaClassifier("J48 -C 0.1").fit(X[:900], y[:900])
        >>> model.predict(X[900:903]).tolist()
        ['good', 'good', 'good']

    Args:
        spec: The classifier with its options, as Weka writes it.
        options: More options, such as `{"C": 0.1}`, which win over those in the spec. True and
            False switch a flag on and off.
        jars: Jars with more classifiers.
        heap: Java's memory limit, such as "4g".
    """

    def __init__(
        self,
        spec: str = "J48",
        options: Mapping[str, Any] | None = None,
        *,
        jars: Sequence[Pathish] | None = None,
        heap: str | None = None,
    ) -> None:
        self.spec, self.options, self.jars, self.heap = spec, options, jars, heap

    @property
    def weka_spec(self) -> str:
        """The spec with its further options.

        Example:
            >>> wb.WekaClassifier("J48 -C 0.1 -M 5", {"C": 0.3}).weka_spec
            'J48 -C 0.3 -M 5'
        """
        if not isinstance(self.spec, str):
            raise InputError(f"spec= must be text such as 'J48 -C 0.1', not {self.spec!r}.")
        return with_options(self.spec.strip(), self.options or {})

    def set_params(self, **parameters: Any) -> Self:
        """Any other name than the constructor's is one of Weka's options, so a grid can vary it.

        Example:
            >>> wb.WekaClassifier("IBk").set_params(K=3).weka_spec
            'IBk -K 3'
        """
        own = {
            name: parameters.pop(name) for name in self.get_params(deep=False) if name in parameters
        }
        super().set_params(**own)
        if parameters:
            given = {**(self.options or {}), **parameters}
            self.options = {name.lstrip("-"): value for name, value in given.items()}
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on an array, a sparse matrix or a DataFrame, whose rows Weka gets in this order.

        Columns of categories, text or booleans are nominal attributes, and NaN is missing.

        Example:
            >>> model = wb.WekaClassifier("ZeroR").fit([[0], [1]], ["a", "b"], [1, 9])
            >>> model.predict([[0]]).tolist()
            ['b']
        """
        frame = estimator_data.as_frame(X)
        validate_data(self, X if X is frame else frame.to_numpy(), y, skip_check_array=True)
        classes = estimator_data.as_classes(y)
        train = estimator_data.prepared(frame, classes)
        data = replace(
            train.data,
            weights=estimator_data.as_weights(sample_weight, len(frame)),
            name=estimator_data.relation_name(classes),
        )
        session = self._session()
        model = saved_models.trained(Scheme.checked(self.weka_spec, session), data, session)
        return self._holding(model, train.schema, np.asarray(classes.cat.categories))

    def predict_proba(self, X: Any) -> Floats:
        """Weka's probabilities, with a column for each of `classes_`.

        Example:
            >>> X, y = wb.load_data("iris")
            >>> wb.WekaClassifier("J48").fit(X, y).predict_proba(X[:1]).tolist()
            [[1.0, 0.0, 0.0]]
        """
        return self._probabilities(X)[:, np.argsort(self._labels)]

    def predict(self, X: Any) -> Any:
        """Weka's choice for each row. Of equally probable classes, it takes the first in its order.

        Example:
            >>> X, y = wb.load_data("iris")
            >>> wb.WekaClassifier("J48").fit(X, y).predict(X[:1]).tolist()
            ['Iris-setosa']
        """
        chosen = most_probable(self._probabilities(X))
        if unclassified := np.count_nonzero(chosen == UNKNOWN):
            raise LearnerError(
                f"{self.weka_spec} left {unclassified} rows unclassified, which predict cannot "
                "express. In predict_proba they are rows of zeros."
            )
        return self._labels[chosen]

    def text(self) -> str:
        """The trained model as Weka prints it.

        Example:
            >>> print(wb.WekaClassifier("J48").fit(*wb.load_data("iris")).text())
            J48 pruned tree
            ...
        """
        check_is_fitted(self)
        return str(self._session().ask(self.weka_spec, "model_text", self.model_))

    def graph(self) -> Dot:
        """The trained tree or Bayesian network as Graphviz source, which a notebook draws.

        Example:
            >>> wb.WekaClassifier("J48").fit(*wb.load_data("iris")).graph()
            'digraph J48Tree {...'
        """
        check_is_fitted(self)
        about = f"{self.weka_spec} has no graph"
        is_network, graph = self._session().ask(about, "model_graph", self.model_)
        return Dot.of_network(graph) if is_network else Dot(graph)

    def save(self, path: Pathish) -> None:
        """Write the trained model as a file that stock Weka opens.

        Example:
            >>> wb.WekaClassifier("J48").fit(*wb.load_data("iris")).save("iris.model")
        """
        check_is_fitted(self)
        outputs.check(Path(path).expanduser())
        saved_models.write_model(Path(path).expanduser(), self.model_)

    @classmethod
    def load(
        cls, path: Pathish, *, jars: Sequence[Pathish] | None = None, heap: str | None = None
    ) -> Self:
        """Open a model that `save` or Weka wrote.

        It is serialized Java, which can run any code. Open only files whose source you trust.

        Example:
            >>> X, y = wb.load_data("iris")
            >>> wb.WekaClassifier("J48").fit(X, y).save("iris.model")
            >>> wb.WekaClassifier.load("iris.model").score(X, y)
            0.98
        """
        loaded = cls(jars=jars, heap=heap)
        saved = saved_models.opened(Path(path).expanduser(), Preparation(), loaded._session())
        loaded.spec, names = saved.spec, [each.name for each in saved.schema.attributes]
        loaded.n_features_in_, loaded.feature_names_in_ = len(names), np.array(names, object)
        labels = estimator_data.labels_of(saved.header)
        return loaded._holding(saved.model, saved.schema, labels)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _holding(self, model: bytes, schema: Schema, labels: Any) -> Self:
        self.model_, self._schema, self._labels = model, schema, labels
        self.classes_ = np.sort(labels)
        return self

    def _session(self) -> Session:
        return Session(pick(Execution, {"jars": self.jars, "heap": self.heap}))

    def _probabilities(self, X: Any) -> Floats:
        """In Weka's order of the classes. Columns are matched by name, if they have names."""
        check_is_fitted(self)
        frame = estimator_data.as_frame(X)
        names = [each.name for each in self._schema.attributes]
        has_names = hasattr(self, "feature_names_in_") or {*map(str, frame.columns)} == {*names}
        if not (X is frame and has_names):
            if frame.shape[1] != self.n_features_in_:
                raise InputError(
                    f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            frame = frame.set_axis(names, axis=1)
        raw = read_frame(frame.infer_objects(), "X")
        rows = match(replace(self._schema, has_names=True), raw, with_classes=False).data
        everything, session = np.arange(len(rows)), self._session()
        task = Task(Split.of(everything[:0], everything), model=self.model_)
        answer = answer_here(Scheme.checked(self.weka_spec, session), rows, task, session.execution)
        assert answer.probabilities is not None
        return answer.probabilities
