"""A data set in the JVM, and the copies of its rows that a task gets."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from jpype import JInt

from weka_bridge.data.dataset import Dataset
from weka_bridge.jvm.child.functions import binder, function
from weka_bridge.jvm.child.instances import add_copies, to_instances
from weka_bridge.jvm.child.versions import (
    java,
    rows_of,
)
from weka_bridge.resampling.splits import Split, by_order


class Loaded:
    """A data set in the JVM, built by the first batch that needs it."""

    def __init__(self, data: Dataset) -> None:
        self._data: Dataset | None = data
        self._lock = threading.Lock()
        self._has_state = any(each.kind in ("date", "string") for each in data.attributes)

    def in_order(self, splits: Iterable[Split]) -> Iterator[tuple[Split, Ordered]]:
        """Each split with the rows in its order, which the folds of a repeat share."""
        self._build()
        arrays = java("java.util.Arrays")
        for order, folds in by_order(splits):
            rows = arrays.stream(JInt[:](order)).mapToObj(self._row).toArray()
            ordered = Ordered(arrays.asList(rows), self._own_header)
            yield from ((split, ordered) for split in folds)

    def _build(self) -> None:
        with self._lock:
            if self._data is not None:
                instances = to_instances(self._data)
                self._row = binder("IntFunction", "weka.core.Instances", "instance", "int")(
                    instances
                )
                self._header = java("weka.core.Instances")(instances, 0)
                if self._has_state:
                    self._header = java("weka.core.SerializedObject")(self._header)
                self._data = None

    def _own_header(self) -> Any:
        """A date's format and a string attribute's values change as they are used.

        Neither is synchronised, so each task gets its own copy of those.
        """
        return self._header.getObject() if self._has_state else self._header


@dataclass(frozen=True)
class Ordered:
    rows: Any
    """A list of Java's, of the data set's own rows. Learners get only copies."""
    header: Callable[[], Any]
    """Gives the attributes, for one task."""

    def training(self, header: Any, split: Split) -> Any:
        train = self._copies(header, range(split.start), range(split.stop, len(split.order)))
        if split.shuffle_seed is not None:
            train.randomize(java("java.util.Random")(split.shuffle_seed))
        return train

    def unlabelled(self, header: Any, split: Split) -> Any:
        """The test rows with the class hidden, so that no classifier can see the answer."""
        test = self._copies(header, range(split.start, split.stop))
        rows_of(test).forEach(function("Consumer", "weka.core.Instance", "setClassMissing"))
        return test

    def _copies(self, header: Any, *spans: range) -> Any:
        subset = java("weka.core.Instances")(header, sum(map(len, spans)))
        for span in filter(None, spans):
            add_copies(subset, self.rows.subList(span.start, span.stop))
        return subset
