import numpy as np
import pandas as pd
import pytest

import samples
import weka_bridge as wb

SHARED = ["dataset", "classifier", "n", "unclassified", "k", "accuracy", "kappa", "ema", "nit"]
PLAIN = pd.DataFrame(
    {"truth": [1, 1, 2, 2, 2, 1], "svm": [1.0, 2, 2, 2, 2, 1], "tree": [2, 2, 1, None, 2, 1]}
)


def test_our_predictions_come_back(arffs, tmp_path, cli, monkeypatch):
    awkward = samples.frame(labels=("=1+1", "-", "'@x", "01", "1"))
    result = wb.compare(
        {"=cmd": awkward, "w": arffs["weighted"]}, ["J48", "RandomTree -U"], repeats=2, folds=3
    )
    result.save_predictions(file := tmp_path / "p.csv")
    assert "\n'=cmd,J48," in file.read_text()
    monkeypatch.setenv("WEKA_BRIDGE_JAVA", str(tmp_path))
    for scored in (wb.score(file), wb.score(result.predictions())):
        pd.testing.assert_frame_equal(
            scored.scores()[[*SHARED, "rmse", "roc_area"]],
            result.scores()[[*SHARED, "rmse", "roc_area"]],
        )
        pd.testing.assert_frame_equal(scored.mcnemar(), result.mcnemar())
        assert scored.verdicts()["p"].tolist() == pytest.approx(result.verdicts()["p"].tolist())
        assert scored.run.problems[0].labels == result.run.problems[0].labels
    assert cli("score", file).status == 0


def test_plain_table(tmp_path):
    PLAIN.to_csv(tmp_path / "plain.csv")
    for source in (PLAIN, tmp_path / "plain.csv"):
        result = wb.score(source)
        assert result.scores()[["accuracy", "unclassified", "k"]].to_numpy().tolist() == [
            [5 / 6, 0, 2],
            [2 / 6, 1, 2],
        ]
        assert result.mcnemar()[["n_ss", "n_sf", "n_fs", "n_ff"]].iloc[0].tolist() == [2, 3, 0, 1]
        assert result.scores()["rmse"].isna().all()
    with pytest.raises(wb.InputError, match="target="):
        wb.score(PLAIN.rename(columns={"truth": "species"}))
    with pytest.raises(wb.InputError, match="ignore='score'"):
        wb.score(PLAIN.assign(score=0.25))
    assert wb.score(PLAIN.assign(score=0.25), keep="score").scores()["accuracy"][2] == 0
    with pytest.raises(wb.InputError, match="same row twice"):
        wb.score(pd.concat([PLAIN.assign(row=range(6))] * 2))


def test_rows_are_paired_by_id_or_refused():
    a = PLAIN[["truth", "svm"]].assign(id=list("uvwxyz"))
    b = PLAIN[["truth", "tree"]].assign(id=list("uvwxyz"))[::-1]
    assert wb.score([a, b]).mcnemar()["n_sf"][0] == 3
    for other, why in ((b[1:], "6 and 5 rows"), (b.assign(truth=1), "true class of 3 rows")):
        result = wb.score([a, other.assign(tree=other["truth"])])
        assert (len(result.scores()), len(result.mcnemar())) == (2, 0)
        assert any("McNemar is refused" in note and why in note for note in result.notes)


@pytest.mark.parametrize(
    "flags",
    [
        ["-p", "0"],
        ["-p", "1-3", "-distribution"],
        ["-classifications", "CSV -distribution -p 1"],
        ["-classifications", "CSV -use-tab"],
    ],
)
def test_wekas_own_output(weka, arffs, tmp_path, flags):
    specs = {"J48": ["J48"], "RandomTree -U": ["RandomTree", "-U"]}
    for name, words in specs.items():
        (tmp_path / f"{name}.txt").write_text(weka.report([*words, "-t", arffs["messy"], *flags]))
    scored, ours = wb.score(sorted(tmp_path.iterdir())), wb.compare(arffs["messy"], list(specs))
    pd.testing.assert_frame_equal(scored.scores()[SHARED[1:]], ours.scores()[SHARED[1:]])
    assert scored.mcnemar()["z"][0] == ours.mcnemar()["z"][0]
    assert scored.predictions()["fold"].tolist() == ours.predictions()["fold"].tolist()
    assert any("no row ids" in note for note in scored.notes)
    if "distribution" in flags[-1]:
        assert scored.scores()["rmse"].tolist() == pytest.approx(
            ours.scores()["rmse"].tolist(), abs=1e-3
        )


