"""Nothing of the user's is lost."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import samples
import weka_bridge as wb


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path, monkeypatch, iris):
    monkeypatch.chdir(tmp_path)
    for name in ("data.arff", "other.arff", "sets/a.arff"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(samples.messy_arff(len(name)))
    Path("s.toml").write_text('datasets = ["data.arff", "other.arff"]\nclassifiers = "J48"')
    Path("c.cost").write_text("4 4\n" + "0 1 2 3\n" * 4)
    Path("link.csv").symlink_to("data.arff")
    Path("mine").mkdir()
    Path("mine/report.html").write_text("my own report")
    iris.save("run")
    iris.save_predictions("p.csv")


@pytest.mark.parametrize(
    "command",
    [
        "run s.toml --experimenter data.arff",
        "run s.toml --only data --experimenter other.arff",
        "run s.toml --predictions s.toml",
        "compare sets --experimenter sets/a.arff",
        "compare data.arff --predictions link.csv",
        "compare data.arff -T other.arff --experimenter other.arff",
        "compare data.arff -W CostSensitiveClassifier_-C_c.cost --predictions c.cost",
        "compare data.arff --predictions x --experimenter ./x",
        "compare data.arff --out new --predictions new/report.html",
        "compare data.arff --out new --predictions new",
        "compare data.arff --out mine",
        "show run --predictions run/run.zip",
        "score run p.csv --out run",
        "score p.csv --predictions p.csv",
        "evaluate J48 -t data.arff -d data.arff",
        "profile data.arff -o curves.gif",
    ],
)
def test_is_refused_before_any_work(folder, cli, empty_cache, command):
    before = contents()
    outcome = cli(*(word.replace("_", " ") for word in command.split()))
    assert (outcome.status, outcome.out) == (2, "")
    assert {p: c for p, c in contents().items() if p.parts[0] != "cache"} == before
    assert wb.plan("s.toml")["cached"].sum() == 0


def test_in_python_too(folder):
    before, result = contents(), wb.compare("data.arff", "J48")
    for save, target in (
        (result.save_experimenter, "data.arff"),
        (result.using(alpha=0.1).save_predictions, "link.csv"),
        (result.save_predictions, "run/run.zip"),
        (result.save, "mine"),
        (wb.score("p.csv").save_predictions, "p.csv"),
    ):
        with pytest.raises(wb.InputError, match=r"also an input|saved run"):
            save(target)
    assert contents() == before


def test_a_saved_run_guards_its_inputs_from_any_folder(folder, cli, monkeypatch):
    wb.compare("data.arff", "J48", test="other.arff", cost="c.cost").save("run")
    monkeypatch.chdir("sets")
    for target in ("../data.arff", "../other.arff", "../c.cost"):
        assert "also an input" in cli("show", "../run", "--predictions", target).err
        with pytest.raises(wb.InputError, match="also an input"):
            wb.load("../run").save_predictions(target)
    wb.load("../run").save("../run")


def test_a_replaced_file_keeps_its_mode(folder, cli):
    for name, mode in (("p.csv", 0o600), ("run/report.html", 0o664)):
        Path(name).chmod(mode)
        assert cli("show", "run", "--out", "run", "--predictions", "p.csv").status == 0
        assert stat.S_IMODE(Path(name).stat().st_mode) == mode


def test_a_closed_pipe_loses_no_file(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "weka_bridge", "compare", "iris", "credit-g", "-W", "J48"]
    done = subprocess.run([*command, "--out", tmp_path], stdout=writing, stderr=writing)
    os.close(writing)
    assert (done.returncode, len(wb.load(tmp_path).scores())) == (0, 2)
