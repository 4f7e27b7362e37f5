"""The types of what users pass as data and as classifiers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from weka_bridge.options import Pathish


class DataFrame(Protocol):
    """pandas's, which takes too long to import for an annotation."""

    @property
    def columns(self) -> Any: ...


class Wrapped(Protocol):
    """An `Instances` or a `Classifier` of python-weka-wrapper3."""

    @property
    def jobject(self) -> Any: ...


class Estimator(Protocol):
    """A classifier that follows scikit-learn's conventions."""

    @property
    def fit(self) -> Any: ...


Classifier = str | Estimator | Wrapped
OneDataset = Pathish | DataFrame | tuple[Any, Any] | Wrapped
Data = OneDataset | Sequence[OneDataset] | Mapping[str, OneDataset]
Classifiers = Classifier | Iterable[Classifier] | Mapping[str, Classifier] | None
Names = str | Iterable[str]