def test_confusion_matrices(iris, tmp_path):
    matrix, labels = [[49, 1, 0], [0, 47, 3], [0, 2, 48]], ["s", "ve", "vi"]
    frame = pd.DataFrame(matrix, labels, labels)[labels[::-1]]
    frame.to_csv(tmp_path / "named.csv", sep=";")
    np.savetxt(tmp_path / "bare.txt", matrix, "%d")
    (tmp_path / "report.txt").write_text(iris.report("J48"))
    for source in (matrix, np.array(matrix), frame, *tmp_path.iterdir()):
        assert (
            wb.score(source).scores()[SHARED[2:]].iloc[0].tolist()
            == iris.scores()[SHARED[2:]].iloc[0].tolist()
        )
    both = wb.score({"a": matrix, "b": matrix})
    assert (both.run.classifiers, both.mcnemar().empty) == (["a", "b"], True)
    assert not both.table("intervals").empty


def test_outside_model_joins_a_result(iris):
    own = iris.predictions().query("classifier == 'IBk'").sort_values("row")
    outside = pd.DataFrame(
        {"actual": own["actual"].to_numpy(), "copy": own["predicted"].to_numpy()}
    )
    pair = wb.score([iris, outside]).mcnemar().query("a == 'IBk' and b == 'copy'").iloc[0]
    assert (pair["n_sf"], pair["n_fs"], pair["p_exact"]) == (0, 0, 1)


@pytest.mark.parametrize(
    "protocol",
    [
        {"training_set": True},
        {"five_by_two": True},
        {"holdout": 66, "repeats": 3},
        {"group": "stuff", "folds": 2},
    ],
)
def test_predictions_keep_their_protocols_test(protocol, tmp_path):
    result = wb.compare(samples.frame(), ["ZeroR", "IBk"], **protocol)
    result.save_predictions(tmp_path / "p.csv")
    pd.testing.assert_frame_equal(wb.score(tmp_path / "p.csv").verdicts(), result.verdicts())


def test_matrices_as_people_write_them(tmp_path):
    truth, answer = (
        np.repeat(["y", "n", "y", "n"], [40, 45, 10, 5]),
        np.repeat(["y", "n", "n", "y"], [40, 45, 10, 5]),
    )
    with_totals = pd.crosstab(truth, answer, margins=True)
    with_totals.to_excel(tmp_path / "totals.xlsx")
    (tmp_path / "turned.csv").write_text("predicted/actual,y,n\ny,40,5\nn,10,45\n")
    for source in (with_totals, *tmp_path.iterdir()):
        scores = wb.score(source, positive="y").scores().iloc[0]
        assert scores[["n", "k", "accuracy", "sensitivity"]].tolist() == [100, 2, 0.85, 0.8]
    with pytest.raises(wb.InputError, match="share no class label"):
        wb.score([with_totals, [[40, 10], [5, 45]]])
    (tmp_path / "german.csv").write_text(";y;n\ny;6.954;46\nn;412;2.588\n")
    with pytest.raises(wb.InputError, match=r"'6\.954' is ambiguous"):
        wb.score(tmp_path / "german.csv")


def test_answers_that_are_no_class():
    truth = pd.DataFrame({"actual": ["yes", "no"] * 20})
    assert wb.score(truth.assign(a=["NA", "no"] * 20)).scores()[["unclassified", "k"]].iloc[
        0
    ].tolist() == [20, 2]
    assert "answers 'maybe' in 1 rows" in wb.score(truth.assign(a=["maybe"] + ["no"] * 39)).notes[0]
    for answers in (["Yes"] + ["no"] * 39, ["yes."] + ["no"] * 39, ["yes", "0"] * 20):
        with pytest.raises(wb.InputError, match="no row has that class"):
            wb.score(truth.assign(a=answers))
    with pytest.raises(wb.InputError, match="true class, y_test or label"):
        wb.score(pd.DataFrame({"y_test": [0, 1], "label": [0, 1], "a": [0, 1]}))


def test_pandas_index_pairs_the_rows(tmp_path):
    a, b = PLAIN[["truth", "svm"]], PLAIN[["truth", "tree"]].iloc[[5, 1, 4, 3, 2, 0]]
    a.to_csv(tmp_path / "a.csv")
    b.to_csv(tmp_path / "b.csv")
    for sources in ([a, b], sorted(tmp_path.iterdir())):
        assert wb.score(sources).mcnemar()[["n_sf", "n_fs"]].iloc[0].tolist() == [3, 0]


