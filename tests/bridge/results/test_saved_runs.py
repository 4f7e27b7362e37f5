import json
import multiprocessing
import os
import pickle
import zipfile
from pathlib import Path

import pytest

import loopback
import weka_bridge as wb
from weka_bridge.storage import spool


def test_round_trip(arffs, tmp_path):
    (tmp_path / "costs").write_text("4 4\n" + "1 2 3 4\n" * 4)
    result = wb.compare(arffs["weighted"], repeats=2, cost=tmp_path / "costs", positive="high")
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "paper.tex").write_text("mine")
    result.save(tmp_path / "run")
    loaded = wb.load(tmp_path / "run")
    loaded.save(tmp_path / "run")
    assert repr(loaded) == repr(result)
    for copy in (
        loaded,
        wb.load(tmp_path / "run" / "run.zip"),
        pickle.loads(pickle.dumps(loaded)),
    ):
        assert copy.render("json", ["models"]) == result.render("json", ["models"])
        assert copy.predictions().equals(result.predictions())
        assert copy.report("JRip", repeat=2) == result.report("JRip", repeat=2)
    assert sorted(path.name for path in (tmp_path / "run").iterdir()) == [
        "paper.tex",
        "report.html",
        "run.zip",
    ]


def test_forked_processes_read_their_own_predictions(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 0)
    cell = wb.compare("iris", "J48", repeats=20).run.problems[0].evaluations["J48"]
    rows = [p.row.tobytes() for p in cell.repeats]

    def read():
        os._exit(any([p.row.tobytes() for p in cell.repeats] != rows for _ in range(200)))

    readers = [multiprocessing.get_context("fork").Process(target=read) for _ in range(3)]
    for act in ("start", "join"):
        for reader in readers:
            getattr(reader, act)()
    assert [reader.exitcode for reader in readers] == [0, 0, 0]


def test_version_1_still_opens():
    fixtures = Path(__file__).parents[2] / "fixtures"
    result = wb.load(fixtures / "run-version-1.zip")
    assert result.run.classifiers == ["J48", "RandomTree -U", "KStar"]
    assert [failure.classifier for failure in result.failures] == ["KStar"]
    assert "J48 pruned tree" in result.report("J48")
    assert len(result.predictions()) == 360
    expected = json.loads((fixtures / "run-version-1.json").read_text())
    for name, values in expected.items():
        assert result.scores()[name].tolist() == pytest.approx(values)


def test_version_1_opens_predictions_that_were_scored():
    result = wb.load(Path(__file__).parents[2] / "fixtures" / "scored-version-1.zip")
    assert result.scores()["accuracy"].tolist() == [1, 0.5]


def test_version_1_keeps_its_figures_and_gets_the_verdict_of_each_protocol(tmp_path):
    fixtures = Path(__file__).parents[2] / "fixtures"
    expected = json.loads((fixtures / "protocols-version-1.json").read_text())
    result = wb.load(fixtures / "protocols-version-1.zip")
    result.save(tmp_path)
    tests = dict.fromkeys(["folds", "5x2", "groups", "repeated groups", "other"], "jackknife")
    for each in (result, wb.load(tmp_path), wb.score(fixtures / "predictions-version-1.csv.gz")):
        for name, values in expected["scores"].items():
            assert each.scores()[name].tolist() == pytest.approx(values, abs=1e-12)
        assert each.mcnemar().set_index("dataset")["z"].drop("training").to_dict() == expected["z"]
        assert each.verdicts().set_index("dataset")["test"].to_dict() == tests | {
            "holdout": "mcnemar"
        }
        assert each.run.problem("groups").design.tested == "groups"
    assert result.run.problem("repeated groups").design.tested == "groups"
    assert result.table("friedman")["datasets"][0] == 2


def test_later_version_and_damage_are_named(iris, tmp_path):
    iris.save(tmp_path)
    saved = tmp_path / "run.zip"
    content = saved.read_bytes()
    manifest = json.loads(zipfile.ZipFile(saved).read("run.json")) | {"version": 3}
    damages = {
        "Upgrade weka-bridge": loopback.zipped({"run.json": json.dumps(manifest)}),
        "damaged": content[:100] + bytes(30) + content[130:],
    }
    for message, damaged in damages.items():
        saved.write_bytes(damaged)
        with pytest.raises(wb.InputError, match=message):
            wb.load(tmp_path)
