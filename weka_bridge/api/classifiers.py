"""From what users give as classifiers to learners with names."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from weka_bridge.data.raw import unique_names
from weka_bridge.jvm.session import Session
from weka_bridge.learners import python_specs
from weka_bridge.learners.filters import Filters
from weka_bridge.learners.learner import Learner
from weka_bridge.learners.python_specs import PythonSpec
from weka_bridge.learners.schemes import Scheme
from weka_bridge.options import DEFAULT_CLASSIFIERS, DEFAULT_REGRESSORS, Filtering, Protocol
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError
lazy from weka_bridge.learners.estimators.estimator import Estimator, label_of


class Named(NamedTuple):
    name: str | None
    """None where the user gave it none."""
    given: Any


def named(classifiers: Any, *, regression: bool = False) -> list[Named]:
    if classifiers is None:
        classifiers = DEFAULT_REGRESSORS if regression else DEFAULT_CLASSIFIERS
    if isinstance(classifiers, Mapping):
        return [Named(str(name), given) for name, given in classifiers.items()]
    # A pipeline, an ensemble and the wrapper's classifiers can all be iterated too.
    single = isinstance(classifiers, str) or any(
        hasattr(classifiers, n) for n in ("fit", "jobject")
    )
    if single or not hasattr(classifiers, "__iter__"):
        return [Named(None, classifiers)]
    return [Named(None, given) for given in classifiers]


def learners_for(
    classifiers: Sequence[Named],
    options: Mapping[str, Any],
    session: Session,
    *,
    lacks_packages: bool = False,
) -> tuple[dict[str, Learner], Sequence[str]]:
    """Each checked as far as that is possible without training, and the notes on them."""
    if not classifiers:
        raise InputError("Name at least one classifier.")
    maker = _Maker(session, pick(Protocol, options).seed, lacks_packages)
    made = [maker.learner(given) for _, given in classifiers]
    names = (name or label for (name, _), (label, _) in zip(classifiers, made, strict=True))
    # A filter may be in a package that is still to be installed.
    filters = Filters.checked(() if lacks_packages else pick(Filtering, options).filters, session)
    learners = (filters.before(learner, session) for _, learner in made)
    by_name = dict(zip(unique_names(names), learners, strict=True))
    notes = filters.notes_for([*by_name])
    if session.execution.weka_jar:
        notes.append(
            f"Weka {session.versions['weka']} is run, from {session.setup.weka_jars[0].name}."
        )
    return by_name, notes


@dataclass(frozen=True)
class _Maker:
    session: Session
    seed: int
    lacks_packages: bool = False
    """Some are still to be installed, so schemes that Weka does not know are taken on trust."""

    def learner(self, given: Any) -> tuple[str, Learner]:
        """With the name that it has unless the user gave one."""
        if hasattr(given, "to_commandline"):
            given = str(given.to_commandline())
        is_ours = type(given).__module__ == "weka_bridge.api.weka_estimators"
        if is_ours and not (given.jars or given.heap or given.weka_jar):
            given = given.weka_spec  # This estimator of ours needs no Python process around it.
        if isinstance(given, str) and given.strip().startswith(python_specs.PREFIX):
            require_scikit_learn("A Python estimator")
            spec = PythonSpec.parse(given.strip())
            with _importing_from(self.session.folder):
                return spec.label, self._estimator(spec.build())[1]
        if isinstance(given, str):
            return self._scheme(given.strip())
        if hasattr(given, "fit"):
            require_scikit_learn("A Python estimator")
            return self._estimator(given)
        raise InputError(
            f"A classifier is a Weka spec such as 'J48' or an estimator, not {given!r:.60}."
        )

    def _scheme(self, line: str) -> tuple[str, Learner]:
        try:
            scheme = Scheme.checked(line, self.session)
        except InputError:
            if not self.lacks_packages:
                raise
            return line, Scheme.on_trust(line, self.session)
        pasted = line.startswith("weka.classifiers.") and scheme.spec.arguments
        return scheme.spec.label if pasted else line, scheme

    def _estimator(self, given: Any) -> tuple[str, Learner]:
        cores = os.process_cpu_count() or 1
        threads = max(cores // (self.session.execution.jobs or cores), 1)
        return label_of(given), Estimator.checked(given, self.seed, threads)


def require_scikit_learn(what: str) -> None:
    if not (find_spec("sklearn") and find_spec("cloudpickle")):
        raise InputError(
            f"{what} needs scikit-learn. Install the extra: pip install '.[sklearn]' in the "
            "project's folder, or pip install scikit-learn cloudpickle."
        )


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """A spec may name a module in the user's folder, which hides no installed one."""
    sys.path.append(str(folder.absolute()))
    try:
        yield
    finally:
        sys.path.pop()