def test_wekas_output_with_labels_that_end_in_a_number(tmp_path):
    samples.frame(labels=("stage 1", "stage 2")).to_csv(data := tmp_path / "data.csv", index=False)
    for flags in ([], ["-distribution"]):
        (tmp_path / "out.txt").write_text(wb.evaluate(["J48", "-t", data, "-p", "1", *flags]))
        assert wb.score(tmp_path / "out.txt").run.problems[0].labels == ("stage 1", "stage 2")


@pytest.mark.parametrize(
    ("data", "options", "why"),
    [
        ("iris", {"training_set": True}, "only one of J48 and IBk was tested on its training rows"),
        ("iris", {"leave_one_out": True}, "ran under 10-fold cross-validation, seed 1 and leave"),
        ("iris", {"seed": 2}, "seed 1 and 10-fold cross-validation, seed 2"),
        ("other", {}, "ran on different data of the same name"),
    ],
)
def test_unlike_runs_are_never_tested_as_alike(data, options, why):
    if data == "other":
        labels = np.repeat(["Iris-setosa", "Iris-versicolor", "Iris-virginica"], 50)
        data = {"iris": samples.frame(rows=150).assign(grade=labels)}
    one, other = wb.compare("iris", "J48"), wb.compare(data, "IBk", **options)
    for runs in ([one, other], [other, one]):
        result = wb.score(runs)
        assert result.verdicts().empty and "No verdict" in result.render()
    assert any(why in note for note in wb.score([one, other]).notes)


def test_runs_on_other_test_rows_of_the_same_classes_are_not_paired():
    train = samples.frame()
    moved = train.assign(width=train["width"] + 1, depth=train["depth"] * 2)
    one, other = (wb.compare(train, "J48", test=moved), wb.compare(train, "IBk", test=moved))
    assert len(wb.score([one, other]).verdicts()) == 1
    elsewhere = moved.assign(width=moved["width"] + 1, depth=moved["depth"] * 2)
    assert wb.score([one, wb.compare(train, "IBk", test=elsewhere)]).verdicts().empty


def test_joined_runs_keep_failures_notes_weights_and_costs(arffs, tmp_path):
    (cost := tmp_path / "c.cost").write_text("4 4\n" + "0 1 2 3\n" * 4)
    ours = wb.compare(arffs["weighted"], ["J48", "KStar"], cost=cost, resubstitution=True)
    copy = ours.predictions()[["row", "actual", "predicted"]].rename(columns={"predicted": "copy"})
    joined = wb.score([ours, copy])
    assert joined.failures == ours.failures != []
    assert set(ours.run.notes) < set(joined.notes)
    assert joined.scores()[["accuracy", "total_cost"]].round(9).nunique().tolist() == [1, 1]
    assert (
        joined.scores()["resubstitution_accuracy"][0] == ours.scores()["resubstitution_accuracy"][0]
    )
    fewer = wb.compare(arffs["weighted"], "J48", ignore="x")
    assert wb.score([ours, fewer]).verdicts()["p"].notna().all()


def test_na_among_true_classes_is_not_guessed():
    table = pd.DataFrame({"actual": ["yes", "no", "NA"] * 5, "a": ["yes", "no", "no"] * 5})
    with pytest.raises(wb.InputError, match="missing='NA' or nominal='actual'"):
        wb.score(table)
    assert wb.score(table, missing="NA").scores()[["n", "accuracy"]].iloc[0].tolist() == [10, 1]
    assert wb.score(table, nominal="actual").scores()["k"][0] == 3


@pytest.mark.parametrize("kept", ["repeat < 3", "repeat == 1", "fold == 1", "repeat + fold != 3"])
def test_any_subset_of_five_by_two_predictions_is_scored(kept):
    result = wb.score(
        wb.compare("credit-g", ["ZeroR", "OneR"], five_by_two=True).predictions().query(kept)
    )
    assert len(result.verdicts()) == 1
    assert "Exactly the table" in result.render(tables=["experimenter", "intervals"])


def test_scored_results_pair_though_only_one_names_its_folds():
    rows = wb.compare("iris", ["J48", "OneR"]).predictions()
    with_folds = rows[rows.classifier == "J48"][["row", "fold", "actual", "predicted"]]
    without = rows[rows.classifier == "OneR"][["row", "actual", "predicted"]]
    joined = wb.score([wb.score({"a": with_folds}), wb.score({"b": without})])
    assert joined.mcnemar().equals(wb.score({"a": with_folds, "b": without}).mcnemar())
    assert len(joined.mcnemar()) == 1
