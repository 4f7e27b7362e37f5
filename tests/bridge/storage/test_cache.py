import shutil

import numpy as np
import pytest

import processes
import samples
import weka_bridge as wb
from weka_bridge.storage import spool
from weka_bridge.workers import spawning

STUDY = {"datasets": ["iris"], "classifiers": ["J48"]}


def test_only_the_new_part_is_computed(empty_cache):
    assert not wb.run(STUDY).table("models")["cached"][0]
    more = STUDY | {
        "classifiers": ["trees.J48 -C 0.25 -M 2", "J48 -M 3"],
        "protocol": {"repeats": 2},
    }
    assert wb.plan(more)[["tasks", "cached"]].to_numpy().tolist() == [[20, 10], [20, 0]]
    assert wb.run(more).table("models")["cached"].tolist() == [True, False]
    assert wb.plan(STUDY, seed=2)["cached"][0] == 10
    assert wb.plan(STUDY, folds=5)["cached"][0] == 0
    assert wb.plan(STUDY | {"datasets": [{"source": "iris", "ignore": 1}]})["cached"][0] == 0


def test_cached_run_starts_no_jvm(arffs, monkeypatch, tmp_path):
    first = wb.compare([arffs["messy"], "iris"])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spawning.subprocess, "Popen", lambda *_, **__: pytest.fail("started a JVM"))
    again = wb.compare([shutil.copy(arffs["messy"], tmp_path), "iris"])
    assert again.predictions().equals(first.predictions())
    with pytest.raises(pytest.fail.Exception):
        wb.compare("iris", cache=False)


def test_changed_files_are_noticed(tmp_path):
    costs, data = tmp_path / "costs.txt", tmp_path / "data.csv"
    spec, seen = f"CostSensitiveClassifier -C {costs} -M", []
    for matrix, seed in (("0 1\n9 0", 0), ("0 9\n1 0", 0), ("0 9\n1 0", 1)):
        costs.write_text(f"2 2\n{matrix}\n")
        samples.frame(seed, labels=("a", "b")).to_csv(data, index=False)
        result = wb.compare(data, spec, labels="a,b")
        seen.append((set(result.predictions()["predicted"]), result.table("models")["cached"][0]))
    assert seen == [({"b"}, False), ({"a"}, False), ({"a"}, False)]


@pytest.mark.parametrize("variable", ["FOLDER", "user.dir"])
def test_a_file_named_through_a_variable_is_in_the_key(tmp_path, monkeypatch, variable):
    spec, seen = f"InputMappedClassifier -M -L ${{{variable}}}/saved.model", []
    for folder, label in (("one", "a"), ("one", "b"), ("other", "a")):
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        monkeypatch.setenv("FOLDER", str(tmp_path / folder))
        samples.frame(labels=("a", "b", label)).to_csv("train.csv", index=False)
        wb.evaluate("ZeroR -t train.csv -no-cv -d saved.model")
        seen += {*wb.compare(samples.frame(labels=("a", "b")), spec).predictions()["predicted"]}
    assert seen == ["a", "b", "a"]


def test_results_do_not_depend_on_jobs_or_on_the_spool(arffs, monkeypatch):
    one = wb.compare(arffs["messy"], jobs=1, repeats=2, cache=False)
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 100)
    assert (
        wb.compare(arffs["messy"], jobs=5, repeats=2, cache=False)
        .predictions()
        .equals(one.predictions())
    )


def test_show_and_clear(empty_cache, cli):
    wb.compare("iris", "J48", cache=False)
    assert not processes.entries(empty_cache)
    wb.compare("iris", "J48")
    (empty_cache / "results" / "mine.txt").write_text("not the cache's")
    assert f"results {len(processes.entries(empty_cache))}" in " ".join(cli("cache").out.split())
    assert cli("cache", "clear").status == 0
    assert not processes.entries(empty_cache)
    assert (empty_cache / "results" / "mine.txt").exists()


def test_cache_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("WEKA_BRIDGE_CACHE", str(tmp_path / "file" / "cache"))
    result = wb.compare("iris", "J48")
    assert result.scores()["accuracy"][0] == 0.96
    assert "not cached" in result.notes[0]


def test_a_runs_predictions_cannot_be_changed_but_the_users_arrays_can(tmp_path):
    cost = np.array([[0.0, 1], [5, 0]])
    (result := wb.compare("credit-g", "ZeroR", cost=cost)).save(tmp_path / "run")
    for each in (result, wb.load(tmp_path / "run")):
        with pytest.raises(ValueError, match="read-only"):
            each.run.evaluations()[0][1].repeats[0].probabilities[:] = 0
    cost[1, 0] = 50
    assert result.scores()["average_cost"].tolist() == [1.5]
