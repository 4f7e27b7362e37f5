"""An estimator as a learner."""

import os
import re
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import cloudpickle
import sklearn
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from weka_bridge.data.dataset import Dataset
from weka_bridge.learners.estimators.feeding import last_step, parameters_of
from weka_bridge.learners.estimators.identity import identity, installed
from weka_bridge.tasks import EITHER, Answer, Batch, Crashed, LearnerError, Target, TimedOut
from weka_bridge.workers.program import Launch
from weka_bridge.workers.runner import runner_for
from weka_bridge.workers.spawning import Command
from weka_metrics.errors import InputError, WekaBridgeError
from weka_metrics.run import Model

_THREAD_LIMITS = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"),
)
_LONGEST_LABEL = 70
_PREDICTS: dict[str | None, tuple[Target, ...]] = {
    "classifier": ("labels",),
    "regressor": ("numbers",),
    None: EITHER,
}


@dataclass(frozen=True)
class Python:
    """The `Program` that fits estimators. Its processes stay for the next run."""

    folder: Path
    search_path: tuple[str, ...]
    threads: int
    installed: str
    name = "Python"

    @classmethod
    def like_this_one(cls, threads: int) -> Self:
        search_path = tuple(str(Path(each).absolute()) for each in sys.path)
        return cls(Path.cwd(), search_path, threads, installed())

    def environment(self) -> dict[str, str]:
        return {**os.environ, **dict.fromkeys(_THREAD_LIMITS, str(self.threads))}

    def launch(self) -> Launch:
        command = Command("weka_bridge.learners.estimators.worker", self.environment())
        return Launch(command, self.folder, (list(self.search_path), self.threads))

    def use_the_wait(self) -> None:
        import_module("scipy.special")

    def cause_of_end(self, status: int, last_words: str) -> LearnerError:
        if os.name != "nt" and status == -signal.SIGALRM:
            return TimedOut("It took too long.", "timeout")
        how = f"by signal {-status}" if status < 0 else f"with status {status}"
        said = f" Its last words: {last_words.splitlines()[-1]}" if last_words else ""
        return Crashed(f"Its Python process ended {how}.{said}")


@dataclass(frozen=True, eq=False)
class Estimator:
    """A `Learner` that runs in a Python process of its own. Each task unpickles a fresh copy."""

    payload: bytes
    program: Python
    identity: str | None
    model: Model
    versions: Mapping[str, object]
    predicts: tuple[Target, ...]
    is_slow = takes_given_data = True
    has_costs = False

    @classmethod
    def checked(cls, given: Any, seed: int, threads: int) -> Self:
        """Parameters named `random_state` that are None get the seed."""
        predicts = _predicts(given)
        seed, program = seed % 2**32, Python.like_this_one(threads)
        try:
            estimator = sklearn.clone(given, safe=False)
            parameters = parameters_of(estimator)
            unseeded = [n for n, v in parameters.items() if v is None and _is_seed(n)]
            if unseeded:
                estimator.set_params(**dict.fromkeys(unseeded, seed))
            content = (estimator, seed, sklearn.get_config())
            own, settings = identity(content, parameters, program.search_path, program.installed)
            payload = cloudpickle.dumps((*content, settings))
        except Exception as error:
            raise InputError(f"Cannot copy {label_of(given)} for each fold: {error}") from None
        kinds = {type(each) for each in (estimator, *parameters.values())}
        libraries = {"sklearn", "numpy", "scipy", *(k.__module__.partition(".")[0] for k in kinds)}
        return cls(payload, program, own, _model(estimator), _versions(libraries), predicts)

    def answer(self, data: Dataset, batch: Batch, wanted: Callable[[], bool]) -> Answer:
        with runner_for(self.program).apart(wanted) as runner:
            answer: Answer = runner.call(
                "fit",
                self.payload,
                self.program.environment(),
                batch,
                data=data,
                timeout=batch.timeout,
                wanted=wanted,
            )
        return answer

    def parcels(self) -> Sequence[object]:
        return ()

    def unpacked(self, parcels: Sequence[Any], scratch: Path) -> Self:
        """Its answers are cached under the versions of the machine that sent it."""
        libraries = {name for name in self.versions if name != "python"}
        if (here := _versions(libraries)) != self.versions:
            raise WekaBridgeError(
                f"A Dask worker has {here}, and this machine {dict(self.versions)}. Install the "
                "same on all."
            )
        return replace(self, program=Python.like_this_one(threads=1))

    def release(self) -> None:
        pass


def label_of(estimator: Any) -> str:
    """Its class with the parameters that are not defaults, or for a pipeline its steps."""
    if isinstance(estimator, Pipeline):
        steps = (step for _, step in estimator.steps if not isinstance(step, str | None))
        label = " + ".join(map(label_of, steps))
    else:
        label = _written(estimator).removesuffix("()")
    return label if len(label) <= _LONGEST_LABEL else type(last_step(estimator)).__name__


def _written(estimator: Any) -> str:
    if not isinstance(estimator, sklearn.base.BaseEstimator):
        return f"{type(estimator).__name__}()"
    text = " ".join(sklearn.base.BaseEstimator.__repr__(estimator, N_CHAR_MAX=10**6).split())
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def _model(estimator: Any) -> Model:
    kind = type(last_step(estimator))
    public = [part for part in kind.__module__.split(".") if not part.startswith("_")]
    return Model(".".join([*public, kind.__name__]), _written(estimator))


def _is_seed(parameter: str) -> bool:
    return parameter.rpartition("__")[2] == "random_state"


def _predicts(given: Any) -> tuple[Target, ...]:
    if isinstance(given, type):
        raise InputError(f"Pass an estimator and not its class: {given.__name__}(), with brackets.")
    if not hasattr(given, "predict"):
        raise InputError(f"{label_of(given)} has no predict method, so it is no classifier.")
    kind = get_tags(given).estimator_type if hasattr(given, "__sklearn_tags__") else None
    if kind not in _PREDICTS:
        raise InputError(
            f"{label_of(given)} is a {str(kind).replace('_', ' ')}, not a classifier or a "
            "regressor."
        )
    return _PREDICTS[kind]


def _versions(libraries: set[str]) -> dict[str, object]:
    found: dict[str, object] = {"python": "{}.{}".format(*sys.version_info)}
    for name in sorted(libraries - sys.stdlib_module_names - {"__main__", "weka_bridge"}):
        try:
            found[name] = str(import_module(name).__version__)
        except ImportError, AttributeError:
            continue
    return found
