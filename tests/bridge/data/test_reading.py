"""Data as people save it gives the same data set as a clean file, or a message with the cause."""

import bz2
import gzip
import lzma
import re
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samples
import weka_bridge as wb
from weka_bridge import limits
from weka_bridge.data.preparing.prepare import prepare
from weka_bridge.data.sources import locating
from weka_bridge.jvm.session import Session
from weka_bridge.options import Preparation
from weka_metrics.declaring import pick

FRAME = samples.frame(labels=("grün", "größer", "l'été"))
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
HEAD, _, BODY = CLEAN.partition("\n")


def prepared(source, **options):
    preparation = pick(Preparation, options)
    return prepare(locating.read(source, preparation, Session()), preparation)


@pytest.fixture
def read(tmp_path):
    def from_content(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return prepared(tmp_path / name, **options)

    return from_content


def content_of(result):
    data = result.data.relation()
    return [(a.kind, a.labels) for a in data.attributes], data.values.tolist()


def with_column(values, name="extra"):
    frame = FRAME.copy()
    frame.insert(0, name, np.resize(np.array(values, object), len(frame)))
    return frame.to_csv(index=False)


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",", "    "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "padded": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "empty rows": CLEAN.replace("\n", "\n,,,\n  \n", 3) + "\n\n",
    "title": f"Tiles, measured\n\n{CLEAN}",
    "padded title": f"Tiles,,,\nExported:,2024-01-05,,\n,,,\n{CLEAN}",
    "excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": f"# tiles\n# width, depth\n{CLEAN}",
    "column groups": f"Size,,Kind,\n{CLEAN}",
    "total row": f"{CLEAN}Total,300.5,,\n",
    "units": f"{HEAD}\ncm,[cm],,\n{BODY}",
    "some full stops": CLEAN.replace("grün\n", "grün.\n", 3).replace("grün.", "grün", 1),
    "header twice": CLEAN.replace("\n", f"\n{HEAD}\n", 1),
    "no header": BODY,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "blank and repeated names": "a,,a,\n" + BODY,
    "pandas index": FRAME.to_csv(),
    "R's row names": FRAME.to_csv(index_label=False),
    "numbered header": "0,1,2,3\n" + BODY,
    "percent signs": re.sub(r"(\d+\.\d+)", r"\1%", CLEAN),
}


@pytest.mark.parametrize("variant", SAME)
def test_same_as_the_clean_file(read, variant):
    assert content_of(read(SAME[variant])) == content_of(prepared(FRAME))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(read, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert read(packed, f"data.CSV.{suffix}").data.digest == read(CLEAN).data.digest
    with pytest.raises(wb.InputError, match="Cannot read"):
        read(packed[:-20], f"cut.csv.{suffix}")


def test_zip_workbook_and_parquet(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("folder/tiles.csv", CLEAN)
    FRAME.to_parquet(tmp_path / "data.parquet")
    FRAME.to_excel(tmp_path / "data.xlsx", index=False, startrow=2, startcol=1)
    for name in ("data.zip", "data.parquet", "data.xlsx"):
        assert prepared(tmp_path / name).data.digest == prepared(FRAME).data.digest
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        FRAME[:9].to_excel(book, sheet_name="Old", index=False)
        FRAME.to_excel(book, sheet_name="New", index=False)
        pd.DataFrame(["Measured in May"]).to_excel(book, sheet_name="Read me", index=False)
    with pytest.raises(wb.InputError, match=r"Old, New\. .*sheet='Old'"):
        prepared(tmp_path / "two.xlsx")
    assert len(prepared(tmp_path / "two.xlsx", sheet="new").data) == 60


AMBIGUOUS = [
    (with_column(["1,234", "2,500"]).replace(".", ""), "decimal=','", {"decimal": ","}, 1.234),
    (
        with_column(["01/02/2024", "03/04/2024"]),
        "date_format='%d/%m/%Y'",
        {"date_format": "%d/%m/%Y"},
        1706745600000,
    ),
    (
        with_column([*np.arange(0.5, 59), "about 7"]),
        r"line 61, column 'extra'",
        {"missing": "about 7"},
        0.5,
    ),
    (f"{HEAD}\ncm,1,,\n{BODY}", "skip_lines=2", {"skip_lines": "2"}, FRAME["width"][0]),
    (with_column(["Yes", *["yes", "no"] * 30]), "'Yes' looks like a slip", {"fold_case": True}, 0),
    (
        "400,500,kind\n" + "1.5,2.5,a\n2.5,1.5,b\n" * 9,
        "header=True or header=False",
        {"header": True},
        1.5,
    ),
]


@pytest.mark.parametrize(("content", "message", "way_out", "first"), AMBIGUOUS, ids=range(6))
def test_ambiguity_names_the_option_that_settles_it(read, content, message, way_out, first):
    with pytest.raises(wb.InputError, match=message):
        read(content)
    assert read(content, **way_out).data.values[0, 0] == first


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (["1,234.5", "12"], "numeric", [1234.5, 12]),
        (["1,234", "12"], "numeric", [1234, 12]),
        (["−2", "#DIV/0!"], "numeric", [-2, np.nan]),
        (["2024-03-01", "2024-03-01T01:00:00+01:00"], "date", [1709251200000] * 2),
        (["13.01.1970", "02.01.1970"], "date", [12 * 864e5, 864e5]),
        (["01", "1"], "nominal", [0, 1]),
        (["1_0", "2_0"], "nominal", [0, 1]),
        (["2", "4", "more"], "nominal", [0, 1, 2]),
        (["+", "-", "?"], "nominal", [0, 1, np.nan]),
        (['say "hi", twice', "two\nlines"], "nominal", [0, 1]),
    ],
)
def test_column_types(read, values, kind, expected):
    data = read(with_column(values)).data
    assert data.attributes[0].kind == kind
    np.testing.assert_array_equal(data.values[: len(values), 0], expected)


