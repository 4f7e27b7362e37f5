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
    with pytest.raises(wb.InputError, match="--class"):
        wb.score(PLAIN.rename(columns={"truth": "species"}))
    with pytest.raises(wb.InputError, match="--ignore 'score'"):
        wb.score(PLAIN.assign(score=0.25))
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
