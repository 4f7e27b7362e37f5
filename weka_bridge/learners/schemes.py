"""Weka's classifiers as learners."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from weka_bridge.data.dataset import Dataset
from weka_bridge.jvm.messages import ALL_EXTENSIONS, Spec
from weka_bridge.jvm.program import Java
from weka_bridge.jvm.session import Session
from weka_bridge.jvm.setup import Setup
from weka_bridge.learners.parcels import Kit, NamedFiles
from weka_bridge.storage import cache
from weka_bridge.storage.cache import Cached, as_tuples
from weka_bridge.storage.files import file_digest
from weka_bridge.tasks import Answer, Batch, Target
from weka_bridge.workers.runner import runner_for
from weka_metrics.run import Model

_SLOW = re.compile(r"KStar|JRip|Perceptron|Forest|LMT|LWL|Logistic|SMO|\.meta\.")


@dataclass(frozen=True, eq=False)
class Scheme:
    """A `Learner` that runs in the JVM."""

    spec: Spec
    setup: Setup
    versions: Mapping[str, object]
    takes_given_data = False

    @classmethod
    def checked(cls, typed: str | Sequence[str], session: Session) -> Self:
        """Have Weka check a classifier with its options, given as a line or as words."""
        return cls(_checked_spec(typed, session), session.setup, session.versions)

    @classmethod
    def on_trust(cls, line: str, session: Session) -> Self:
        """One that is not installed yet, and so can be planned but not run."""
        return cls(Spec(line, (), line, "", "not installed", ()), session.setup, session.versions)

    @property
    def identity(self) -> str:
        spec = self.spec
        code = self.setup.fingerprint_for(spec.extensions)
        filled_in = spec.words if "${" in spec.options else ()
        return cache.key(code, spec.identity, spec.options, spec.files, filled_in)

    @property
    def model(self) -> Model:
        return Model(self.spec.scheme, self.spec.options, self.spec.version_uid)

    @property
    def predicts(self) -> tuple[Target, ...]:
        return self.spec.predicts

    @property
    def is_slow(self) -> bool:
        return bool(_SLOW.search(self.spec.scheme))

    @property
    def has_costs(self) -> bool:
        return self.spec.has_costs

    def answer(self, data: Dataset, batch: Batch, wanted: Callable[[], bool]) -> Answer:
        answer: Answer = self.call("fit", data, batch, wanted)
        return answer

    def call(self, operation: str, data: Dataset, batch: Batch, wanted: Callable[[], bool]) -> Any:
        """Have the JVM do a task with this scheme."""
        shared = runner_for(Java(self.setup))
        # Code from a package or a jar may keep static state.
        with shared.apart(wanted) if self.spec.extensions else nullcontext(shared) as runner:
            return runner.call(
                operation,
                self.spec,
                batch,
                data=data,
                timeout=batch.timeout,
                alone=batch.alone,
                wanted=wanted,
            )

    def parcels(self) -> Sequence[object]:
        return Kit.of(self.setup), NamedFiles.of(self.spec, self.setup.folder)

    def unpacked(self, parcels: Sequence[Any], scratch: Path) -> Self:
        kit, files = parcels
        setup = kit.unpack(scratch)
        files.unpack(self.spec, setup.folder)
        return replace(self, setup=setup)

    def release(self) -> None:
        if self.spec.extensions:
            runner_for(Java(self.setup)).stop_private()


def _checked_spec(typed: str | Sequence[str], session: Session) -> Spec:
    line = typed if isinstance(typed, str) else " ".join(typed)
    names = sorted(set(re.findall(r"\$\{(.+?)\}", line)))
    variables = tuple((name, os.environ[name]) for name in names if name in os.environ)
    key = session.key("spec", typed, session.setup.fingerprint)
    if not names and (cached := session.cache.get(key)):
        known = Spec(**{name: as_tuples(value) for name, value in cached.facts.items()})
        if known.files == _named_files(known.words, session.folder):
            return known
    spec: Spec = session.ask(f"Bad classifier '{line}'", "check_spec", typed, variables)
    spec = replace(spec, files=_named_files(spec.words, session.folder))
    if session.setup.extensions and any(_is_model(session.folder / word) for word, _ in spec.files):
        spec = replace(spec, extensions=(ALL_EXTENSIONS,))
    session.cache.put(key, Cached(asdict(spec)))
    return spec


def _named_files(words: Sequence[str], folder: Path) -> tuple[tuple[str, str], ...]:
    """The digest of each file that a classifier's options name."""
    paths = {word: folder / word for word in words if word}
    # Cost-sensitive schemes that are given a folder read a cost file from it, or from here.
    if folders := [path for path in paths.values() if os.path.isdir(path)]:  # noqa: PTH112
        paths |= {str(file): file for place in (*folders, folder) for file in place.glob("*.cost")}
    return tuple(
        (word, file_digest(path))
        for word, path in sorted(paths.items())
        if os.path.isfile(path)  # noqa: PTH113 - unlike Path's, it takes any word
    )


def _is_model(path: Path) -> bool:
    """Serialized Java, plain or gzipped, can hold any class."""
    with path.open("rb") as file:
        return file.read(2) in (b"\xac\xed", b"\x1f\x8b")
