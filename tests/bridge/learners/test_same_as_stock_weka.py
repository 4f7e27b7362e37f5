"""A slice of benchmarks/agreement.py, and the cases in which threads or batches matter."""

import pytest

import samples
import stock_weka
import weka_bridge as wb

SLICE = ("TimeSeries", "StringTo", "Date", "AddID", "RandomForest", "JRip", "RandomTree", "Text")


@pytest.mark.parametrize("kind", ["dates", "everything"])
def test_a_slice_of_all_that_weka_has(weka, tmp_path, kind):
    specs = [
        spec
        for spec in stock_weka.every_spec()
        if any(word in spec.partition(" -W ")[0] for word in SLICE)
    ]
    found = stock_weka.outcomes(specs, stock_weka.write_data(tmp_path, [kind])[kind])
    assert {spec: each for spec, each in found.items() if each not in stock_weka.AGREEING} == {}
    assert list(found.values()).count("same") >= 12


def test_dates_on_many_threads():
    data = samples.INPUTS / "date-columns" / "data.csv"
    result = wb.compare(data, "RandomForest", repeats=10, cache=False, jobs=4)
    assert round(result.scores()["accuracy"][0], 4) == 0.5740


def test_rows_are_predicted_one_by_one_unless_weka_would_batch_them():
    delta = 'FilteredClassifier -F "weka.filters.unsupervised.attribute.TimeSeriesDelta -R 1-4"'
    result = wb.compare("iris", [f"{delta} -W J48", "RandomForest -num-slots 0"])
    assert result.scores()["accuracy"].round(4).tolist() == [0.3333, 0.9533]


def test_a_mapped_model_answers_in_the_datas_labels(tmp_path):
    frame, model = samples.frame(), tmp_path / "tiles.model"
    frame.to_csv(tmp_path / "train.csv", index=False)
    wb.evaluate(["IBk", "-t", tmp_path / "train.csv", "-no-cv", "-d", model])
    spec = f"InputMappedClassifier -M -L {model}"
    assert wb.compare(frame[::-1], spec).scores()["accuracy"][0] == 1
    [failure] = wb.compare(frame[frame["grade"] != "mid"], spec).failures
    assert "answers 'mid'" in failure.cause
