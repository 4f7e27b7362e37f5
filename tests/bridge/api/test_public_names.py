"""What editors, `help()` and type checkers see of the public names."""

import doctest
import inspect
import pydoc
import re
import subprocess
import sys

import pytest

import weka_bridge as wb
from weka_bridge.options import Execution, Filtering, Preparation, Protocol
from weka_metrics.declaring import names_of
from weka_metrics.options import AnalysisOptions

WITH_OPTIONS = ["compare", "evaluate", "plan", "profile", "reproduce", "run", "score"]


def public():
    found = {"weka_bridge": wb} | {name: getattr(wb, name) for name in wb.__all__}
    for kind in (wb.Result, wb.Profile, wb.Graph, wb.WekaClassifier):
        for name, member in vars(kind).items():
            if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, property)):
                found[f"{kind.__name__}.{name}"] = member
    return found


@pytest.mark.parametrize("name", public())
def test_has_an_example_that_runs(name, request, tmp_path, monkeypatch):
    if name == "reproduce":
        request.getfixturevalue("mirror")
    monkeypatch.chdir(tmp_path)
    text, said = inspect.getdoc(public()[name]), []
    example = doctest.DocTestParser().get_doctest(text, {"wb": wb}, name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, out=said.append)
    assert outcome.attempted and not outcome.failed, "".join(said)


def test_compare_takes_and_explains_every_option():
    options = names_of(Preparation, Protocol, Filtering, Execution, AnalysisOptions)
    assert {*inspect.signature(wb.compare).parameters} == {"data", "classifiers", *options}
    text = pydoc.render_doc(wb.compare, renderer=pydoc.plaintext)
    assert [name for name in options if not re.search(rf"(?m)^ +{name}: \w", text)] == []
    assert "seed: int = 1" in text and "**" not in text


@pytest.mark.parametrize("name", WITH_OPTIONS)
def test_an_unknown_keyword_gets_a_suggestion(name):
    word = "alpha" if name == "score" else "jobs"
    with pytest.raises(wb.InputError, match=f"Did you mean {word}"):
        getattr(wb, name)("iris", **{word + "s": 1})


def test_a_type_checker_sees_the_same_keywords_and_their_types(tmp_path):
    functions = [f"wb.{name}" for name in WITH_OPTIONS] + ["wb.Result.using"]
    lines = [
        "import pandas as pd, weka_bridge as wb",
        "wb.compare(pd.DataFrame(), classifiers=['J48'], ignore=['id', 2], holdout=66, heap='4g')",
        "wb.compare('iris', keep='id').using(alpha=0.01).scores()",
        "wb.compare('iris', folds='ten')",
        "wb.compare('iris').using(folds=3)",
        *(f"reveal_type({each})" for each in functions),
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "use.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"use.py:(\d+): error", said) == ["4", "5"], said
    for name, revealed in zip(functions, re.findall(r"Revealed type is (.*)", said), strict=True):
        at_run_time = {*inspect.signature(eval(name)).parameters} - {"self"}
        assert {*re.findall(r"(\w+): ", revealed)} - {"result"} == at_run_time


def test_every_public_annotation_can_be_evaluated():
    functions = [each for each in public().values() if inspect.isfunction(each)]
    assert all("return" in inspect.get_annotations(each) for each in functions)
