"""`reproduce`: the thesis, as an ordinary study."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from weka_bridge.api.study import run
from weka_bridge.api.thesis.presentation import ThesisPresentation
from weka_bridge.results.result import Result
from weka_metrics.errors import choose

STUDY = Path(__file__).with_name("thesis.toml")
TUNING = STUDY.with_name("thesis-tuning.toml")


def reproduce(
    study: str = "thesis", *, tuned: bool = False, only: Any = (), **options: Any
) -> Result:
    """Rerun Patra and Prasad's McNemar thesis on its nine UCI data sets.

    `tuned` adds each classifier tuned inside the training folds. `only` keeps the data sets
    with these names or groups. Other options are those of `run`.
    """
    choose(study, ["thesis"], "study to reproduce named")
    result = run(tomllib.loads(study_text(tuned=tuned)), only=only, **options)
    marked = replace(result.run, provenance=replace(result.run.provenance, study="thesis"))
    return replace(result, run=marked, presentation=ThesisPresentation())


def study_text(*, tuned: bool = False) -> str:
    """The study file, to copy and change."""
    files = [STUDY, TUNING] if tuned else [STUDY]
    return "\n".join(file.read_text("utf-8") for file in files)
