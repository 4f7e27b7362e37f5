"""Java itself is the oracle."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from jpype import JClass

from weka_plugins.weka_text.numbers import padded, three_decimals


@given(
    st.floats(-1e15, 1e15)
    | st.sampled_from([np.nan, np.inf])
    | st.integers(-(10**7), 10**7).map(lambda n: n / 20_000)
)
def test_numbers_print_as_in_java(weka, value):
    assert padded(value, 12, 4) == JClass("weka.core.Utils").doubleToString(value, 12, 4)
    if abs(value) < 1e6:
        boxed = JClass("java.lang.Double")(value)
        assert three_decimals(value) == JClass("java.lang.String").format("%.3f", boxed)
