"""Data as a reader found it, before anything is decided about it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from weka_bridge.data.dataset import Attribute, Relation
from weka_bridge.data.matrices import is_sparse
from weka_bridge.data.texts import PADDING, distinct
from weka_metrics.arrays import Floats, Ints
from weka_metrics.errors import InputError, choose

LAYOUT_OPTIONS = ("header", "skip_lines", "separator", "encoding", "sheet")


@dataclass(frozen=True, eq=False)
class Column:
    """Text whose type is still open, or numbers under a declared attribute."""

    name: str
    cells: NDArray[Any]
    attribute: Attribute | None = None

    def factorized(self) -> tuple[Ints, list[str]]:
        """Each cell's index among the distinct texts, in order of first appearance or as declared.

        A missing value is the empty text.
        """
        if self.attribute and self.attribute.kind in ("nominal", "string"):
            labels = self.attribute.labels
            return np.nan_to_num(self.cells, nan=len(labels)).astype(np.intp), [*labels, ""]
        cells = (
            np.where(np.isnan(self.cells), np.array(None), self.cells)
            if self.attribute
            else self.cells
        )
        codes, values = distinct(cells)
        return codes, [*map(spelled, values)]

    def relabelled(self, codes: Ints, labels: Sequence[str | None], kind: Any = "nominal") -> Self:
        """A column of these labels. Equal ones merge, and None is missing."""
        merged = tuple(dict.fromkeys(label for label in labels if label is not None))
        declared = self.attribute or Attribute(self.name, kind)
        attribute = replace(declared, kind=kind, labels=merged)
        return replace(self, cells=positions(labels, merged)[codes], attribute=attribute)


@dataclass(frozen=True, eq=False)
class SparseColumns(Sequence[Column]):
    """Those of a sparse table. A column is filled in with its zeros only when it is asked for."""

    attributes: Sequence[Attribute]
    matrix: Any
    """In scipy's form for columns."""
    more: Sequence[Column] = ()
    """They follow the sparse ones."""

    def __len__(self) -> int:
        return len(self.attributes) + len(self.more)

    def __getitem__(self, place: Any) -> Any:
        place = range(len(self))[place]
        if isinstance(place, range):
            return [self[each] for each in place]
        if place >= len(self.attributes):
            return self.more[place - len(self.attributes)]
        cells = np.zeros(self.matrix.shape[0])
        stored = slice(*self.matrix.indptr[place : place + 2])
        cells[self.matrix.indices[stored]] = self.matrix.data[stored]
        return Column(self.attributes[place].name, cells, self.attributes[place])


@dataclass(frozen=True, eq=False)
class RawData:
    """Named columns of equal length."""

    where: str
    """How messages refer to the source."""
    columns: Sequence[Column]
    name: str = "data"
    lines: Ints | None = None
    """Each row's line in the file."""
    has_names: bool = True
    declared: Relation | None = None
    """The ARFF data that the columns came from, which is taken as declared."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The preparation that the source itself recommends."""
    notes: Sequence[str] = ()
    layout_options: tuple[str, ...] = ()
    """Those of LAYOUT_OPTIONS that its format has a use for."""
    names_no_class: bool = False
    """Its catalogue could name the class and does not, so the last column is a poor guess."""
    omits_zeros: bool = False
    """A column that it does not mention holds zeros."""
    objects: tuple[Any, ...] = ()
    """The DataFrame, or the X and y, that its columns came from."""

    @classmethod
    def of(cls, where: str, data: Relation) -> Self:
        columns: Sequence[Column]
        if is_sparse(data.values):
            columns = SparseColumns(data.attributes, data.values.tocsc())
            data = replace(data, values=data.values[:0])  # Or it would be in memory twice.
        else:
            columns = [Column(a.name, data.values[:, i], a) for i, a in enumerate(data.attributes)]
        defaults = {}
        if data.class_index >= 0:
            defaults["target"] = data.attributes[data.class_index].name
        return cls(where, columns, declared=data, defaults=defaults)

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @cached_property
    def names(self) -> list[str]:
        if isinstance(self.columns, SparseColumns):
            return [each.name for each in self.columns.attributes] + [
                each.name for each in self.columns.more
            ]
        return [column.name for column in self.columns]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def place(self, row: int, column: str) -> str:
        """Where a cell is, for a message."""
        spot = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.where}, {spot}, column '{column}'"

    def select(self, wanted: Iterable[str | int]) -> list[str]:
        """The columns meant by names, 1-based indices, ranges, `first`, `last` or lists."""
        return [name for each in wanted for part in self.parts(each) for name in part]

    def parts(self, wanted: str | int) -> list[list[str]]:
        """The columns of each name or range in a list."""
        text = str(wanted)
        is_name = text.casefold() in map(str.casefold, self.names)
        return [self._select(part) for part in ([text] if is_name else text.split(","))]

    def one(self, wanted: str | int) -> str:
        """The single column that is meant."""
        found = self.select([wanted])
        if len(found) != 1:
            raise InputError(f"{self.where}: '{wanted}' must be one column, not {len(found)}.")
        return found[0]

    def _select(self, wanted: str) -> list[str]:
        names = self.names
        span = re.fullmatch(r"\s*(\d+|first|last)(?:-(\d+|first|last))?\s*", wanted)
        if span and wanted.casefold() not in map(str.casefold, names):
            ends = {"first": 1, "last": len(names)}
            low, high = (ends.get(end) or int(end) for end in (span[1], span[2] or span[1]))
            if not 1 <= low <= high <= len(names):
                raise InputError(
                    f"{self.where} has no column {wanted}: they count from 1 to {len(names)}."
                )
            return names[low - 1 : high]
        return [choose(wanted, names, f"column in {self.where} named")]


def spelled(value: object) -> str:
    """A value as text: a whole number without its `.0`, and None as nothing."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return "" if value is None else str(value)


def positions(labels: Iterable[str | None], among: Sequence[str]) -> Floats:
    """Each label's index among others, or NaN."""
    index: dict[str | None, float] = {label: place for place, label in enumerate(among)}
    return np.array([index.get(label, np.nan) for label in labels], np.float64)


def unique_names(names: Iterable[str]) -> list[str]:
    """Repeats get a number: a, a (2), a (3)."""
    given = list(names)
    reserved, taken = set(given), dict[str, None]()
    for name in given:
        unique, copy = name, 1
        while unique in taken or (copy > 1 and unique in reserved):
            copy += 1
            unique = f"{name} ({copy})"
        taken[unique] = None
    return list(taken)


def column_names(names: Iterable[str]) -> list[str]:
    """A usable name for each column: trimmed, never blank, never repeated."""
    return unique_names(tidy(name) or f"column {n}" for n, name in enumerate(names, 1))


def tidy(text: str) -> str:
    """One spelling for text that looks the same: no padding, plain spaces, composed accents."""
    return unicodedata.normalize("NFC", text.strip(PADDING).replace("\u00a0", " "))
