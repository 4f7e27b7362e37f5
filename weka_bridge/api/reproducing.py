"""`reproduce`: the thesis, as an ordinary study."""

import tomllib
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from weka_bridge.api.arguments import Names
from weka_bridge.api.loading import marked
from weka_bridge.api.study import run
from weka_bridge.keywords import keywords_of
from weka_bridge.options import Execution, Protocol
from weka_bridge.results.result import Result
from weka_metrics.errors import choose
from weka_metrics.options import AnalysisOptions

STUDY = Path(__file__).with_name("thesis") / "thesis.toml"
TUNING = STUDY.with_name("thesis-tuning.toml")


@dataclass
class _Arguments(Protocol, Execution, AnalysisOptions):
    study: str = "thesis"
    _: KW_ONLY
    tuned: bool = False
    only: Names = ()


@keywords_of(_Arguments)
def reproduce(
    study: str = "thesis", *, tuned: bool = False, only: Names = (), **options: Any
) -> Result:
    """Rerun Patra and Prasad's McNemar thesis on its nine UCI data sets, which it downloads.

    Example:
        >>> result = wb.reproduce("thesis", only="zoo")
        >>> result.table("claims")["verdict"][3]
        'does not hold'

    Args:
        study: "thesis" is the only one.
        tuned: Add each classifier tuned inside the training folds.
        only: The names or the groups of the data sets to run, if not all.
    """
    choose(study, ["thesis"], "study to reproduce named")
    return marked(run(tomllib.loads(study_text(tuned=tuned)), only=only, **options), "thesis")


def study_text(*, tuned: bool = False) -> str:
    """The study file, to copy and change."""
    files = [STUDY, TUNING] if tuned else [STUDY]
    return "\n".join(file.read_text("utf-8") for file in files)