def test_apostrophes_and_backslashes_stay_text_unless_they_quote(read):
    cells = ["'-C 0.25", """'-K 3 -A "x \\"y\\"" """.strip()]
    for content in (with_column(cells), with_column(cells).replace("\n", "\n   \n", 2)):
        data = read(content).data
        assert (len(data), list(data.attributes[0].labels)) == (60, cells)
    single = "name,c\n" + "'a, b',x\n'it\\'s',y\n" * 9
    assert read(single).data.attributes[0].labels == ("a, b", "it's")


def test_open_quote_loses_no_rows(read):
    with pytest.raises(wb.InputError, match="line 62: a quote is opened and never closed"):
        read(f'{CLEAN}1,2,clay,"grün\n1,2,clay,grün')
    with pytest.raises(
        wb.InputError, match="line 62: a quote opens here and encloses 60 whole rows"
    ):
        read(f'{CLEAN}1,2,",grün\n{BODY}1,2,",grün\n')


@pytest.mark.filterwarnings("error")
def test_an_infinity_beside_a_word_gets_one_message_and_no_warning(read):
    cells = ["1", "2"] * 10 + ["inf", "more", "more"]
    with pytest.raises(wb.InputError, match="'more' stands among numbers"):
        read("a,class\n" + "".join(f"{cell},{'xy'[i % 2]}\n" for i, cell in enumerate(cells)))


def amounts(cells):
    return "amount,n,c\n" + "".join(f"{x},{i % 3},{'xy'[i % 2]}\n" for i, x in enumerate(cells))


def ledger(negatives, rows=60, form="({})", cents=0.25):
    return [form.format(i + cents) if i < negatives else i + cents for i in range(rows)]


@pytest.mark.parametrize(
    "cells",
    [
        *(ledger(45, form=form) for form in ("{}-", "{}−", "$({})", "(${})", "{}- €", "({})%")),
        *(ledger(negatives) for negatives in (1, 20, 60)),
        ledger(10, rows=20),
        ledger(45, cents=100),
        [*ledger(45), "tbd"],
        ["(5.5)"] * 1000 + ledger(500, rows=700),
    ],
)
def test_a_ledgers_negative_amounts_are_neither_labels_nor_gaps(read, cells):
    for options in ({}, {"numeric": "amount"}):
        with pytest.raises(wb.InputError, match=r"line 2, column 'amount'.* may be a negative"):
            read(amounts(cells), **options)
    labels = read(amounts(cells), nominal="amount").data.attributes[0].labels
    assert labels == tuple(dict.fromkeys(map(str, cells)))


