"""Rankings across data sets, and their diagram."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samples
import weka_bridge as wb
from weka_metrics.inference import across, ranking
from weka_plugins.figures import rank_diagram


def said(result, *tables):
    return " ".join(result.render(tables=list(tables)).split())


def without(run, classifier, datasets):
    for problem in run.problems[:datasets]:
        del problem.evaluations[classifier]
    return wb.Result(run)


def test_a_classifier_that_mostly_fails_leaves_the_others_ranking_whole():
    result = without(samples.synthetic_run(10, 4), "classifier 3", 9)
    alone = wb.Result(result.analysis.among(result.run.classifiers[:3]).run)
    for name in ("friedman", "posthoc"):
        pd.testing.assert_frame_equal(result.table(name), alone.table(name))
    assert result.table("friedman")["datasets"][0] == 10
    assert "classifier 3 (no usable score on 9 of 10 data sets)" in said(result, "ranks")


def test_a_rare_failure_ranks_last_there_and_is_named():
    whole = wb.Result(samples.synthetic_run(10, 3))
    result = without(samples.synthetic_run(10, 3), "classifier 2", 2)
    accuracy = whole.scores().pivot(index="dataset", columns="classifier", values="accuracy")
    accuracy.loc[["set 0", "set 1"], "classifier 2"] = -9
    ranks = result.table("ranks").set_index("classifier")
    assert ranks["mean_rank"].to_dict() == accuracy.rank(axis=1, ascending=False).mean().to_dict()
    assert ranks["unscored"]["classifier 2"] == 2
    expected = ranking.wilcoxon((accuracy["classifier 0"] - accuracy["classifier 2"]).to_numpy())
    assert result.table("posthoc")["statistic"][1] == expected.statistic
    assert "for want of a usable score: classifier 2 on set 0 and set 1" in said(result, "ranks")


def test_versions_of_the_same_rows_count_once(tmp_path):
    frame, pair = samples.frame(rows=90), ["J48", "IBk"]
    frame.insert(0, "height", np.arange(90) ** 2 % 17 / 3)
    frame.to_csv(file := tmp_path / "tiles.csv", index=False)
    frame.drop(columns="depth").to_excel(tmp_path / "fewer.xlsx", index=False)
    versions = [
        {"source": file},
        {"source": file, "ignore": ["width", "depth"]},
        {"source": file, "target": "width", "bins": 3, "ignore": "grade"},
        {"source": file, "first_rows": 40},
        {"source": tmp_path / "fewer.xlsx"},
        {"source": frame[["width", "grade"]]},
    ]
    others = [{"source": samples.frame(seed, rows=90)} for seed in (1, 2)]
    result = wb.run({"datasets": [*versions, *others, "iris"], "classifiers": pair})
    assert result.table("friedman")["datasets"][0] == 4
    assert said(result, "ranks").count("(the same rows as tiles)") == 5
    result.save(tmp_path / "run")
    assert wb.score(tmp_path / "run").table("friedman")["datasets"][0] == 4


def test_public_data_sets_are_not_taken_for_versions_of_each_other(shared, mirror):
    files = [file for file in (shared / "data" / "arff").glob("*.arff") if file.stem != "letter"]
    result = wb.compare([*files, "uci:ecoli", "uci:ionosphere"], ["ZeroR", "ZeroR"], folds=2)
    assert across.standings(result.analysis).matrix.left_out == [
        f"{name} (2) (the same rows as {name})"
        for name in (file.stem for file in files)
        if name in ("ecoli", "ionosphere")
    ]


@given(st.integers(2, 9), st.integers(0, 10**6))
def test_bars_join_exactly_the_pairs_that_are_alike(count, seed):
    random = np.random.default_rng(seed)
    alike = {pair for pair in combinations(range(count), 2) if random.random() < 0.6}
    groups = ranking.cliques(count, alike)
    assert {pair for group in groups for pair in combinations(group, 2)} == alike


def bars(figure):
    return [line.get_xdata() for line in figure.axes[0].lines if line.get_marker() == "o"]


def test_diagram_shows_a_bar_for_tied_ranks():
    result = wb.score(samples.INPUTS / "cd-bar-for-tied-ranks" / "predictions.csv")
    assert result.table("ranks")["mean_rank"].tolist()[1:3] == [2.5, 2.5]
    [(left, right)] = bars(result.figure("cd"))
    assert left + 0.05 < 2.5 < right - 0.04


def test_diagram_shows_a_group_that_skips_a_neighbour():
    standings = across.standings(wb.Result(samples.synthetic_run(12, 3)).analysis)
    ends = {standings.ranks[index].classifier for index in (0, 2)}
    posthoc = [replace(p, better=None if {p.a, p.b} == ends else p.a) for p in standings.posthoc]
    assert rank_diagram.alike_groups(replace(standings, posthoc=posthoc)) == [[0, 2]]


def test_diagram_against_a_baseline_shows_only_its_pairs():
    result = wb.Result(samples.synthetic_run(12, 7, rows=40)).using(baseline="classifier 3")
    alike = result.table("posthoc")["better"].isna().sum()
    [dots] = bars(figure := result.figure("cd"))
    assert 1 < len(dots) == alike + 1 < 7
    assert "cannot tell from classifier 3" in figure.axes[0].get_xlabel()


def test_nemenyis_ruler_is_the_critical_difference():
    result = wb.Result(samples.synthetic_run(14, 4))
    assert not [line for line in result.figure("cd").axes[0].lines if line.get_marker() == "|"]
    lines = result.using(nemenyi=True).figure("cd").axes[0].lines
    [(start, end)] = [line.get_xdata() for line in lines if line.get_marker() == "|"]
    assert end - start == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3)
