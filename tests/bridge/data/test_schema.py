"""A schema types other rows as the training rows were typed."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samples
import weka_bridge as wb
from weka_bridge.data.preparing.matching import match
from weka_bridge.data.preparing.prepare import prepare
from weka_bridge.data.reading.objects import read_frame
from weka_bridge.options import Preparation


@given(st.integers(0, 1000), st.permutations(range(4)), st.permutations(range(4)))
def test_a_pickled_schema_gives_the_training_rows_their_values_again(seed, order, other_order):
    frame = samples.frame(seed).iloc[:, order]
    train = prepare(read_frame(frame, "train"), Preparation(target="grade"))
    rows = np.random.default_rng(seed).permutation(len(frame))[:20]
    schema = pickle.loads(pickle.dumps(train.schema))
    again = match(schema, read_frame(frame.iloc[rows, other_order], "test"))
    assert again.data.attributes == train.data.attributes
    np.testing.assert_array_equal(again.data.values, train.data.values[rows])
    np.testing.assert_array_equal(again.actual, train.data.classes[rows])
    assert np.isnan(again.data.target_values).all()
    assert [each.name for each in train.data.relation().attributes] == list(frame.columns)


@pytest.mark.parametrize("written", ["%d/%m/%Y", "%m/%d/%Y"])
def test_a_test_sets_dates_are_read_as_the_training_sets(written):
    days = pd.date_range("2024-01-01", periods=60)
    train = pd.DataFrame({"day": days.strftime(written), "month": days.month_name()})
    early = train[(days.day > 2) & (days.day <= 12)]  # By themselves, these read either way.
    result = wb.compare(train, "IBk", test=early, numeric="day")
    assert result.scores()["accuracy"].tolist() == [1]
