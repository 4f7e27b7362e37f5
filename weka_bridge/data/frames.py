"""A data set as pandas holds it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from weka_bridge.data import matrices
from weka_bridge.data.dataset import Attribute, Dataset
from weka_metrics.arrays import Floats

_MOST_PIECES = 50
"""Without a copy each column is a piece, and pandas is slow on a frame of very many."""


def attributes_of(data: Dataset) -> pd.DataFrame:
    """Numbers as floats, labels as categories in their order, and dates and text as such."""
    columns = zip(
        data.attributes,
        matrices.dense(data.values, "As a DataFrame, the sparse data").T,
        strict=True,
    )
    named = {attribute.name: _column(attribute, cells) for attribute, cells in columns}
    return pd.DataFrame(named, copy=len(named) > _MOST_PIECES)


def is_bag_of_numbers(data: Dataset) -> bool:
    """Whether its sparse matrix stands for it, as it does for word counts."""
    return data.sparse and all(each.kind == "numeric" for each in data.attributes)


def target_of(data: Dataset) -> pd.Series:
    if data.numeric:
        return pd.Series(data.target_values, name=data.target.name)
    labels: list[Any] = label_values(data.target.labels)
    classes = pd.Categorical.from_codes(data.classes, pd.Index(labels))
    return pd.Series(classes, name=data.target.name)


def label_values(labels: Sequence[str]) -> list[int] | list[str]:
    """Whole numbers if all the labels are, and otherwise the text."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in labels):
        return [int(label) for label in labels]
    return list(labels)


def _column(attribute: Attribute, cells: Floats) -> Any:
    if attribute.kind == "numeric":
        return cells
    if attribute.kind == "date":
        return pd.to_datetime(cells, unit="ms")
    codes = np.nan_to_num(cells, nan=-1).astype(int)
    labels = pd.Categorical.from_codes(codes, pd.Index(attribute.labels))
    return labels if attribute.kind == "nominal" else labels.astype(object)
