"""Merging runs, selecting from one, and the rows on which two classifiers disagree."""

import pytest

import samples
import weka_bridge as wb

DATA, NAMES = ["iris", "credit-g"], ["J48", "OneR", "NaiveBayes"]


def assert_alike(one, other):
    assert one.predictions().equals(other.predictions())
    assert one.render() == other.render()


def test_merged_parts_are_the_whole_run(tmp_path):
    whole = wb.compare(DATA, NAMES, repeats=2)
    wb.compare(DATA, NAMES[:1], repeats=2).save(tmp_path)
    assert_alike(wb.merge(wb.load(tmp_path), wb.compare(DATA, NAMES[1:], repeats=2)), whole)
    assert_alike(wb.merge(*(wb.compare(each, NAMES, repeats=2) for each in DATA)), whole)
    assert_alike(wb.merge(whole, whole.select(classifiers="J48")), whole)


def test_a_selection_is_the_smaller_run(tmp_path):
    selected = wb.compare(DATA, [*NAMES, "ZeroR"]).select("credit-g", ["OneR", "J48"])
    selected.save(tmp_path)
    assert_alike(wb.load(tmp_path), wb.compare("credit-g", ["OneR", "J48"]))


@pytest.mark.parametrize(
    ("one", "other", "how"),
    [
        ({}, {"seed": 2}, "seed 1 and 10-fold cross-validation, seed 2"),
        ({}, {"folds": 5}, "and 5-fold"),
        ({"holdout": 66}, {"holdout": 80}, "have 51 and 30 rows"),
        ({"holdout": 66}, {"split_percentage": 66}, "different row ids"),
        ({}, {"first_rows": 120}, "different data"),
    ],
)
def test_runs_that_do_not_pair_say_how_they_differ(one, other, how):
    with pytest.raises(wb.InputError, match=how):
        wb.merge(wb.compare("iris", "J48", **one), wb.compare("iris", "OneR", **other))


def test_namesakes_and_gaps_are_refused():
    with pytest.raises(wb.InputError, match="different names"):
        wb.merge(wb.compare("iris", {"a": "J48"}), wb.compare("iris", {"a": "OneR"}))
    with pytest.raises(wb.InputError, match="OneR was not run on iris"):
        wb.merge(wb.compare("iris", "J48"), wb.compare("credit-g", "OneR"))


def test_disagreements_are_what_mcnemar_counts_under_the_users_index():
    frame = samples.frame(rows=90).set_axis([f"tile {n}" for n in range(90)])
    result = wb.compare(frame, ["NaiveBayes", "ZeroR"])
    rows, [pair] = result.disagreements("NaiveBayes", "ZeroR"), result.mcnemar().to_dict("records")
    counts = rows.right.value_counts()
    assert (counts["NaiveBayes"], counts["ZeroR"]) == (pair["n_sf"], pair["n_fs"])
    assert rows.actual.tolist() == frame.loc[rows.index, "grade"].tolist()


def test_a_borrowed_cost_matrix_is_told():
    costs = [[0, 1], [5, 0]]
    merged = wb.merge(wb.compare("credit-g", "J48", cost=costs), wb.compare("credit-g", "ZeroR"))
    assert merged.scores().average_cost.tolist() == pytest.approx([1.027, 1.5])
    assert any("ZeroR is scored with the cost matrix" in note for note in merged.notes)
