"""What an estimator is given: the data as it is where it can take that, and otherwise encoded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import get_tags

from weka_bridge.data import frames, matrices
from weka_bridge.data.dataset import Dataset, Given
from weka_bridge.data.preparing.given import take_columns, take_rows
from weka_bridge.tasks import LearnerError
from weka_metrics.arrays import Floats, Ints
from weka_plugins.formats.elements import listing, plural, quoted

_MOST_NATIVE_LABELS = 255


@dataclass(frozen=True)
class Feed:
    parts: Sequence[Any]
    """The rows of the training set, and then those of any supplied test set."""
    encoder: Any = None
    """To be fitted on each training set."""
    notes: Sequence[str] = ()

    def rows(self, wanted: Ints) -> Any:
        first = self.parts[0].shape[0]
        if len(wanted) and wanted[0] >= first:
            return take_rows(self.parts[1], wanted - first)
        return take_rows(self.parts[0], wanted)


class Feeder:
    """For one data set."""

    def __init__(self, data: Dataset) -> None:
        self.data, self._given = data, data.given or Given()

    def labels_for(self, estimator: Any) -> list[Any]:
        """The value by which it knows each class."""
        labels = list(self._given.labels or frames.label_values(self.data.target.labels))
        if type(last_step(estimator)).__module__.startswith("xgboost"):  # It takes only 0, 1, 2…
            rank = {label: n for n, label in enumerate(sorted(labels[i] for i in self._present))}
            return [rank.get(label) for label in labels]
        return labels

    def feed_for(self, estimator: Any) -> Feed:
        if _prepares_its_data(estimator):
            return self._untouched()
        if names := self._names("string"):
            raise LearnerError(
                f"It cannot take the text in {quoted(names)}. Leave that out, or turn it into "
                "numbers with a Pipeline or with the filter StringToWordVector."
            )
        imputed = self._has_gaps and not _takes(estimator, "allow_nan")
        is_plain_bag = frames.is_bag_of_numbers(self.data) and not self._has_gaps
        if is_plain_bag and _takes(estimator, "sparse"):  # Trees take gaps, but not in sparse data.
            return Feed([self.data.values])
        if self._as_numbers and not imputed:
            return Feed(self._as_numbers)
        if self._suits_native_categories(estimator) and not imputed:
            return Feed([self._frame], notes=["takes the nominal attributes as categories."])
        return self._encoded(imputed=imputed)

    def _untouched(self) -> Feed:
        if not self._given.parts:
            return Feed([self.data.values if frames.is_bag_of_numbers(self.data) else self._frame])
        table, notes = self._given.parts[0], []
        names = getattr(table, "columns", [f"x{n + 1}" for n in range(table.shape[1])])
        extra = sorted({*range(len(names))} - {*self._given.kept})
        # A row counter can give the class away. Without its column, the others would shift.
        counters = [place for place in extra if _is_numbers(table, place)]
        if counters:
            notes.append(
                f"gets zeros in {quoted([str(names[n]) for n in counters])}, which is left out."
            )
        if others := [str(names[place]) for place in extra if place not in counters]:
            notes.append(
                f"gets your data as it is, so also {quoted(others)}, which the others lack."
            )
        return Feed([_zeroed(part, counters) for part in self._given.parts], notes=notes)

    def _encoded(self, *, imputed: bool) -> Feed:
        nominal = np.array([each.kind == "nominal" for each in self.data.attributes])
        numbers = SimpleImputer(keep_empty_features=True) if imputed else "passthrough"
        labels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        steps = [("numbers", numbers, ~nominal), ("labels", labels, nominal)]
        how = []
        if nominal.any():
            how.append(f"{plural(int(nominal.sum()), 'nominal attribute')} one-hot encoded")
            if np.isnan(self._filled_in[:, nominal]).any():
                how.append("a missing label as a label of its own")
        if imputed:
            how.append("the mean in place of a missing number")
        if self._names("date"):
            how.append("dates as milliseconds since 1970")
        note = f"gets {listing(how)}, as fitted on each training set. Nothing is scaled."
        return Feed([self._filled_in], ColumnTransformer(steps), [note])

    def _suits_native_categories(self, estimator: Any) -> bool:
        takes_them = getattr(estimator, "categorical_features", None) == "from_dtype"
        few = all(len(each.labels) <= _MOST_NATIVE_LABELS for each in self.data.attributes)
        return takes_them is True and few and not self._names("date")

    def _names(self, kind: str) -> list[str]:
        return [each.name for each in self.data.attributes if each.kind == kind]

    @cached_property
    def _present(self) -> Ints:
        return np.unique(self.data.classes[self.data.classes >= 0])

    @cached_property
    def _frame(self) -> pd.DataFrame:
        return frames.attributes_of(self.data)

    @cached_property
    def _has_gaps(self) -> bool:
        numbers = np.array([each.kind != "nominal" for each in self.data.attributes])
        values = self.data.values
        if self.data.sparse:
            return bool(numbers[values.indices[np.isnan(values.data)]].any())
        return bool((np.isnan(values) & numbers).any())

    @cached_property
    def _filled_in(self) -> Floats:
        values = matrices.dense(self.data.values, "It takes no sparse data, and filled in this")
        return np.ascontiguousarray(values)  # The last bits of a sum may follow the layout.

    @cached_property
    def _as_numbers(self) -> list[Any]:
        """The user's own objects if they hold only numbers, else our frame if that does."""
        if frames.is_bag_of_numbers(self.data):
            return [self._filled_in]
        own = [take_columns(part, list(self._given.kept)) for part in self._given.parts]
        if own and all(map(_holds_only_numbers, own)):
            return own
        return [self._frame] if len(self._names("numeric")) == len(self.data.attributes) else []


def last_step(estimator: Any) -> Any:
    return last_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def parameters_of(estimator: Any) -> dict[str, Any]:
    """With those of the estimators inside it. A class of the user's own may declare none."""
    return dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}


def _prepares_its_data(estimator: Any) -> bool:
    return any(
        isinstance(each, Pipeline) for each in (estimator, *parameters_of(estimator).values())
    )


def _takes(estimator: Any, tag: str) -> bool:
    has_tags = hasattr(estimator, "__sklearn_tags__")
    return has_tags and bool(getattr(get_tags(estimator).input_tags, tag))


def _is_numbers(table: Any, place: int) -> bool:
    column = take_columns(table, [place])
    return (
        hasattr(column, "toarray")
        or pd.DataFrame(column).infer_objects().dtypes.iloc[0].kind in "iuf"
    )


def _zeroed(table: Any, places: list[int]) -> Any:
    if not places:
        return table
    copy = table.tolil() if hasattr(table, "tolil") else table.copy()
    getattr(copy, "iloc", copy)[:, places] = 0
    return copy.tocsr() if hasattr(copy, "tocsr") else copy


def _holds_only_numbers(table: Any) -> bool:
    types = table.dtypes if isinstance(table, pd.DataFrame) else [table.dtype]
    return all(isinstance(each, np.dtype) and each.kind in "biuf" for each in types)
