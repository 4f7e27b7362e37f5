"""`load_data`: a data set for use in Python."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from weka_bridge.api.arguments import OneDataset
from weka_bridge.data import frames
from weka_bridge.data.sources import locating
from weka_bridge.engine.plan import announce_reading
from weka_bridge.jvm.session import Session
from weka_bridge.keywords import keywords_of
from weka_bridge.options import Preparation
from weka_bridge.resampling.inputs import Input, read_unsplit
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError


@dataclass
class _Arguments(Preparation):
    source: OneDataset


@keywords_of(_Arguments)
def load_data(source: OneDataset, **options: Any) -> tuple[Any, pd.Series]:
    """Read one data set as `compare` reads it, and return its attributes X and its class y.

    Labels become categories in Weka's order, and missing values NaN. The index is each row's
    position in the source. X is a DataFrame, or for sparse numbers a sparse array of scipy's.

    Example:
        >>> X, y = wb.load_data("credit-g")
        >>> X.shape, list(y.cat.categories)
        ((1000, 20), ['good', 'bad'])
    """
    session = Session()
    sources = locating.expand(source, session)
    if len(sources) != 1:
        raise InputError("load_data reads one data set. Call it once for each.")
    name, read, notes = read_unsplit(Input(sources[0].given, pick(Preparation, options)), session)
    if (read.data.weights != 1).any():
        notes.append("the rows have weights, which X and y do not hold.")
    announce_reading(name, read.reading, notes)
    index = pd.Index(np.asarray(read.rows, np.int64))
    y = frames.target_of(read.data).set_axis(index)
    if frames.is_bag_of_numbers(read.data):
        return read.data.values, y
    return frames.attributes_of(read.data).set_axis(index), y