@pytest.mark.parametrize(
    "codes",
    [
        ["(1)", "(2)", "(3)"],
        [f"({area})" for area in range(201, 216)],
        [f"{grade}{sign}" for grade in range(1, 7) for sign in ("", "-")],
    ],
)
def test_codes_that_look_like_a_ledgers_negatives_stay_labels(read, codes):
    assert read(amounts(codes * 10)).data.attributes[0].labels == tuple(codes)


def test_text_that_a_numeric_column_loses_is_counted_in_a_note(read):
    result = read(amounts([0.5, "tbd", "NA", "<5", 1.5]), numeric="amount")
    assert result.notes[0].endswith("'tbd' is no number. Read 2 such cells as missing.")


def test_row_numbers_in_brackets_are_an_identifier(read):
    assert "identifier 'amount'" in read(amounts(ledger(60, cents=1))).notes[0]


def test_one_decimal_comma_among_thousands_decides_nothing(read):
    content = "income;c\n12,50;low\n" + "1,234;low\n1,234,567;high\n950;low\n" * 5
    with pytest.raises(wb.InputError, match=r"'1,234' could be 1234 or 1\.234"):
        read(content)


def test_thousands_beside_whole_numbers_are_not_guessed(read):
    content = "income;c\n" + "500;low\n2.101;high\n" * 5
    with pytest.raises(wb.InputError, match=r"'2\.101' could be 2\.101 or 2101"):
        read(content)
    assert read(content, decimal=",").data.values[1, 0] == 2101


def test_classes_that_differ_only_in_case(read):
    content = with_column(["lo", "hi", "Lo", "Hi"])
    with pytest.raises(wb.InputError, match="fold_case=True"):
        read(content, target="extra")
    assert len(read(content, target="extra", nominal="extra").data.target.labels) == 4


def test_pairs_that_would_mislead():
    x, y = FRAME.drop(columns="grade"), FRAME["grade"]
    for pair, message in (
        ((FRAME, y), "still holds"),
        ((x[::-1], y), "different orders"),
        (([[1, 2], [3]], [0, 1]), "differ in length"),
    ):
        with pytest.raises(wb.InputError, match=message):
            prepared(pair)
    assert wb.compare((x, y), "IBk", test=(x, y.to_numpy())).scores()["accuracy"][0] == 1


def test_quantities_with_units_are_noted(read):
    assert "50 different labels" in read(with_column([f"{n}.5 kg" for n in range(50)])).notes[0]


def test_whole_number_labels(read):
    labels = read(with_column(["01", "1", "2", "2.0", "NA"]), target="EXTRA").data.target.labels
    assert labels == ("01", "1", "2")


def test_continuous_target_is_a_number_or_bins():
    assert prepared(FRAME, target="depth").data.numeric
    assert np.bincount(prepared(FRAME, target=2, bins=3).data.classes).tolist() == [20, 20, 20]


def test_columns_by_name_index_and_range():
    data = prepared(FRAME, ignore="1-2", target="STUFF").data
    assert [attribute.name for attribute in data.relation().attributes] == ["stuff", "grade"]
    with pytest.raises(wb.InputError, match="Did you mean width"):
        prepared(FRAME, ignore="widht")
    with pytest.raises(wb.InputError, match="could be width or Width"):
        prepared(FRAME.assign(Width=1), ignore="WIDTH")


def test_identifiers_are_left_out_with_a_note():
    ids = np.random.default_rng(0).permutation(900)[:60]
    frame = FRAME.assign(patient_id=ids, name=[f"n{i}" for i in ids], weight=ids)
    result = prepared(frame, target="grade")
    assert [a.name for a in result.data.relation().attributes] == [*FRAME.columns, "weight"]
    assert len(result.notes) == 2


