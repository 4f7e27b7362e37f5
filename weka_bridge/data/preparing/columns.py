"""What each column is: numbers, labels or dates."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

import numpy as np

from weka_bridge.data.dataset import Attribute, Kind
from weka_bridge.data.dates import looks_like_date, read_dates
from weka_bridge.data.numbers import (
    ALWAYS_MISSING,
    ledger_amount,
    means_no_number,
    number,
    read_numbers,
)
from weka_bridge.data.raw import Column, RawData, tidy
from weka_bridge.data.texts import TEXT
from weka_bridge.options import Preparation
from weka_metrics.arrays import Bools, Floats
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import plural, quoted

_ZERO_PADDED = re.compile(r"0\d+")


@dataclass(frozen=True)
class Typer:
    """Gives the columns of one table their attributes."""

    raw: RawData
    preparation: Preparation
    decimal: str
    notes: list[str] = field(default_factory=list)
    date_formats: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """As in `Schema`. It gains each column that is read as dates."""

    def typed(self, column: Column, kind: Kind | None = None) -> Column:
        """The column as this kind, or as the kind that its cells show."""
        declared = column.attribute.kind if column.attribute else None
        if declared == "relational":
            raise InputError(f"{self.raw.where}: relational data is not supported.")
        kind = kind or declared
        if kind is None:
            return self._inferred(column)
        if kind in ("nominal", "string"):
            return self.labels(column, kind)
        if declared in ("numeric", "date"):
            return self._numbers(column, np.asarray(column.cells, np.float64), kind)
        if declared:
            codes, texts = column.factorized()
            column = Column(column.name, np.array(texts, TEXT)[codes])
        if kind == "date":
            return self._dates(column)
        if self._holds_dates(column):
            return self._numbers(column, self._dates(column).cells)
        values, other = self._read(column)
        self._refuse_ledger_negatives(column, values, other)
        if other.any():
            row = int(other.argmax())
            stray = f"{self.raw.place(row, column.name)}: '{column.cells[row][:40]}' is no number"
            if np.isnan(values).all():
                raise InputError(f"{stray}, nor is any other cell of the column.")
            emptied = plural(int(other.sum()), "such cell")
            self.notes.append(f"{stray}. Read {emptied} as missing.")
        return self._numbers(column, values)

    def like(self, column: Column, model: Attribute, *, lenient: bool) -> Column:
        """The column as a training set declares it. Unless lenient, stray text is refused."""
        if model.kind == "numeric" and column.attribute is None and not lenient:
            values, other = self._read(column)
            self._refuse_strays(column, other)
            return self._numbers(column, values)
        return self.typed(column, model.kind)

    def labels(self, column: Column, kind: Kind = "nominal") -> Column:
        """Nominal values, in order of first appearance unless an order is declared."""
        codes, texts = column.factorized()
        declared = column.attribute is not None and column.attribute.kind in ("nominal", "string")
        labels: list[str | None]
        if declared:
            labels = [*texts[:-1], None]
        else:
            labels = [None if text in ALWAYS_MISSING else tidy(text) for text in texts]
        labels = [None if label in self.preparation.missing else label for label in labels]
        if self.preparation.fold_case:
            labels = [label and unicodedata.normalize("NFKC", label).lower() for label in labels]
        return column.relabelled(codes, labels, kind)

    def classes(self, column: Column, values: Floats) -> Column:
        """Whole numbers as labels, as typed. 1 and 1.0 are one class, but 01 is another."""
        codes, texts = column.factorized()
        value_of = np.empty(len(texts))
        value_of[codes] = values
        spelling: dict[object, str] = {}
        labels = [
            None if np.isnan(value) else spelling.setdefault(identity(text, self.decimal), text)
            for text, value in zip(texts, value_of.tolist(), strict=True)
        ]
        return column.relabelled(codes, labels)

    def _inferred(self, column: Column) -> Column:
        values, other = self._read(column)
        known = ~np.isnan(values)
        if not other.any() and known.any():
            if _has_padded_twins(column, values):
                return self.classes(column, values)
            return self._numbers(column, values)
        self._refuse_ledger_negatives(column, values, other)
        numbers, strays = np.count_nonzero(known), np.count_nonzero(other)
        # Labels such as 2, 4, more are few, whole, and each about as common as the next.
        continuous = len(np.unique(values[known])) > 10 and numbers > strays
        if continuous or numbers >= 9 * strays > 0:
            codes, counts = np.unique(column.cells[other], return_counts=True)
            whole = np.isfinite(values) & (values == np.floor(values))
            if continuous or not whole[known].all() or counts.min() < 2:
                self._refuse_strays(column, other)
            code = str(codes[0])
            self.notes.append(
                f"'{column.name}' is read as labels, since {quoted(codes.tolist())} recurs among "
                f"its numbers. If that marks a missing value, use {as_typed(missing=code)}"
            )
            return self._codes(column, values, other)
        if self._holds_dates(column):
            return self._dates(column)
        labelled = self._without_full_stops(self.labels(column))
        self.refuse_slips(labelled, rarer_by=4)
        return labelled

    def _codes(self, column: Column, values: Floats, other: Bools) -> Column:
        """Labels among which, as among numbers, NA is missing."""
        cells = np.where(np.isnan(values) & ~other, "", column.cells)
        return self.labels(replace(column, cells=cells))

    def _without_full_stops(self, column: Column) -> Column:
        """C4.5's files end each row with a full stop, which some copies keep in part."""
        codes, (*labels, _) = column.factorized()
        plain = {*labels}
        if not (stopped := [x for x in labels if x.endswith(".") and x[:-1] in plain]):
            return column
        self.notes.append(f"read {quoted(stopped)} in '{column.name}' without the full stop.")
        renamed = dict(zip(stopped, (label[:-1] for label in stopped), strict=True))
        return column.relabelled(codes, [*(renamed.get(label, label) for label in labels), None])

    def _holds_dates(self, column: Column) -> bool:
        cells = column.cells[column.cells != ""][:500].tolist()
        given = [text for text in cells if not means_no_number(text)]
        return bool(given) and sum(map(looks_like_date, given)) >= 0.9 * len(given)

    def _read(self, column: Column) -> tuple[Floats, Bools]:
        return read_numbers(column, self.decimal, self.preparation.missing)

    def _numbers(self, column: Column, values: Floats, kind: Kind = "numeric") -> Column:
        if np.isinf(values).any():
            raise InputError(
                f"{self.raw.place(int(np.isinf(values).argmax()), column.name)}: the value is "
                "infinite, which spoils Weka's distances and means. Mend or empty the cell."
            )
        if column.attribute and self.preparation.missing:
            markers = [number(marker) for marker in self.preparation.missing]
            values = np.where(np.isin(values, np.array(markers, float)), np.nan, values)
        declared = column.attribute or Attribute(column.name, kind)
        return Column(column.name, values, replace(declared, kind=kind, labels=()))

    def _dates(self, column: Column) -> Column:
        codes, texts = column.factorized()
        absent = self.preparation.missing
        given = [text for text in texts if not means_no_number(text) and text not in absent]
        where = f"{self.raw.where}, column '{column.name}'"
        usual = self.date_formats.get(column.name, ())
        moments, formats = read_dates(given, where, self.preparation.date_format, usual)
        self.date_formats[column.name] = formats
        dates = dict(zip(given, moments, strict=True))
        values = np.array([dates.get(text, np.nan) for text in texts])[codes]
        return Column(column.name, values, Attribute(column.name, "date"))

    def _refuse_ledger_negatives(self, column: Column, values: Floats, other: Bools) -> None:
        """Such a column would pass for labels or, as numbers, lose all its negative ones."""
        rows = np.flatnonzero(other)
        texts = {*column.cells[rows[:: 1 + len(rows) // 500]].tolist()}
        amounts = {text: amount for text in texts if (amount := ledger_amount(text)) is not None}
        if 2 * len(amounts) <= len(texts):
            return
        plain = len(np.unique(values[~np.isnan(values)]))
        if any(amount % 1 for amount in amounts.values()):
            is_ledger = len(amounts) + plain > 10
        else:  # Alone, whole ones are codes; a few of them are grades or footnotes.
            is_ledger = len(amounts) > 10 and plain > 0
        if is_ledger:
            row = next(row for row in rows.tolist() if column.cells[row] in amounts)
            raise InputError(
                f"{self.raw.place(row, column.name)}: '{column.cells[row]}' may be a negative "
                "number. Write such numbers with a minus sign in front, or keep them as labels "
                f"with {as_typed(nominal=column.name)}"
            )

    def _refuse_strays(self, column: Column, other: Bools) -> None:
        if other.any():
            row = int(other.argmax())
            text, lines = str(column.cells[row]), self.raw.lines
            ways = [] if lines is None else [as_typed(skip_lines=int(lines[row]))]
            ways.append(as_typed(missing=text[:200]))
            ways += [as_typed(numeric=column.name), as_typed(nominal=column.name)]
            raise InputError(
                f"{self.raw.place(row, column.name)}: '{text[:40]}' stands among numbers. "
                f"Mend it, or use {' or '.join(ways)}"
            )

    def refuse_slips(self, column: Column, *, rarer_by: float) -> None:
        """A rare label that is a common one but for case, width or a full stop is a typing slip."""
        assert column.attribute is not None
        labels, known = column.attribute.labels, column.cells[~np.isnan(column.cells)]
        counts, commonest = np.bincount(known.astype(int)), dict[str, int]()
        for index in np.argsort(-counts, kind="stable").tolist():
            plain = without_slips(labels[index])
            usual = commonest.setdefault(plain, index)
            if len(plain) > 1 and index != usual and rarer_by * counts[index] < counts[usual]:
                raise InputError(
                    f"{self.raw.place(int(np.argmax(column.cells == index)), column.name)}: "
                    f"'{labels[index]}' looks like a slip for '{labels[usual]}'. Mend it, merge "
                    f"letter cases with {as_typed(fold_case=True)} or keep both with "
                    f"{as_typed(nominal=column.name)}"
                )


def identity(label: str, decimal: str = ".") -> object:
    """What two spellings of one label have in common."""
    if label.isdecimal():
        return label if _ZERO_PADDED.fullmatch(label) else int(label)
    value = number(label, decimal) if re.fullmatch(r"[-+\d.,eE]+", label) else None
    return tidy(label) if value is None else value


def without_slips(label: str) -> str:
    """A label apart from its letter case, its letters' width and a final full stop."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def _has_padded_twins(column: Column, values: Floats) -> bool:
    """Whether codes such as 01 and 1 both occur, which as numbers would merge."""
    if any((each > np.floor(each)).any() for each in (values[:100], values)):
        return False
    codes, texts = column.factorized()
    padded = np.array([text.startswith("0") for text in texts])[codes] & (values > 0)
    known = ~np.isnan(values)
    return bool(padded.any()) and len(np.unique(codes[known])) > len(np.unique(values[known]))
