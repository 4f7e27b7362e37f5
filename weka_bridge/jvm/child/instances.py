"""Between `Dataset` and Weka's `Instances`, at full precision and in bulk."""

from typing import Any

import numpy as np
from jpype import JArray, JDouble, JInt, JObject

from weka_bridge import limits
from weka_bridge.data import matrices
from weka_bridge.data.dataset import ISO_DATES, Attribute, Dataset, Kind, Relation
from weka_bridge.data.matrices import Matrix
from weka_bridge.jvm.child.functions import binder, function
from weka_bridge.jvm.child.versions import (
    as_list,
    dense_row,
    is_a,
    java,
    rows_of,
    string_attribute,
    uses_collections,
)
from weka_metrics.arrays import Floats

_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")  # Weka's codes
_ROW, _SPARSE_ROW = "weka.core.Instance", "weka.core.SparseInstance"
_ARRAYS = ("int[]", "double[]")


def to_instances(data: Dataset) -> Any:
    header = data.header()
    declared = as_list([_to_attribute(each) for each in header.attributes])
    instances = java("weka.core.Instances")(header.name, declared, len(data))
    instances.setClassIndex(header.class_index)
    for part in data.in_parts():
        add_copies(
            instances, _sparse_rows(part.values) if data.sparse else _dense_rows(part.values)
        )
    for row in np.flatnonzero(data.weights != 1).tolist():
        instances.instance(row).setWeight(float(data.weights[row]))
    return instances


def add_copies(instances: Any, rows: Any) -> None:
    """Of the rows in a list of Java's."""
    if uses_collections():
        instances.addAll(rows)
    else:
        rows.forEach(binder("Consumer", "weka.core.Instances", "add", _ROW)(instances))


def _dense_rows(values: Floats) -> Any:
    new = binder("Function", dense_row(), "new", "double", "double[]")(1.0)
    arrays = java("java.util.Arrays")
    return arrays.asList(arrays.stream(JArray.of(np.ascontiguousarray(values))).map(new).toArray())


def _sparse_rows(values: Matrix) -> Any:
    new, doubles, ints = java(_SPARSE_ROW), JDouble[:], JInt[:]
    width, stored = values.shape[1], matrices.stored_by_row(values)
    rows = [new(1.0, doubles(cells), ints(places), width) for places, cells in stored]
    return java("java.util.Arrays").asList(JObject[:](rows))


def to_relation(instances: Any) -> Relation:
    is_sparse = instances.numInstances() > 0 and is_a(instances.instance(0), _SPARSE_ROW)
    return Relation(
        _attributes(instances),
        _sparse_values(instances) if is_sparse else _dense_values(instances),
        _doubles(rows_of(instances), _ROW, "weight"),
        int(instances.classIndex()),
        str(instances.relationName()),
    )


def _doubles(items: Any, owner: str, method: str) -> Floats:
    """What a method gives for each item of a list."""
    each = items.stream().mapToDouble(function("ToDoubleFunction", owner, method))
    return np.array(each.toArray(), np.float64)


def _dense_values(instances: Any) -> Floats:
    n, width = instances.numInstances(), instances.numAttributes()
    limits.check("It", n * width, limits.CELLS, "cells")
    values = np.empty((n, width))
    for column in range(width if n else 0):
        values[:, column] = np.asarray(instances.attributeToDoubleArray(column))
    return values


def _sparse_values(instances: Any) -> Matrix:
    rows, sparse = _as_sparse_rows(rows_of(instances)), java(_SPARSE_ROW).class_
    starts = np.r_[0, _doubles(rows, _ROW, "numValues").cumsum()]
    limits.check("It", int(starts[-1]), limits.CELLS, "values")

    def arrays_in(owner: Any, name: str) -> Any:
        read = binder("Function", "java.lang.reflect.Field", "get", "java.lang.Object")
        return rows.stream().map(read(_field(owner, name)))

    ints, doubles = (function("Function", "java.util.Arrays", "stream", t) for t in _ARRAYS)
    places = arrays_in(sparse, "m_Indices").flatMapToInt(ints).toArray()
    values = arrays_in(sparse.getSuperclass(), "m_AttValues").flatMapToDouble(doubles).toArray()
    stored = (np.asarray(values), np.asarray(places), starts.astype(np.int32))
    return matrices.sparse(stored, (rows.size(), instances.numAttributes()))


def _as_sparse_rows(rows: Any) -> Any:
    """Dense rows may be among them, or those of a subclass, which stores its values otherwise."""
    kinds = rows.stream().map(function("Function", "java.lang.Object", "getClass")).distinct()
    if [*kinds.toArray()] == [java(_SPARSE_ROW).class_]:
        return rows
    filled_in = rows.stream().map(function("Function", _ROW, "toDoubleArray"))
    new = binder("Function", _SPARSE_ROW, "new", "double", "double[]")(1.0)
    return java("java.util.Arrays").asList(filled_in.map(new).toArray())


def _field(owner: Any, name: str) -> Any:
    field = owner.getDeclaredField(name)
    field.setAccessible(True)
    return field


def _to_attribute(attribute: Attribute) -> Any:
    new = java("weka.core.Attribute")
    if attribute.kind == "nominal":
        made = new(attribute.name, as_list(attribute.labels))
    elif attribute.kind == "string":
        made = string_attribute(attribute.name)
        for label in attribute.labels:
            made.addStringValue(label)
    elif attribute.kind == "date":
        made = new(attribute.name, attribute.date_format)
    else:
        made = new(attribute.name)
    if attribute.weight != 1:
        made.setWeight(attribute.weight)
    return made


def _attributes(instances: Any) -> tuple[Attribute, ...]:
    """Text data has very many, nearly all numeric, so those are read together."""
    owner, places = "weka.core.Attribute", java("java.util.stream.IntStream")
    at = binder("IntFunction", "weka.core.Instances", "attribute", "int")(instances)
    declared = places.range(0, instances.numAttributes()).mapToObj(at).toArray()
    listed = java("java.util.Arrays").asList(declared)
    names = listed.stream().map(function("Function", owner, "name")).toArray()
    kinds = (_KINDS[int(code)] for code in _doubles(listed, owner, "type"))
    facts = zip(map(str, names), kinds, _doubles(listed, owner, "weight").tolist(), strict=True)
    attributes = []
    for place, (name, kind, weight) in enumerate(facts):
        labels, dates = ((), ISO_DATES) if kind == "numeric" else _details(declared[place])
        attributes.append(Attribute(name, kind, labels, dates, weight))
    return tuple(attributes)


def _details(attribute: Any) -> tuple[tuple[str, ...], str]:
    """Its labels and its format of dates."""
    count = attribute.numValues() if attribute.isNominal() or attribute.isString() else 0
    labels = tuple(str(attribute.value(index)) for index in range(count))
    return labels, str(attribute.getDateFormat()) or ISO_DATES