def test_frames_keep_their_types():
    frame = FRAME.assign(
        when=pd.to_datetime(["1970-01-02", None] * 30),
        count=pd.array([1, None] * 30, "Int64"),
        flag=[True, False] * 30,
        grade=pd.Categorical(FRAME["grade"], ["l'été", "grün", "größer"]),
    )
    data = prepared(frame.set_index(np.arange(60)[::-1]), target="grade").data
    assert data.target.labels == ("l'été", "grün", "größer")
    assert [a.kind for a in data.relation().attributes[4:]] == ["date", "numeric", "nominal"]
    np.testing.assert_array_equal(
        data.relation().values[:2, 4:], [[864e5, 1, 0], [np.nan, np.nan, 1]]
    )


def test_arrays_and_the_wrappers_objects(weka, arffs):
    from weka.classifiers import Classifier
    from weka.core.dataset import Instances

    x, y = FRAME[["width", "depth"]], FRAME["grade"]
    expected = wb.compare(x.assign(grade=y), "J48").scores()
    assert wb.compare((x.to_numpy(), y.to_numpy()), "J48").scores().equals(expected)
    assert wb.compare((x.set_index(x.index + 5), list(y)), "J48").scores().equals(expected)
    theirs = wb.compare(
        Instances(weka.instances(arffs["weighted"])),
        Classifier("weka.classifiers.lazy.IBk", options=["-K", "3"]),
    )
    assert (
        theirs.scores()["rmse"][0] == wb.compare(arffs["weighted"], "IBk -K 3").scores()["rmse"][0]
    )
    with pytest.raises(wb.InputError, match="one label a row"):
        wb.compare((x, y[:5]))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=4, max_size=9))
def test_numbers_survive_a_file_exactly(tmp_path_factory, values):
    file = tmp_path_factory.getbasetemp() / "exact.csv"
    file.write_text("x,c\n" + "".join(f"{v!r},{'ab'[i % 2]}\n" for i, v in enumerate(values)))
    assert prepared(file).data.values[:, 0].tolist() == values


def test_unseen_values_and_classes_in_a_test_set():
    test = samples.frame(1, 30, FRAME["grade"].unique())
    plain = wb.compare(
        FRAME, "NaiveBayes", test=test.assign(stuff=[None] * 3 + list(test["stuff"][3:]))
    )
    test.loc[:2, "stuff"], test.loc[3:4, "grade"], test.loc[5, "grade"] = "glass", "new", None
    result = wb.compare(
        FRAME, "NaiveBayes", test=test[test.columns[::-1]].rename(columns=str.upper)
    )
    ours = result.predictions()
    assert np.array_equal(
        ours.filter(regex="^p_").iloc[:, :3], plain.predictions().filter(regex="^p_")
    )
    assert (ours["actual"][3], ours["p_new"].sum(), ours["predicted"].notna().all()) == (
        "new",
        0,
        True,
    )
    assert result.scores()[["n", "k"]].iloc[0].tolist() == [29, 4]
    assert [note.split()[1] for note in result.notes[:3]] == ["3", "2", "1"]


def test_test_set_without_labels_or_without_a_column():
    result = wb.compare(FRAME, ["J48", "IBk"], test=FRAME.drop(columns="grade"))
    assert result.predictions()["predicted"].notna().sum() == 120
    assert result.scores()[["accuracy", "kappa", "ema"]].isna().all(axis=None)
    assert "no tested row has a class" in result.render()
    with pytest.raises(wb.InputError, match="lacks the training set's column 'depth'"):
        wb.compare(FRAME, test=FRAME.drop(columns="depth"))


def test_folder_of_files(tmp_path):
    for name in ("b.csv", "a.tsv", "a.csv", "README.txt", ".hidden.csv"):
        (tmp_path / name).write_text(CLEAN)
    assert wb.compare(tmp_path, "ZeroR").scores()["dataset"].tolist() == ["a", "a (2)", "b"]


@pytest.mark.parametrize(
    ("limit", "unit"), [("FILE_BYTES", "bytes"), ("CELLS", "cells"), ("CLASSES", "labels")]
)
def test_limits(read, monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 1000 if limit == "FILE_BYTES" else 2)
    with pytest.raises(wb.InputError, match=f"more than the limit of .* {unit}"):
        read(gzip.compress(CLEAN.encode()), "data.csv.gz")


def test_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(wb.InputError, match="4,000,000,000 bytes"):
        prepared(tmp_path / "huge.csv")
