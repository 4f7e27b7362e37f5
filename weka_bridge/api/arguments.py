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


OneDataset = Pathish | DataFrame | tuple[Any, Any] | Wrapped
Data = OneDataset | Sequence[OneDataset] | Mapping[str, OneDataset]
Classifiers = str | Wrapped | Iterable[str | Wrapped] | Mapping[str, str | Wrapped] | None
Names = str | Iterable[str]
