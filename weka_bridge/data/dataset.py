"""Typed data. A value is a number, a label's index, or a date in milliseconds; NaN if missing."""

import hashlib
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from weka_bridge.data import matrices
from weka_bridge.data.matrices import Matrix
from weka_metrics.arrays import Floats, Ints, Outcomes
from weka_metrics.predictions import UNKNOWN

_VALUES_AT_ONCE = 100_000
ISO_DATES = "yyyy-MM-dd'T'HH:mm:ss"

Kind = Literal["numeric", "nominal", "string", "date", "relational"]


@dataclass(frozen=True, slots=True)
class Attribute:
    """A column's declaration."""

    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    """What the values of a nominal or string attribute index."""
    date_format: str = ISO_DATES
    weight: float = 1.0

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Several times as quick as a dataclass's own way, which matters for text data."""
        return Attribute, (self.name, self.kind, self.labels, self.date_format, self.weight)


@dataclass(frozen=True, eq=False)
class Relation:
    """Data as Weka holds it, where the class is one of the columns, or is not chosen yet."""

    attributes: tuple[Attribute, ...]
    values: Matrix
    weights: Floats
    class_index: int = -1
    name: str = "data"


@dataclass(frozen=True, eq=False)
class Given:
    """A data set's rows in the objects that the user passed."""

    parts: tuple[Any, ...] = ()
    """The training set's attributes, then any test set's: DataFrames, arrays or sparse matrices."""
    kept: tuple[int, ...] = ()
    """Which of their columns the data set has."""
    labels: tuple[Any, ...] = ()
    """The user's value for each class."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """What a learner learns from: attributes, and apart from them the target."""

    attributes: tuple[Attribute, ...]
    values: Matrix
    """Rows by attributes."""
    target: Attribute
    target_values: Floats
    target_position: int
    """Among the attributes. Weka's options count columns, so the target goes back there."""
    weights: Floats
    name: str = "data"
    given: Given | None = None

    @classmethod
    def of(cls, relation: Relation) -> Self:
        place, attributes = relation.class_index, list(relation.attributes)
        target, values = attributes.pop(place), relation.values
        return cls(
            tuple(attributes),
            matrices.side_by_side([values[:, :place], values[:, place + 1 :]]),
            target,
            matrices.dense(values[:, [place]], "The class")[:, 0],
            place,
            relation.weights,
            relation.name,
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self).copy()  # While it is pickled, another thread may cache a property.

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def sparse(self) -> bool:
        return matrices.is_sparse(self.values)

    @cached_property
    def classes(self) -> Ints:
        """Each row's class index, or UNKNOWN."""
        return np.nan_to_num(self.target_values, nan=UNKNOWN).astype(np.int32)

    @property
    def numeric(self) -> bool:
        """Whether the target is a number."""
        return self.target.kind == "numeric"

    @property
    def outcomes(self) -> Outcomes:
        return self.target_values if self.numeric else self.classes

    def select(self, rows: Ints | slice) -> Self:
        return replace(
            self,
            values=self.values[rows],
            target_values=self.target_values[rows],
            weights=self.weights[rows],
        )

    def joined(self, more: Dataset) -> Self:
        """With more rows, whose string attributes may have further values."""
        return replace(
            self,
            attributes=more.attributes,
            values=matrices.one_above_another(self.values, more.values),
            target_values=np.concatenate([self.target_values, more.target_values]),
            weights=np.concatenate([self.weights, more.weights]),
        )

    def relation(self) -> Relation:
        place = self.target_position
        attributes = (*self.attributes[:place], self.target, *self.attributes[place:])
        parts = [self.values[:, :place], self.target_values[:, None], self.values[:, place:]]
        return Relation(attributes, matrices.side_by_side(parts), self.weights, place, self.name)

    def in_parts(self) -> Iterator[Relation]:
        """The relation, a few rows at a time, so that the data is never in memory twice."""
        step = max(_VALUES_AT_ONCE // (self.values.size // max(len(self), 1) + 1), 1)
        for start in range(0, len(self), step):
            yield self.select(slice(start, start + step)).relation()

    def header(self) -> Relation:
        return self.select(slice(0)).relation()

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of all that a learner can see."""
        header = (self.header().attributes, self.target_position, self.name, self.sparse)
        checksum = hashlib.sha256(ascii(header).encode())
        for part in self.in_parts():
            checksum.update(matrices.as_numbers(part.values).astype("<f8", copy=False).data)
        checksum.update(np.ascontiguousarray(self.weights, "<f8").data)
        if self.given:
            checksum.update(pickle.dumps(self.given, protocol=5))
        return checksum.hexdigest()
