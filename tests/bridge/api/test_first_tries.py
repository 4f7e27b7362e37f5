"""What users of Python and of the Explorer try first."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import weka_bridge as wb


def test_cv_may_be_a_number_of_folds():
    assert wb.compare("iris", "J48", cv=5).render() == wb.compare("iris", "J48", folds=5).render()


def test_costs_as_a_file_an_array_or_a_dataframe(tmp_path):
    (file := tmp_path / "costs.txt").write_text("2 2\n0 1\n5 0\n")
    named = pd.DataFrame({"bad": [0, 1], "good": [5, 0]}, ["bad", "good"])
    results = [
        wb.compare("credit-g", "J48", cost=c) for c in (file, np.array([[0, 1], [5, 0]]), named)
    ]
    assert [each.scores().average_cost.item() for each in results] == [pytest.approx(1.027)] * 3
    results[2].save(tmp_path / "run")
    assert wb.load(tmp_path / "run").render() == results[2].render()
    with pytest.raises(wb.InputError, match="must name the classes"):
        wb.compare("credit-g", "J48", cost=named.rename(columns={"bad": "poor"}))


@pytest.mark.parametrize("kind", ["triangle", "confusion", "mcnemar", "roc", "pr", "cd"])
def test_a_figure_is_drawn_on_the_given_axes(kind):
    result, figure = wb.compare(["iris", "credit-g"], ["J48", "OneR"]), Figure()
    other, ax = figure.subplots(1, 2)
    which = {} if kind == "cd" else {"dataset": "credit-g"}
    which |= {"classifier": "J48"} if kind == "confusion" else {}
    drawn = result.triangle(ax=ax) if kind == "triangle" else result.figure(kind, **which, ax=ax)
    assert (drawn, ax.has_data(), other.has_data()) == (figure, True, False)


def test_an_exact_short_name_wins_in_a_nested_spec():
    full = "Bagging -W weka.classifiers.functions.Logistic"
    short, long = (wb.compare("iris", {"a": spec}) for spec in ("Bagging -W Logistic", full))
    assert short.predictions().equals(long.predictions())


@pytest.mark.parametrize("more", [(), (["J48"],)])
def test_x_and_y_apart_are_told_how_to_go_together(more):
    with pytest.raises(wb.InputError, match=r"compare\(\(X, y\), classifiers\)"):
        wb.compare(*wb.load_data("iris"), *more)


@pytest.mark.parametrize(
    ("pasted", "label"),
    [
        ("trees.J48 -C 0.25 -M 2", "J48"),
        ("trees.J48 -C 0.1 -M 2", "J48 -C 0.1"),
        (
            'lazy.IBk -K 3 -W 0 -A "weka.core.neighboursearch.LinearNNSearch -A '
            '\\"weka.core.EuclideanDistance -R first-last\\""',
            "IBk -K 3",
        ),
        (
            "meta.AdaBoostM1 -P 100 -S 1 -I 10 -W weka.classifiers.trees.J48 -- -C 0.25 -M 5",
            "AdaBoostM1 -W J48 -- -M 5",
        ),
    ],
)
def test_a_pasted_line_gets_a_short_label(pasted, label):
    assert wb.compare("iris", f"weka.classifiers.{pasted}").run.classifiers == [label]


def test_load_data_gives_what_compare_reads(arffs):
    from_frame = wb.compare({"a": wb.load_data(arffs["messy"])}, "J48").predictions()
    assert from_frame.equals(wb.compare({"a": arffs["messy"]}, "J48").predictions())
