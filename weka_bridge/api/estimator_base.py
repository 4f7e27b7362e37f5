"""What Weka's classifiers and regressors have in common as estimators of scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from weka_bridge.api import estimator_data
from weka_bridge.api.graphviz import Dot
from weka_bridge.compat import saved_models
from weka_bridge.data.preparing.matching import match
from weka_bridge.engine.dispatching import answer_here
from weka_bridge.jvm.session import Session
from weka_bridge.learners.grids import with_options
from weka_bridge.learners.schemes import Scheme
from weka_bridge.options import Execution, Pathish, Preparation
from weka_bridge.resampling.splits import Split
from weka_bridge.storage import outputs
from weka_bridge.tasks import Batch
from weka_metrics.arrays import Floats
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError


class WekaEstimator(BaseEstimator):  # type: ignore[misc]
    """The trained model is kept here as Weka saves it, and nothing of it stays in the JVM."""

    _numeric: ClassVar[bool]

    def __init__(
        self,
        spec: str,
        options: Mapping[str, Any] | None = None,
        *,
        jars: Sequence[Pathish] | None = None,
        heap: str | None = None,
        weka_jar: Pathish | None = None,
    ) -> None:
        self.spec, self.options, self.jars, self.heap = spec, options, jars, heap
        self.weka_jar = weka_jar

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
        table = estimator_data.as_table(X)
        validate_data(
            self,
            X if X is table or hasattr(table, "tocsr") else table.to_numpy(),
            y,
            skip_check_array=True,
        )
        target = estimator_data.as_numbers(y) if self._numeric else estimator_data.as_classes(y)
        train = estimator_data.prepared(table, target)
        data = replace(
            train.data,
            weights=estimator_data.as_weights(sample_weight, len(train.data)),
            name=estimator_data.relation_name(target),
        )
        session = self._session()
        model = saved_models.trained(Scheme.checked(self.weka_spec, session), data, session)
        self.model_, self._schema = model, train.schema
        if not self._numeric:
            self._know(np.asarray(target.cat.categories))
        return self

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
        cls,
        path: Pathish,
        *,
        jars: Sequence[Pathish] | None = None,
        heap: str | None = None,
        weka_jar: Pathish | None = None,
    ) -> Self:
        """Open a model that `save` or Weka wrote.

        It is serialized Java, which can run any code. Open only files whose source you trust.

        Example:
            >>> X, y = wb.load_data("iris")
            >>> wb.WekaClassifier("J48").fit(X, y).save("iris.model")
            >>> wb.WekaClassifier.load("iris.model").score(X, y)
            0.98
        """
        loaded = cls("", jars=jars, heap=heap, weka_jar=weka_jar)
        saved = saved_models.opened(Path(path).expanduser(), Preparation(), loaded._session())
        loaded.spec, names = saved.spec, [each.name for each in saved.schema.attributes]
        loaded.n_features_in_, loaded.feature_names_in_ = len(names), np.array(names, object)
        if (saved.schema.target.kind == "numeric") != cls._numeric:
            other = "labels. Use WekaClassifier" if cls._numeric else "numbers. Use WekaRegressor"
            raise InputError(f"{path} predicts {other}.load for it.")
        loaded.model_, loaded._schema = saved.model, saved.schema
        if not cls._numeric:
            loaded._know(estimator_data.labels_of(saved.header))
        return loaded

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _know(self, labels: Any) -> None:
        self._labels, self.classes_ = labels, np.sort(labels)

    def _session(self) -> Session:
        return Session(
            pick(Execution, {"jars": self.jars, "heap": self.heap, "weka_jar": self.weka_jar})
        )

    def _answers(self, X: Any) -> Floats:
        """As Weka gives them. Columns are matched by name, if they have names."""
        check_is_fitted(self)
        table = estimator_data.as_table(X)
        names = [each.name for each in self._schema.attributes]
        by_name = isinstance(X, pd.DataFrame) and (
            hasattr(self, "feature_names_in_") or {*map(str, X.columns)} == {*names}
        )
        if not by_name and table.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        raw = estimator_data.new_rows(table, None if by_name else names)
        rows = match(replace(self._schema, has_names=True), raw, with_classes=False).data
        everything, session = np.arange(len(rows)), self._session()
        batch = Batch([Split.of(everything[:0], everything)], model=self.model_)
        answer = answer_here(
            Scheme.checked(self.weka_spec, session), rows, batch, session.execution
        )
        assert answer.probabilities is not None
        return answer.probabilities
