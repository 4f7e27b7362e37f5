"""Each fault for real: a failing classifier, a dying JVM, a killed parent, a full disk."""

import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import processes
import weka_bridge as wb
from weka_bridge.workers.process import Worker

ENDLESS = "MultilayerPerceptron -N 100000000"
SWEEP = [
    "compare",
    "iris",
    "credit-g",
    "-W",
    "J48",
    "-W",
    "JRip",
    "--repeats",
    "3",
    "--format",
    "csv",
]
KILLS = int(os.environ.get("WEKA_BRIDGE_TEST_KILLS", "3"))


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        ("functions.SGD", {}, "multi-valued nominal class"),
        (
            'FilteredClassifier -F "weka.filters.unsupervised.attribute.Remove -R 99"',
            {},
            "range",
        ),
        ("ClassificationViaRegression -W weka.classifiers.lazy.KStar -- -E", {}, "System.exit"),
        ("RandomCommittee -I 1000000000", {"heap": "128m"}, "out of memory. Raise `heap=`"),
        (ENDLESS, {"timeout": 2}, "more than 2 seconds. Raise `timeout=`"),
    ],
    ids=["rejects", "throws", "exits", "heap", "timeout"],
)
def test_a_failing_classifier_costs_only_its_own_evaluation(
    empty_cache, iris, spec, options, cause
):
    result = wb.compare("iris", ["KStar", spec, "JRip"], jobs=3, **options)
    [failure] = result.failures
    assert (failure.classifier, cause in failure.cause) == (spec, True)
    expected = iris.scores().set_index("classifier").loc[["KStar", "JRip"]]
    assert result.scores().set_index("classifier").equals(expected)
    assert " ".join(result.render().split()).count("Left out, with no result") == 3
    planned = wb.plan({"datasets": "iris", "classifiers": ["KStar", spec]})
    assert planned["cached"].tolist() == [10, 0]


def test_one_failed_fold_fails_the_evaluation(cli, tmp_path):
    rows = "".join(f"{i % 7 - (i == 0)}.5,{'ab'[i % 2]}\n" for i in range(20))
    (file := tmp_path / "one-negative.csv").write_text("x,c\n" + rows)
    outcome = cli("compare", file, "-W", "NaiveBayesMultinomial", "-W", "J48", "--format", "json")
    assert outcome.status == 1
    assert [score["classifier"] for score in outcome.json["scores"]] == ["J48"]
    assert "Failed: NaiveBayesMultinomial on one-negative" in outcome.err


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(empty_cache, ending):
    parent = processes.start("compare", "iris", "-W", ENDLESS)
    [worker] = processes.wait_until(lambda: processes.workers(parent))
    processes.wait_until(lambda: sum(worker.cpu_times()[:2]) > 2.5)
    parent.send_signal(ending)
    _, said = parent.communicate(timeout=60)
    processes.wait_until(lambda: processes.is_gone(worker))
    assert parent.returncode == (130 if ending == signal.SIGINT else -9)
    assert "Traceback" not in said


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, private_folders):
    file = tmp_path_factory.mktemp("unbroken") / "predictions.csv"
    return processes.run(*SWEEP, "--predictions", file).stdout, file.read_bytes()


def finishes_as_unbroken(tmp_path, unbroken):
    done = processes.run(*SWEEP, "--predictions", tmp_path / "p.csv")
    assert (done.returncode, done.stdout, (tmp_path / "p.csv").read_bytes()) == (0, *unbroken)


@pytest.mark.parametrize("seed", range(KILLS))
def test_kill_at_any_moment_then_resume(empty_cache, tmp_path, unbroken, seed):
    chance = random.Random(seed)
    moment, parent = chance.randrange(-3, 25), processes.start(*SWEEP)
    processes.wait_until(lambda: len(processes.entries(empty_cache)) >= moment)
    time.sleep(chance.uniform(0, 0.01 if moment > 0 else 0.6))
    parent.kill()
    parent.communicate()
    finishes_as_unbroken(tmp_path, unbroken)


def test_killed_worker_is_replaced(empty_cache, unbroken):
    parent = processes.start(*SWEEP)
    processes.wait_until(lambda: len(processes.entries(empty_cache)) > 15)
    processes.workers(parent)[0].kill()
    assert (parent.communicate()[0], parent.returncode) == (unbroken[0], 0)


def test_two_runs_share_a_cache(empty_cache, unbroken):
    both = [processes.start(*SWEEP) for _ in range(2)]
    assert [each.communicate()[0] for each in both] == [unbroken[0]] * 2


def test_damaged_entries_are_recomputed(empty_cache, tmp_path, unbroken):
    processes.run(*SWEEP)
    entries = sorted(processes.entries(empty_cache))
    for index, entry in enumerate(entries):
        content = entry.read_bytes()
        damages = [content[:-8] + b"\1" * 8, content[:40], b"", entries[-1].read_bytes()]
        entry.write_bytes(damages[index % 4])
    for archive in empty_cache.glob("java/*"):
        archive.write_bytes(b"nonsense")
    finishes_as_unbroken(tmp_path, unbroken)


def test_full_disk_loses_nothing(empty_cache, tmp_path, unbroken):
    resource = pytest.importorskip("resource")
    wb.compare("iris", "J48").save(tmp_path / "run")

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    full = processes.run(*SWEEP, "--out", tmp_path / "run", preexec_fn=no_room)
    assert (full.returncode, full.stdout) == (2, unbroken[0])
    assert "Cannot write" in full.stderr
    assert wb.load(tmp_path / "run").run.classifiers == ["J48"]
    assert not list(tmp_path.rglob(".*"))
    finishes_as_unbroken(tmp_path, unbroken)


def test_script_with_no_guard_forks_and_interrupts(tmp_path):
    for shadow in ("metrics", "jpype", "weka"):
        (tmp_path / f"{shadow}.py").write_text("raise SystemExit('shadowed')")
    (tmp_path / "script.py").write_text(
        f"""
import os, signal, threading
import weka_bridge as wb

def show():
    print(wb.compare("iris", "J48", cache=False).scores()["accuracy"][0], flush=True)

show()
if (child := os.fork()) == 0:
    show()
    raise SystemExit
os.waitpid(child, 0)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    wb.compare("iris", "{ENDLESS}")
except KeyboardInterrupt:
    show()
"""
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert done.stdout.split() == ["0.96"] * 3, done.stderr


def test_worker_is_reused_and_ends_with_its_setup():
    wb.compare("iris", "J48", cache=False, heap="256m")
    before = processes.workers(psutil.Process())
    wb.compare("iris", "J48", cache=False, heap="256m", seed=2)
    # Workers of earlier tests may end meanwhile, as their results are collected.
    assert {*processes.workers(psutil.Process())} <= {*before}
    wb.compare("iris", "J48", cache=False)
    newest = max(before, key=psutil.Process.create_time)
    processes.wait_until(lambda: processes.is_gone(newest))


def test_threads_with_different_settings_keep_one_jvm_each(empty_cache, monkeypatch):
    started, start = [], Worker.__init__
    monkeypatch.setattr(Worker, "__init__", lambda *given: started.append(start(*given)))
    with ThreadPoolExecutor() as pool:
        runs = [
            pool.submit(wb.compare, "iris", "J48", heap=heap, cache=False)
            for heap in ("301m", "302m")
        ]
    assert [len(run.result().predictions()) for run in runs] == [150, 150]
    assert len(started) == 2
