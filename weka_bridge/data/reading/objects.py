"""Data that is already in Python: DataFrames, arrays, and python-weka-wrapper3's objects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from weka_bridge import limits
from weka_bridge.data import matrices
from weka_bridge.data.dataset import Attribute
from weka_bridge.data.raw import Column, RawData, SparseColumns, column_names, spelled
from weka_bridge.data.texts import PADDING, TEXT
from weka_bridge.data.workspace import Workspace
from weka_metrics.errors import InputError


def read_object(given: Any, workspace: Workspace) -> RawData:
    """The table in a DataFrame, an `(X, y)` pair or the wrapper's `Instances`."""
    if isinstance(given, pd.DataFrame):
        return replace(read_frame(given, "the DataFrame"), objects=(given,))
    if isinstance(given, tuple) and len(given) == 2:
        return replace(read_arrays(*given), objects=given)
    if hasattr(given, "jobject") and hasattr(given, "num_instances"):
        data = workspace.relation_of(given.jobject)
        return replace(RawData.of("the Instances", data), name=data.name)
    raise InputError(
        f"Cannot read data from {type(given).__name__}. Give a path, a name from the catalogue, "
        "a DataFrame, an (X, y) tuple, or a list of these."
    )


def read_frame(frame: pd.DataFrame, where: str) -> RawData:
    """Columns keep the types that pandas gave them; text is typed as it is in a file."""
    limits.check(where, frame.size, limits.CELLS, "cells")
    if frame.empty:
        raise InputError(f"{where} is empty.")
    names = column_names(map(str, frame.columns))
    return RawData(where, [_column(name, frame.iloc[:, i]) for i, name in enumerate(names)])


def read_sparse(x: Any, names: list[str], where: str, more: Sequence[Column] = ()) -> RawData:
    """A sparse matrix of scipy's."""
    limits.check(where, x.nnz, limits.CELLS, "values")
    attributes, matrix = tuple(Attribute(name, "numeric") for name in names), matrices.sparse(x)
    return RawData(where, SparseColumns(attributes, matrix.tocsc(), more))


def read_arrays(x: Any, y: Any) -> RawData:
    try:
        shape, answers = np.shape(x), np.shape(y)
    except ValueError:
        raise InputError("The rows of X or y differ in length.") from None
    if len(shape) != 2 or answers not in (shape[:1], (*shape[:1], 1)):
        raise InputError(
            f"X must be rows by columns and y one label a row, not {shape}, {answers}."
        )
    labels = pd.DataFrame(y).rename(columns={0: "class"})
    if hasattr(x, "tocsc"):
        limits.check("X", shape[1], limits.SPARSE_COLUMNS, "columns")
        [target] = read_frame(labels, "(X, y)").columns
        names = column_names([*(f"x{n}" for n in range(1, shape[1] + 1)), target.name])
        raw = read_sparse(x, names[:-1], "(X, y)", [replace(target, name=names[-1])])
        return replace(raw, defaults={"target": names[-1]})
    frame = pd.DataFrame(x)
    if not isinstance(x, pd.DataFrame):
        frame.columns = pd.Index([f"x{n}" for n in range(1, shape[1] + 1)])
    elif isinstance(y, pd.Series | pd.DataFrame):
        if not x.index.equals(y.index) and x.index.isin(y.index).all():
            raise InputError("X and y have their rows in different orders. Pass y.loc[X.index].")
        if (name := labels.columns[0]) in x and x[name].equals(labels[name]):
            raise InputError(f"X still holds the class column '{name}'. Drop it from X.")
    sides = [side.reset_index(drop=True) for side in (frame, labels)]
    raw = read_frame(pd.concat(sides, axis=1), "(X, y)")
    return replace(raw, defaults={"target": raw.names[-1]})


def _column(name: str, series: pd.Series) -> Column:
    kind = series.dtype.kind
    if isinstance(series.dtype, pd.CategoricalDtype):
        labels: list[str | None] = [spelled(label) for label in series.cat.categories]
        return Column(name, np.zeros(0)).relabelled(series.cat.codes.to_numpy(), [*labels, None])
    if kind == "M":
        moments = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
        milliseconds = (moments / pd.Timedelta(milliseconds=1)).to_numpy(float, na_value=np.nan)
        return Column(name, milliseconds, Attribute(name, "date"))
    if kind == "m":
        series, kind = series.dt.total_seconds(), "f"
    if kind in "iuf":
        # Whole numbers stay as they are: as labels, they may not fit a double.
        exact = kind != "f" and not series.hasnans
        numbers = series.to_numpy() if exact else series.to_numpy(np.float64, na_value=np.nan)
        return Column(name, numbers, Attribute(name, "numeric"))
    cells = series.astype(object).where(series.notna(), None).tolist()
    if any(isinstance(cell, list | dict | set | np.ndarray | complex) for cell in cells[:100]):
        return Column(name, np.zeros(len(cells)), Attribute(name, "relational"))
    return Column(name, np.array([spelled(cell).strip(PADDING) for cell in cells], TEXT))
