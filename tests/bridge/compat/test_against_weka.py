"""Weka itself, run live, is the oracle."""

import gzip
import shlex
from pathlib import Path

import numpy as np
import pytest

import weka_bridge as wb

NESTED = (
    'weka.classifiers.meta.FilteredClassifier -F "weka.filters.unsupervised.attribute.Discretize '
    '-B 4 -R first-last" -S 1 -W weka.classifiers.meta.AdaBoostM1 -- -I 3 '
    "-W weka.classifiers.trees.J48 -- -M 3"
)
SPECS = [
    *("J48", "trees.J48 -U", "bayes.NaiveBayes", "IBk", "IBk -K 3", "JRip", "KStar"),
    *("RandomForest -I 10", "functions.Logistic", "functions.SMO", "functions.SGD -E 20"),
    *("RandomTree -U", "ZeroR", NESTED),
]


def cases(spec):
    """Data set, folds and seed. SGD takes only two classes, and KStar no weights.

    With fractional weights, ZeroR's K&B score is rounding noise that Weka prints as 0 or -0.
    """
    names = ["binary"] * 3 if "SGD" in spec else ["messy", "weighted", "messy"]
    names = ["messy"] * 3 if spec in ("KStar", "ZeroR") else names
    return zip(names, (10, 3, 7), (1, 42, -5), strict=True)


@pytest.mark.parametrize("spec", SPECS)
def test_probabilities_are_those_of_cross_validate_model(weka, arffs, spec):
    for name, folds, seed in cases(spec):
        ours = wb.compare(arffs[name], spec, folds=folds, seed=seed).predictions()
        theirs = weka.cross_validate(spec, arffs[name], folds, seed)
        assert np.array_equal(ours.filter(regex="^p_"), weka.distributions(theirs))
        data = weka.instances(arffs[name])
        true = [data.instance(row).toString(3).strip("'") for row in ours["row"]]
        assert true == ours["actual"].fillna("?").tolist()
        assert ours["weight"].tolist() == [each.weight() for each in theirs.predictions()]


def test_the_samples_have_unclassified_rows(weka, arffs):
    assert weka.cross_validate("RandomTree -U", arffs["messy"], 10, 1).unclassified() > 0


def same_report(weka, words):
    ours = weka.ENTROPY_LINES.sub("", wb.evaluate(words))
    assert weka.untimed(ours) == weka.untimed(weka.report(words))


@pytest.mark.parametrize("spec", SPECS)
def test_report_is_wekas(weka, arffs, spec):
    name, *options = shlex.split(spec)
    for data, folds, seed in cases(spec):
        same_report(
            weka, [name, "-t", arffs[data], "-x", str(folds), "-s", str(seed), "-k", *options]
        )


FLAGS = [
    *("", "-v", "-o", "-v -o", "-no-cv", "-no-cv -v", "-no-cv -v -o", "-c 3", "-c last -x 90"),
    *("-T TEST", "-T TEST -v -k", "-split-percentage 66 -s 3", "-split-percentage 55.5 -v -k"),
    *("-split-percentage 70 -preserve-order", "-do-not-output-per-class-statistics"),
    *("-m COST", "-m OLD_COST -T TEST", "-m COST -p 0"),
    *("-p 0", "-p 0 -distribution", "-p 1-3 -T TEST", "-p first,last -no-cv", "-p last"),
    "-p 2 -split-percentage 66 -distribution",
    "-classifications weka.classifiers.evaluation.output.prediction.PlainText",
    '-classifications "CSV -p first-last -distribution -decimals 5"',
    '-T TEST -classifications "CSV -use-tab"',
    '-classifications "PlainText -decimals 1 -distribution"',
]


