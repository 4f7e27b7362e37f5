"""pyarrow reads a large file to the very table, notes and errors that a small one gets."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import weka_bridge as wb
from weka_bridge.data.preparing.origin import origin
from weka_bridge.data.preparing.prepare import prepare
from weka_bridge.data.reading import arrow_texts, delimited
from weka_bridge.options import Preparation

USUAL = {
    "number": ["1.5", "-2e3", "7", "0.1234567890123456789", "+.5", "1e-320", "4."],
    "comma": ['"1,5"', '"-2,25"', "7"],
    "code": ["1", "2", "10"],
    "label": ["red", "green", '"a, b"', '"say ""so"""', "é漢"],
    "date": ["2020-01-31", "2021-02-01"],
}
ODD = [
    *(
        "",
        "?",
        "NA",
        "nan",
        "nan(1)",
        "inf",
        "1_0",
        "0x10",
        "１２",
        "01",
        "-9",
        "5%",
        "1e999",
        "1d2",
    ),
    *(
        " 3 ",
        "\u00a0red",
        "Red",
        "Total",
        "x0",
        '""',
        ' "a,b"',
        'a"b',
        '"two\nlines"',
        '"',
        "\0",
        "a,b",
    ),
]


@st.composite
def files(draw):
    kinds = draw(st.lists(st.sampled_from([*USUAL]), min_size=1, max_size=3))
    header = [f"x{n}" for n in range(len(kinds))] + ["class"]
    random, size = draw(st.randoms(use_true_random=True)), draw(st.integers(12, 30))
    rows = [[*(random.choice(USUAL[kind]) for kind in kinds), "ab"[n % 2]] for n in range(size)]
    for cell in draw(st.lists(st.sampled_from(ODD), max_size=2)):
        rows[draw(st.integers(-1, size - 2))][draw(st.integers(0, len(kinds)))] = cell
    for extra in draw(st.lists(st.sampled_from([[], header, [""] * len(header)]), max_size=1)):
        rows.insert(draw(st.integers(0, size)), extra)
    above = draw(st.sampled_from([[header], [header], [], [['The "title'], [], header]]))
    separator, end = draw(st.sampled_from(",,;\t")), draw(st.sampled_from(["\n", "\r\n", "\r"]))
    return end.join(map(separator.join, above + rows)) + draw(st.sampled_from(["", end, end * 2]))


def outcome(text, options):
    try:
        raw = delimited.read_delimited(text, "data.csv", Preparation(**options))
        read = prepare(raw, Preparation(**options))
    except wb.InputError as error:
        return str(error)
    return read.data.digest, read.notes, raw.lines.tolist(), origin(raw)


@settings(max_examples=600)
@given(
    files(), st.sampled_from([{}, {}, {"missing": ("7",)}, {"skip_lines": (5,)}, {"first_rows": 9}])
)
@example("x,class\n" + "1.5,a\n2.5,b\n" * 9 + "nan(1),a\n", {})
def test_both_ways_of_reading_agree(text, options):
    usual = outcome(text, options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BULK_CHARACTERS", 0)
        patch.setattr(arrow_texts, "_FEW_CELLS", 3)
        assert outcome(text, options) == usual


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    random, n = np.random.default_rng(1), 150_000
    frame = pd.DataFrame(
        {
            "exact": random.normal(size=n) * 10.0 ** random.integers(-300, 300, n),
            "gaps": np.where(random.random(n) < 0.01, np.nan, random.random(n)),
            "place": random.choice(["Bonn, DE", 'the "old" town', "東京"], n),
            "class": random.choice(["yes", "no"], n),
        }
    )
    return frame, tmp_path_factory.mktemp("large") / "large.csv"


@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}, {"quoting": 1}])
def test_a_file_of_several_blocks_keeps_every_bit(large, dialect):
    frame, file = large
    frame.to_csv(file, index=False, **dialect)
    raw = delimited.read_delimited(file.read_text("utf-8"), "large.csv", Preparation())
    assert all(column.cells.chunks.num_chunks > 1 for column in raw.columns)
    x, y = wb.load_data(file)
    np.testing.assert_array_equal(x[["exact", "gaps"]], frame[["exact", "gaps"]])
    assert (x["place"].tolist(), y.tolist()) == (frame["place"].tolist(), frame["class"].tolist())


def test_a_stray_cell_in_a_late_block_is_named_by_its_line(large):
    frame, file = large
    frame.astype({"gaps": object}).replace({"gaps": {frame["gaps"][140_000]: "o.5"}}).to_csv(
        file, index=False
    )
    with pytest.raises(wb.InputError, match=r"line 140002, column 'gaps': 'o\.5' stands among"):
        wb.load_data(file)


def test_a_large_file_needs_no_pyarrow(large):
    frame, file = large
    frame.to_csv(file, index=False)
    hidden = "import sys; sys.modules['pyarrow'] = None; import weka_bridge as wb;"
    code = f"{hidden} print(wb.load_data({str(file)!r})[0]['exact'].iloc[-1])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert float(done.stdout) == frame["exact"].iloc[-1], done.stderr


def test_the_command_line_reads_a_large_file_without_pandas(large):
    frame, file = large
    frame.to_csv(file, index=False)
    words = ["compare", str(file), "-W", "ZeroR", "--folds", "2"]
    code = f"import sys, weka_bridge.cli as cli; cli.main({words}); print('pandas' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ("ZeroR" in done.stdout, done.stdout.split()[-1]) == (True, "False"), done.stderr


@pytest.mark.parametrize(("rows", "place"), [(40, 0), (40, 3), (3000, 3), (3000, 2000)])
def test_a_long_document_is_read_whole_in_any_row(tmp_path, rows, place):
    texts = [f"{'word, up ' * (30_000 if n == place else 100)}{n}" for n in range(rows)]
    file = tmp_path / "documents.csv"
    pd.DataFrame({"text": texts, "class": ["a", "b"] * (rows // 2)}).to_csv(file, index=False)
    assert wb.load_data(file, string="text")[0]["text"].tolist() == texts


@pytest.mark.parametrize("odd", ["\n", "5,dark,red,a\n"])
@pytest.mark.parametrize("usual", ["1.5,red,a\n2.5,green,b\n", "low,red,a\nhigh,green,b\n"])
@pytest.mark.parametrize("times", [1, 10_000])
def test_two_stray_quotes_swallow_no_rows_even_around_odd_lines(tmp_path, times, usual, odd):
    file, between = tmp_path / "stray.csv", (usual + odd + usual) * times
    file.write_text(f'x,colour,class\n{usual * 30}3,"red,a\n{between}4,red",b\n{usual}')
    with pytest.raises(wb.InputError, match=f"line 62: .* encloses {4 * times} whole rows"):
        wb.load_data(file)


@pytest.mark.parametrize("classes", [["a", "b"], [0, 1]])
@pytest.mark.parametrize("part", ["the river runs,\n" * 4 + "\n", "10:00:00,123 started\n" * 30])
def test_verse_and_logs_are_not_taken_for_swallowed_rows(tmp_path, part, classes):
    texts, file = [f"{part * 7}no comma\nend {n}" for n in range(20)], tmp_path / "documents.csv"
    pd.DataFrame({"text": texts, "class": classes * 10}).to_csv(file, index=False)
    assert wb.load_data(file, string="text")[0]["text"].tolist() == texts
