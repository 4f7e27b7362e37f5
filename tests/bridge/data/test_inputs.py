"""The files in tests/inputs that break other tools, each with its right result."""

import numpy as np
import pytest

import samples
import weka_bridge as wb

CLEAN = [93.33, 96.67, 93.33, 93.33, 93.33]


@pytest.fixture
def run():
    def compare(file, classifiers=None, test=None, **options):
        inputs = samples.INPUTS
        return wb.compare(inputs / file, classifiers, test=test and inputs / test, **options)

    return compare


def accuracies(result):
    return (100 * result.scores()["accuracy"]).round(2).tolist()


def noted(result, *words):
    return any(all(word in note for word in words) for note in result.notes)


@pytest.mark.parametrize(
    "file",
    [
        *("base/data.csv", "base/data.arff", "semicolon/data.csv", "bom/data.csv", "bom/data.arff"),
        *("decimal-comma/semicolon.csv", "decimal-comma/quoted.csv", "label-space/data.csv"),
        *("encoding/latin1.csv", "encoding/utf8.csv", "encoding/utf8.arff"),
        *("no-header/data.csv", "no-header/tiles.data"),
    ],
)
def test_gives_the_clean_figures(run, file):
    result = run(file)
    assert accuracies(result) == CLEAN
    assert result.scores()[["n", "k"]].drop_duplicates().to_numpy().tolist() == [[60, 3]]


@pytest.mark.parametrize(
    ("file", "labels"),
    [
        ("encoding/latin1.csv", ("grün", "grön", "grau")),
        ("integer-class/data.csv", ("1", "2", "3")),
        ("na-as-label/data.csv", ("EU", "NA", "None")),
    ],
)
def test_labels_are_the_users_own(run, file, labels):
    assert run(file, "J48", nominal="grade").run.problems[0].labels == labels


@pytest.mark.parametrize("folder", ["integer-class", "na-as-label"])
def test_other_labels_give_wekas_figures_for_them(run, weka, tmp_path, folder):
    """The clean figures, but for JRip, which seeds itself from a row's text, label included."""
    result = run(f"{folder}/data.csv", nominal="grade")
    rows = (samples.INPUTS / folder / "data.csv").read_text().partition("\n")[2]
    (declared := tmp_path / "declared.arff").write_text(
        "@relation r\n@attribute width numeric\n@attribute depth numeric\n"
        f"@attribute grade {{{','.join(result.run.problems[0].labels)}}}\n@data\n{rows}"
    )
    jrip = round(weka.cross_validate("JRip", declared, 10, 1).pctCorrect(), 2)
    assert accuracies(result) == [*CLEAN[:3], jrip, CLEAN[4]]


def test_apostrophe(run):
    assert run("apostrophe/data.csv", "J48").scores()["n"][0] == 60


def test_na_among_numbers_is_missing(run, tmp_path):
    assert accuracies(run("na-in-numeric/data.csv")) == [91.67, 95, 91.67, 96.67, 91.67]
    for file, gap in (("na-in-numeric/late.csv", "NA,"), ("blank-in-numeric/data.csv", "\n,")):
        text = (samples.INPUTS / file).read_text()
        marked = text.replace("NA", "?").replace("\n,", "\n?,").replace(",,", ",?,")
        assert marked != text, gap
        (tmp_path / "marked.csv").write_text(marked)
        assert accuracies(run(file)) == accuracies(wb.compare(tmp_path / "marked.csv"))


def test_missing_class(run):
    result = run("missing-class/data.arff", "J48")
    assert (accuracies(result), result.scores()["n"][0]) == ([93.75], 48)
    assert len(result.predictions()) == 60
    assert noted(result, "12 of 60 rows have no class")


@pytest.mark.parametrize(
    ("folder", "train", "test", "accuracy"),
    [
        ("label-order", "csv", "csv", 80),
        ("label-order", "arff", "arff", 80),
        ("label-order", "arff", "csv", 80),
        ("label-order", "csv", "arff", 80),
        ("column-order", "arff", "arff", 80),
        ("feature-order", "arff", "arff", 100),
    ],
)
def test_test_set_is_matched_by_name(run, folder, train, test, accuracy):
    assert accuracies(run(f"{folder}/train.{train}", "J48", f"{folder}/test.{test}")) == [accuracy]


