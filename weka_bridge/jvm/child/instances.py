"""Between `Dataset` and Weka's `Instances`, at full precision and in bulk."""

from typing import Any

import numpy as np
from jpype import JDouble, JInt

from weka_bridge import limits
from weka_bridge.data import matrices
from weka_bridge.data.dataset import ISO_DATES, Attribute, Dataset, Kind, Relation
from weka_bridge.data.matrices import Matrix
from weka_bridge.jvm.child.functions import function
from weka_bridge.jvm.child.versions import (
    as_list,
    dense_row,
    is_a,
    java,
    rows_of,
    string_attribute,
)
from weka_metrics.arrays import Floats

_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")  # Weka's codes


def to_instances(data: Dataset) -> Any:
    header = data.header()
    declared = as_list([_to_attribute(each) for each in header.attributes])
    instances = java("weka.core.Instances")(header.name, declared, len(data))
    instances.setClassIndex(header.class_index)
    add, doubles = instances.add, JDouble[:]
    for part in data.in_parts():
        if data.sparse:
            new, width = java("weka.core.SparseInstance"), len(header.attributes)
            rows = (
                (doubles(values), JInt[:](places), width)
                for places, values in matrices.stored_by_row(part.values)
            )
            for weight, row in zip(part.weights.tolist(), rows, strict=True):
                add(new(weight, *row))
        else:
            new = dense_row()
            for weight, values in zip(part.weights.tolist(), part.values, strict=True):
                add(new(weight, doubles(values)))
    return instances


def to_relation(instances: Any) -> Relation:
    n, width = instances.numInstances(), instances.numAttributes()
    is_sparse = n > 0 and is_a(instances.instance(0), "weka.core.SparseInstance")
    values = _sparse_values(instances) if is_sparse else _dense_values(instances)
    weights = (
        rows_of(instances)
        .stream()
        .mapToDouble(function("ToDoubleFunction", "weka.core.Instance", "weight"))
        .toArray()
    )
    return Relation(
        tuple(_from_attribute(instances.attribute(column)) for column in range(width)),
        values,
        np.array(weights, np.float64),
        int(instances.classIndex()),
        str(instances.relationName()),
    )


def _dense_values(instances: Any) -> Floats:
    n, width = instances.numInstances(), instances.numAttributes()
    limits.check("It", n * width, limits.CELLS, "cells")
    values = np.empty((n, width))
    for column in range(width if n else 0):
        values[:, column] = np.asarray(instances.attributeToDoubleArray(column))
    return values


def _sparse_values(instances: Any) -> Matrix:
    sparse, places, values = java("weka.core.SparseInstance"), [], []
    fields = [
        _field(sparse.class_, "m_Indices"),
        _field(sparse.class_.getSuperclass(), "m_AttValues"),
    ]
    for row in rows_of(instances):
        if type(row) is not sparse:
            row = sparse(1.0, row.toDoubleArray())
        places.append(np.array(fields[0].get(row), np.int32))
        values.append(np.array(fields[1].get(row), np.float64))
    starts = np.cumsum([0, *map(len, places)])
    limits.check("It", int(starts[-1]), limits.CELLS, "values")
    stored = (np.concatenate(values), np.concatenate(places), starts.astype(np.int32))
    return matrices.sparse(stored, (len(places), instances.numAttributes()))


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
    made.setWeight(attribute.weight)
    return made


def _from_attribute(attribute: Any) -> Attribute:
    kind = _KINDS[attribute.type()]
    count = attribute.numValues() if kind in ("nominal", "string") else 0
    return Attribute(
        str(attribute.name()),
        kind,
        tuple(str(attribute.value(index)) for index in range(count)),
        str(attribute.getDateFormat()) or ISO_DATES,
        float(attribute.weight()),
    )
