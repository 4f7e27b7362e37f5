"""Long and non-ASCII cells, which some releases of NumPy mishandle in arrays of text."""

import pandas as pd
import pytest

from weka_bridge.data.numbers import read_numbers
from weka_bridge.data.reading.delimited import read_delimited, unguarded
from weka_bridge.data.reading.objects import read_frame
from weka_bridge.options import Preparation

# NumPy stores up to 15 bytes, up to 255 and more in three different ways.
CELLS = [letter * length for letter in "aé漢" for length in (1, 15, 16, 40, 255, 256)]


def columns_of(raw):
    return [column.cells.tolist() for column in raw.columns]


def read(lines):
    return read_delimited("\n".join(lines), "data.csv", Preparation(header=True))


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("copies", [2, 3])
@pytest.mark.parametrize("name", ["kind", "the kind of the sample"])
def test_a_recurring_header_leaves_the_other_rows_whole(name, copies, width):
    raw = read([",".join([cell] * width) for cell in [name, *CELLS]] * copies)
    assert columns_of(raw) == [CELLS * copies] * width
    assert raw.notes == [f"passed over the header, which recurs in line {len(CELLS) + 2}."]


def test_a_row_that_only_starts_like_the_header_is_kept():
    raw = read(["name,kind", *(f"name,{cell}" for cell in CELLS)])
    assert columns_of(raw) == [["name"] * len(CELLS), CELLS]


def test_trimming_a_frames_cells_takes_only_padding():
    labels = ["Ā", "Ābele", "一", "统一", "voilà", "¿qué?", "😀", *CELLS]
    for padding in ("", " ", "\ufeff", "\u00a0", "\u3000"):
        frame = pd.DataFrame({"kind": [padding + label + padding for label in labels]})
        assert columns_of(read_frame(frame, "frame")) == [labels]


def test_long_cells_across_blocks_and_without_their_guards():
    raw = unguarded(read(["a,b", *(f"{cell},'={cell}" for cell in CELLS * 700)]))
    assert columns_of(raw) == [CELLS * 700, [f"={cell}" for cell in CELLS] * 700]


def test_long_numbers_beside_missing_ones():
    numbers = ["0." + "3" * length for length in (13, 14, 30, 253, 300)]
    raw = read(["x,kind", *(f"{cell},a" for cell in ["?", *numbers])])
    values, other = read_numbers(raw.columns[0], ".", [])
    assert (values[1:].tolist(), other.any()) == ([*map(float, numbers)], False)