@pytest.mark.parametrize(("file", "column"), [("data.csv", "column 1"), ("id.csv", "id")])
def test_row_counter_is_left_out(run, file, column):
    result = run(f"index-leak/{file}", "J48")
    assert accuracies(result) == accuracies(run("index-leak/noindex.csv", "J48")) == [31.67]
    assert noted(result, "row counter", f"keep={column!r}")
    assert accuracies(run(f"index-leak/{file}", "J48", keep=column)) == [96.67]


def test_row_counter_in_arff_is_kept_with_a_note(tmp_path):
    rows = (samples.INPUTS / "index-leak/id.csv").read_text().partition("\n")[2]
    numbers = "".join(f"@attribute {name} numeric\n" for name in ("id", "width", "depth"))
    (file := tmp_path / "leak.arff").write_text(
        f"@relation r\n{numbers}@attribute grade {{low,mid,high}}\n@data\n{rows}"
    )
    result = wb.compare(file, "J48")
    assert accuracies(result) == [96.67]
    assert noted(result, "row counter", "ignore='id'")


def test_string_attribute_is_named(run):
    [failure] = run("string-attr/data.arff", "J48").failures
    assert "ignore=['note']" in failure.cause
    assert accuracies(run("string-attr/data.arff", ignore="note")) == CLEAN


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("inf-in-numeric/data.csv", r"data.csv, line \d+, column '(width|depth)'.*infinite"),
        ("ragged/short.csv", r"short.csv, line \d+ has 2 cells.*column 'grade'"),
        ("ragged/long.csv", r"long.csv, line \d+ has 4 cells.*last column, 'grade'"),
        ("ragged/short.arff", r"short.arff.*line \d+, column 'grade'"),
        ("arff-dialect/undeclared.arff", r"undeclared.arff.*line 8, column 'grade'"),
        ("one-class/data.arff", "nothing to classify"),
    ],
)
def test_is_refused(run, file, message):
    with pytest.raises(wb.InputError, match=message):
        run(file)


def test_tiny_values(run):
    assert accuracies(run("tiny-values/data.csv", "NaiveBayes")) == [96.67]


def test_weights(run):
    result = run("weights/data.arff")
    assert accuracies(result)[0] == 63.12
    assert (result.mcnemar()[["n_ss", "n_sf", "n_fs", "n_ff"]].sum(axis=1) == 60).all()
    assert noted(result, "McNemar counts rows")
    assert "Accuracy by rows" in result.render()
    assert [(f.classifier, "weights" in f.cause) for f in result.failures] == [("KStar", True)]


def test_unused_class(run):
    result = run("unused-class/data.arff", "J48")
    assert round(result.scores()["nit"][0], 4) == 0.5896
    assert noted(result, f"'{result.run.problems[0].labels[-1]}'", "k = 4")


def test_uniform_answers(run):
    result = run("kstar-wide/data.arff", "KStar")
    assert accuracies(result) == [33.33]
    assert noted(result, "KStar gave uniform probabilities for 30 of 30")


@pytest.mark.parametrize(
    "file",
    [
        "sparse/data.arff",
        "arff-dialect/quoted.arff",
        "arff-dialect/brace-space.arff",
        "rare-class/data.arff",
    ],
)
def test_whatever_weka_reads_gives_wekas_figures(run, weka, file):
    for spec in ("J48", "bayes.NaiveBayes", "IBk", "JRip", "KStar"):
        theirs = weka.distributions(weka.cross_validate(spec, samples.INPUTS / file, 10, 1))
        assert np.array_equal(run(file, spec).predictions().filter(regex="^p_"), theirs)


def test_rare_class_is_noted(run):
    assert noted(run("rare-class/data.arff", "J48"), "'odd'", "fewer rows than the 10 folds")
