"""Between `Dataset` and Weka's `Instances`, at full precision and in bulk."""

import threading
from functools import cache
from typing import Any

import numpy as np
from jpype import JClass, JDouble, JInt

from weka_bridge import limits
from weka_bridge.data.dataset import Attribute, Dataset, Kind
from weka_metrics.arrays import Ints

java = cache(JClass)
_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")  # Weka's codes


def _function(interface: str, owner: str, method: str, *types: Any, bound: Any = None) -> Any:
    """A Java method as a function for streams, so that a loop over rows never returns to Python."""
    reflected = java(owner).class_.getMethod(method, *(kind.class_ for kind in types))
    handle = java("java.lang.invoke.MethodHandles").publicLookup().unreflect(reflected)
    return java("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(
        java(f"java.util.function.{interface}").class_,
        handle if bound is None else handle.bindTo(bound),
    )


_row_function = cache(lambda interface, method: _function(interface, "weka.core.Instance", method))


class Loaded:
    """A data set in the JVM, built by the first task that needs it."""

    def __init__(self, data: Dataset) -> None:
        self._data: Dataset | None = data
        self._lock = threading.Lock()

    def instances(self) -> Any:
        with self._lock:
            if self._data is not None:
                self._instances = to_instances(self._data)
                self._row = _function(
                    "IntFunction", "weka.core.Instances", "instance", JInt, bound=self._instances
                )
                self._data = None
        return self._instances

    def rows(self, indices: Ints) -> Any:
        """Copies of these rows, in this order."""
        subset = java("weka.core.Instances")(self.instances(), len(indices))
        arrays = java("java.util.Arrays")
        subset.addAll(arrays.asList(arrays.stream(JInt[:](indices)).mapToObj(self._row).toArray()))
        return subset

    def unlabelled_rows(self, indices: Ints) -> Any:
        """The same with the class hidden, so that no classifier can see the answer."""
        subset = self.rows(indices)
        subset.forEach(_row_function("Consumer", "setClassMissing"))
        return subset


def to_instances(data: Dataset) -> Any:
    declared = java("java.util.ArrayList")([_to_attribute(each) for each in data.attributes])
    instances = java("weka.core.Instances")(data.relation, declared, len(data))
    instances.setClassIndex(data.class_index)
    row_type = java("weka.core.SparseInstance" if data.sparse else "weka.core.DenseInstance")
    add, doubles = instances.add, JDouble[:]
    for weight, values in zip(data.weights.tolist(), data.values, strict=True):
        add(row_type(weight, doubles(values)))
    return instances


def to_dataset(instances: Any) -> Dataset:
    n, width = instances.numInstances(), instances.numAttributes()
    limits.check("It", n * width, limits.CELLS, "cells")
    values = np.empty((n, width))
    for column in range(width if n else 0):
        values[:, column] = np.asarray(instances.attributeToDoubleArray(column))
    weights = instances.stream().mapToDouble(_row_function("ToDoubleFunction", "weight")).toArray()
    return Dataset(
        tuple(_from_attribute(instances.attribute(column)) for column in range(width)),
        values,
        np.array(weights, np.float64),
        int(instances.classIndex()),
        str(instances.relationName()),
        sparse=n > 0 and isinstance(instances.instance(0), java("weka.core.SparseInstance")),
    )


def _to_attribute(attribute: Attribute) -> Any:
    new = java("weka.core.Attribute")
    if attribute.kind == "nominal":
        made = new(attribute.name, java("java.util.ArrayList")(list(attribute.labels)))
    elif attribute.kind == "string":
        made = new(attribute.name, True)
        for label in attribute.labels:
            made.addStringValue(label)
    elif attribute.kind == "date":
        made = new(attribute.name, attribute.date_format)
    else:
        made = new(attribute.name)
    made.setWeight(attribute.weight)
    return made


def _from_attribute(attribute: Any) -> Attribute:
    kind = _KINDS[attribute.type()]
    count = attribute.numValues() if kind in ("nominal", "string") else 0
    return Attribute(
        str(attribute.name()),
        kind,
        tuple(str(attribute.value(index)) for index in range(count)),
        str(attribute.getDateFormat()) or Attribute.date_format,
        float(attribute.weight()),
    )
