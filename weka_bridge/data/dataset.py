"""Data as Weka holds it: declared attributes and a matrix of doubles."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from weka_metrics.arrays import Floats, Ints
from weka_metrics.predictions import UNKNOWN

Kind = Literal["numeric", "nominal", "string", "date", "relational"]


@dataclass(frozen=True)
class Attribute:
    """A column's declaration."""

    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    """What the values of a nominal or string attribute index."""
    date_format: str = "yyyy-MM-dd'T'HH:mm:ss"
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Dataset:
    """A value is a number, a label's index, or a date in milliseconds; NaN if missing."""

    attributes: tuple[Attribute, ...]
    values: Floats
    weights: Floats
    class_index: int = -1
    relation: str = "data"
    sparse: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @property
    def target(self) -> Attribute:
        return self.attributes[self.class_index]

    @cached_property
    def classes(self) -> Ints:
        """Each row's class index, or UNKNOWN."""
        return np.nan_to_num(self.values[:, self.class_index], nan=UNKNOWN).astype(np.int32)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of all that a classifier can see."""
        header = (self.attributes, self.class_index, self.relation, self.sparse)
        checksum = hashlib.sha256(ascii(header).encode())
        for numbers in (self.values, self.weights):
            checksum.update(np.ascontiguousarray(numbers, "<f8").data)
        return checksum.hexdigest()
