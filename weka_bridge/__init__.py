"""Which classifier is better on this data, and is the difference real? Answered with real Weka.

>>> import weka_bridge as wb
>>> result = wb.compare("iris", ["J48", "NaiveBayes"])
>>> result.scores()["accuracy"].round(2).tolist()
[0.96, 0.96]
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

# Names load on first use, so that the worker process and `--help` import next to nothing.
lazy from weka_bridge.api.classifiers import require_scikit_learn
lazy from weka_bridge.api.comparison import compare
lazy from weka_bridge.api.loading import load
lazy from weka_bridge.api.loading_data import load_data
lazy from weka_bridge.api.merging import merge
lazy from weka_bridge.api.profiling import Profile, profile
lazy from weka_bridge.api.reproducing import reproduce
lazy from weka_bridge.api.scoring import score
lazy from weka_bridge.api.study import plan, run
lazy from weka_bridge.api.triangles import triangle
lazy from weka_bridge.compat.evaluate import evaluate
lazy from weka_bridge.results.graph import Graph
lazy from weka_bridge.results.result import Result
lazy from weka_metrics.errors import InputError, WekaBridgeError

if TYPE_CHECKING:
    from weka_bridge.api.weka_estimators import WekaClassifier, WekaRegressor

__version__ = "0.2.0.dev0"
__all__ = [
    "Graph",
    "InputError",
    "Profile",
    "Result",
    "WekaBridgeError",
    "WekaClassifier",
    "WekaRegressor",
    "compare",
    "evaluate",
    "load",
    "load_data",
    "merge",
    "plan",
    "profile",
    "reproduce",
    "run",
    "score",
    "triangle",
]

if not TYPE_CHECKING:
    if not find_spec("sklearn"):  # `help` and `import *` must work without the extra.
        __all__.remove("WekaClassifier")
        __all__.remove("WekaRegressor")

    def __getattr__(name: str) -> Any:
        if name not in ("WekaClassifier", "WekaRegressor"):
            raise AttributeError(f"module 'weka_bridge' has no attribute '{name}'")
        require_scikit_learn(name)
        return getattr(import_module("weka_bridge.api.weka_estimators"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
