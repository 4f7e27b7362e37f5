"""A cached answer is served only while nothing that it depends on has changed."""

import subprocess
import sys

import pytest

OWN = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
{top}
class Own(ClassifierMixin, BaseEstimator):
    def __init__(self, shift=0):
        self.shift = shift
    def fit(self, x, y):
        return self
    def predict(self, x):
        {inside}
        return np.full(len(x), answer + self.shift)
"""
RUN = """
import weka_bridge as wb
def run(estimator):
    data = [[n % 7] for n in range(30)], [n % 3 for n in range(30)]
    result = wb.compare(data, estimator, folds=2)
    [(_, evaluation)] = result.run.evaluations()
    print(*set(result.predictions().predicted), evaluation.model.cached)
"""


@pytest.fixture
def script(empty_cache, tmp_path):
    def run(code):
        (tmp_path / "script.py").write_text(RUN + code)
        command = [sys.executable, "script.py"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


def test_a_class_in_a_script(script):
    first, edited = (OWN.format(top="", inside=f"answer = {n}") for n in (0, 1))
    by_global = OWN.format(top="answer = 2", inside="pass")
    assert script(first + "run(Own())") == ["0 False"]
    steps = [first, "run(Own()); run(Own(1))", edited, "run(Own())", by_global, "run(Own())"]
    steps += ["answer = 0", "run(Own())"]
    assert script("\n".join(steps)) == ["0 True", "1 False", "1 False", "2 False", "0 False"]


def test_a_module_that_is_only_imported_while_predicting(script, tmp_path):
    (tmp_path / "own.py").write_text(OWN.format(top="", inside="from helper import answer"))
    (tmp_path / "helper.py").write_text("answer = 0")
    assert script("run('python:own.Own')") == ["0 False"]
    edit = "open('helper.py', 'w').write('answer = {}'); run('python:own.Own')"
    steps = ["run('python:own.Own')", edit.format(1), edit.format(2)]
    assert script("\n".join(steps)) == ["0 True", "1 False", "2 False"]


def test_an_upgraded_library(script, tmp_path):
    (tmp_path / "library-1.0.dist-info").mkdir()
    code = OWN.format(top="", inside="answer = 0") + "run(Own()); run(Own())"
    assert script(code) == ["0 False", "0 True"]
    (tmp_path / "library-1.0.dist-info").rename(tmp_path / "library-1.1.dist-info")
    assert script(code) == ["0 False", "0 True"]


def test_a_setting_that_is_made_while_the_script_runs(script, tmp_path):
    (tmp_path / "own.py").write_text(OWN.format(top="", inside="from helper import answer"))
    (tmp_path / "helper.py").write_text("answer = 0")
    code = "import own, helper; run(own.Own()); helper.answer = 2; run(own.Own())"
    assert script(code) == ["0 False", "2 False"]
    assert script(code) == ["0 True", "2 True"]


def test_a_file_that_is_named_in_the_code(script):
    own = OWN.format(top="", inside="answer = int(open('answer.txt').read())")
    steps = (f"open('answer.txt', 'w').write('{n}'); run(Own())" for n in (0, 0, 1))
    assert script(own + "\n".join(steps)) == ["0 False", "0 True", "1 False"]


def test_the_environment_reaches_a_process_that_is_already_running(script):
    own = OWN.format(top="import os", inside="answer = int(os.environ['ANSWER'])")
    steps = "os.environ['ANSWER'] = '0'; run(Own()); os.environ['ANSWER'] = '1'; run(Own(1))"
    assert script(own + steps) == ["0 False", "2 False"]