@pytest.mark.parametrize("flags", FLAGS)
def test_each_flag_prints_what_weka_prints(weka, arffs, tmp_path, flags):
    (tmp_path / "new.cost").write_text("% costs\n4 4\n0 1 2 3\n1.5 0 1 1\n1 1 0 1\n12 4 1 0\n")
    (tmp_path / "old.cost").write_text("0 1 5\n3 0 2\n")
    files = {
        "TEST": arffs["test"],
        "COST": tmp_path / "new.cost",
        "OLD_COST": tmp_path / "old.cost",
    }
    words = [str(files.get(word, word)) for word in shlex.split(flags)]
    for scheme, data in ((["J48", "-C", "0.3"], "weighted"), (["RandomTree", "-U"], "messy")):
        same_report(weka, [*scheme, "-t", arffs[data], *words])


def test_report_on_many_classes_and_sparse_text(weka, tmp_path):
    random = np.random.default_rng(0)
    labels = ",".join(f"c{i}" for i in range(30))
    rows = "".join(f"{i % 30 + random.normal():.2f},c{i % 30}\n" for i in range(150))
    (many := tmp_path / "many.arff").write_text(
        f"@relation r\n@attribute x numeric\n@attribute c {{{labels}}}\n@data\n{rows}"
    )
    same_report(weka, ["IBk", "-t", str(many), "-k"])
    words = ["good fine day", "bad poor day", "fine good", "poor bad night"] * 6
    rows = "".join(
        f"'{text} {i}',2020-01-{i + 1:02},{'yn'[i % 2]}\n" for i, text in enumerate(words)
    )
    (text := tmp_path / "text.arff").write_text(
        "@relation r\n@attribute t string\n@attribute d date yyyy-MM-dd\n@attribute c {y,n}\n"
        f"@data\n{rows}"
    )
    to_words = "weka.filters.unsupervised.attribute.StringToWordVector"
    same_report(weka, ["meta.FilteredClassifier", "-t", str(text), "-F", to_words])
    same_report(weka, ["ZeroR", "-t", str(text), "-p", "1-2"])


def test_numbers_are_positions_even_where_columns_are_named_by_number(weka, arffs, tmp_path):
    text = Path(arffs["messy"]).read_text().replace("@attribute x", "@attribute 2")
    (file := tmp_path / "numbered.arff").write_text(text.replace("@attribute kind", "@attribute 3"))
    same_report(weka, ["J48", "-t", str(file), "-c", "3", "-p", "2"])


def test_report_equals_the_real_command_line(weka, arffs, cli):
    words = ["JRip", "-t", arffs["weighted"], "-T", arffs["test"], "-k"]
    ours = weka.ENTROPY_LINES.sub("", cli("evaluate", *words).out)
    assert weka.untimed(ours) == weka.untimed(weka.command_line(*words, "-force-batch-training"))


@pytest.mark.parametrize(
    ("flag", "file"), [("", "plugin-report.txt"), ("-k", "plugin-report-k.txt")]
)
def test_entropy_lines_are_the_original_packages(weka, shared, flag, file):
    data = shared / "data" / "arff"
    ours = wb.evaluate(
        f'J48 -t "{data}/segment-challenge.arff" -T "{data}/segment-test.arff" -v -o {flag}'
    )
    assert weka.untimed(ours) == weka.untimed((shared / "reference" / file).read_text())


def test_gzipped_arff(arffs, tmp_path):
    (packed := tmp_path / "messy.arff.gz").write_bytes(
        gzip.compress(Path(arffs["messy"]).read_bytes())
    )
    assert wb.compare(packed, "J48").scores().equals(wb.compare(arffs["messy"], "J48").scores())


def test_models_pass_both_ways(weka, arffs, tmp_path):
    ours, theirs, test = str(tmp_path / "ours.model"), str(tmp_path / "theirs.model"), arffs["test"]
    wb.evaluate(["J48", "-t", arffs["messy"], "-d", ours])
    weka.report(["J48", "-t", arffs["messy"], "-d", theirs])
    for flags in ([], ["-p", "0"]):
        expected = weka.untimed(weka.report(["J48", "-l", ours, "-T", test, *flags]))
        applied = wb.evaluate(["J48", "-l", theirs, "-T", test, *flags])
        assert weka.untimed(weka.ENTROPY_LINES.sub("", applied)) == expected
