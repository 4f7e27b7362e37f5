"""Weka's classifiers and regressors as estimators of scikit-learn."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from weka_bridge.api.estimator_base import WekaEstimator
from weka_bridge.options import Pathish
from weka_bridge.tasks import LearnerError
from weka_metrics.arrays import Floats
from weka_metrics.predictions import UNKNOWN, most_probable


class WekaClassifier(ClassifierMixin, WekaEstimator):  # type: ignore[misc]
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
        weka_jar: The jar of another version of Weka.
    """

    _numeric = False

    def __init__(
        self,
        spec: str = "J48",
        options: Mapping[str, Any] | None = None,
        *,
        jars: Sequence[Pathish] | None = None,
        heap: str | None = None,
        weka_jar: Pathish | None = None,
    ) -> None:
        super().__init__(spec, options, jars=jars, heap=heap, weka_jar=weka_jar)

    def predict_proba(self, X: Any) -> Floats:
        """Weka's probabilities, with a column for each of `classes_`.

        Example:
            >>> X, y = wb.load_data("iris")
            >>> wb.WekaClassifier("J48").fit(X, y).predict_proba(X[:1]).tolist()
            [[1.0, 0.0, 0.0]]
        """
        return self._answers(X)[:, np.argsort(self._labels)]

    def predict(self, X: Any) -> Any:
        """Weka's choice for each row. Of equally probable classes, it takes the first in its order.

        Example:
            >>> X, y = wb.load_data("iris")
            >>> wb.WekaClassifier("J48").fit(X, y).predict(X[:1]).tolist()
            ['Iris-setosa']
        """
        chosen = most_probable(self._answers(X))
        if unclassified := np.count_nonzero(chosen == UNKNOWN):
            raise LearnerError(
                f"{self.weka_spec} left {unclassified} rows unclassified, which predict cannot "
                "express. In predict_proba they are rows of zeros."
            )
        return self._labels[chosen]


class WekaRegressor(RegressorMixin, WekaEstimator):  # type: ignore[misc]
    """Any of Weka's schemes that predict a number, with the arguments of `WekaClassifier`.

    Example:
        >>> X, _ = wb.load_data("iris")
        >>> width = X.pop("petalwidth")
        >>> round(wb.WekaRegressor("M5P").fit(X, width).score(X, width), 2)
        0.94
    """

    _numeric = True

    def __init__(
        self,
        spec: str = "M5P",
        options: Mapping[str, Any] | None = None,
        *,
        jars: Sequence[Pathish] | None = None,
        heap: str | None = None,
        weka_jar: Pathish | None = None,
    ) -> None:
        super().__init__(spec, options, jars=jars, heap=heap, weka_jar=weka_jar)

    def predict(self, X: Any) -> Floats:
        """Weka's number for each row, or NaN where it gives none.

        Example:
            >>> wb.WekaRegressor("ZeroR").fit([[0], [1]], [2.0, 5.0]).predict([[7]]).tolist()
            [3.5]
        """
        return self._answers(X)[:, 0]
