"""From the X and y of scikit-learn's interface to data sets."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from weka_bridge import limits
from weka_bridge.data import frames
from weka_bridge.data.dataset import Relation
from weka_bridge.data.preparing.prepare import Prepared, prepare
from weka_bridge.data.raw import RawData
from weka_bridge.data.reading.objects import read_arrays, read_frame, read_sparse
from weka_bridge.options import Preparation
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError

_TYPE_MARK = "labels of type "
_TYPES: dict[str, Callable[[str], object]] = {
    f"{_TYPE_MARK}string": str,
    f"{_TYPE_MARK}floating": float,
    f"{_TYPE_MARK}boolean": "True".__eq__,
}


def as_table(x: Any) -> Any:
    """A DataFrame or a sparse matrix. An array holds numbers, unless some of it is text."""
    if isinstance(x, pd.DataFrame):
        return x
    if not hasattr(x, "toarray"):
        x = check_array(x, dtype=None, ensure_all_finite=False)
        if x.dtype.kind in "OU" and any(isinstance(cell, str) for cell in x.flat):
            return _named(pd.DataFrame(x).apply(_numbers_if_all))
    x = check_array(x, accept_sparse="csr", dtype=np.float64, ensure_all_finite="allow-nan")
    return x if hasattr(x, "toarray") else _named(pd.DataFrame(x))


def _numbers_if_all(column: pd.Series) -> pd.Series:
    try:
        return column.astype(np.float64)
    except TypeError, ValueError:
        return column


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis([f"x{n}" for n in range(1, frame.shape[1] + 1)], axis=1)


def as_classes(y: Any) -> pd.Series:
    """Categories keep their order, since in Weka that breaks ties. Other labels are sorted."""
    name = getattr(y, "name", None)
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        classes = pd.Categorical(y)
    else:
        values = column_or_1d(y, warn=True)
        if not pd.isna(values).any():
            check_array(values, ensure_2d=False, dtype=None, input_name="y")
            check_classification_targets(values)
        classes = pd.Categorical(values)
    if classes.isna().any():
        raise InputError("y contains NaN. Drop the rows that have no class.")
    if len(classes.unique()) < 2:
        raise InputError("y has only one class, so there is nothing to classify.")
    return pd.Series(classes, name=name if isinstance(name, str) else "class")


def as_numbers(y: Any) -> pd.Series:
    values = check_array(
        column_or_1d(y, warn=True), ensure_2d=False, dtype=np.float64, input_name="y"
    )
    name = getattr(y, "name", None)
    return pd.Series(values, name=name if isinstance(name, str) else "class")


def relation_name(classes: pd.Series) -> str:
    """Weka knows labels only as text, so a model's header tells their type by its name."""
    if classes.dtype.kind == "f":
        return "data"
    return f"{_TYPE_MARK}{classes.cat.categories.inferred_type}"


def labels_of(header: Relation) -> Any:
    """A saved model's classes, typed as they were in training, or else as `load_data` has them."""
    labels = header.attributes[header.class_index].labels
    if typed := _TYPES.get(header.name):
        return np.array([typed(label) for label in labels])
    return np.array(frames.label_values(labels))


def as_weights(sample_weight: Any, rows: int) -> Floats:
    weights = np.asarray(1.0 if sample_weight is None else sample_weight, np.float64)
    if weights.shape not in ((), (rows,)):
        raise InputError(f"sample_weight has shape {weights.shape}, but there are {rows} rows.")
    weights = np.broadcast_to(weights, rows).copy()
    limits.check_weights(weights, lambda row: f"sample_weight[{row}]")
    if not weights.any():
        raise InputError("sample_weight must hold at least one weight that is not zero.")
    return weights


def new_rows(x: Any, names: list[str] | None) -> RawData:
    """With these names for its columns, unless it has its own."""
    if not isinstance(x, pd.DataFrame):
        return read_sparse(x, names or [], "X")
    return read_frame((x if names is None else x.set_axis(names, axis=1)).infer_objects(), "X")


def prepared(x: Any, y: pd.Series) -> Prepared:
    """Every column is learned from, and its dtype says what it is. Nothing is guessed."""
    check_consistent_length(x, y)
    if not isinstance(x, pd.DataFrame):
        options = Preparation(keep=("first-last",), regression=y.dtype.kind == "f")
        return prepare(read_arrays(x, y), options)
    raw = read_frame(pd.concat([x.infer_objects().reset_index(drop=True), y], axis=1), "X")
    places = [f"{n}-{n}" for n in range(1, len(raw.columns) + 1)]
    text = [place for place, each in zip(places, raw.columns, strict=True) if not each.attribute]
    options = Preparation(
        target=places[-1], keep=("first-last",), nominal=tuple(text), regression=y.dtype.kind == "f"
    )
    return prepare(raw, options)
