"""One command's access to Weka, through the cache. No JVM starts while the cache has the answer."""

import os
import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple, replace
from functools import cache as once
from pathlib import Path
from typing import Any

import numpy as np

from weka_bridge import __version__
from weka_bridge.data.dataset import Attribute, Relation
from weka_bridge.jvm.messages import ALL_EXTENSIONS, Spec, WekaError
from weka_bridge.jvm.runner import runner_for
from weka_bridge.jvm.setup import Setup, weka_jars
from weka_bridge.options import Execution
from weka_bridge.storage import cache
from weka_bridge.storage.cache import Cache, Cached, as_tuples
from weka_bridge.storage.files import file_digest
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed


class Session:
    """It is the `Workspace` in which data is read. `folder` is what relative paths start from."""

    def __init__(self, execution: Execution | None = None, folder: Path | None = None) -> None:
        self.execution = execution or Execution()
        if self.execution.jobs and self.execution.scheduler is not None:
            raise InputError(
                f"{as_typed('jobs')} has no use with {as_typed('scheduler')}: each worker has its "
                "own threads."
            )
        self.folder = folder or Path()
        self.cache = Cache(enabled=self.execution.cache)
        self.setup = Setup.find(self.folder.absolute(), self.execution.jars, self.execution.heap)

    def path(self, given: str | os.PathLike[str]) -> Path:
        return self.folder / Path(given).expanduser()

    def key(self, *determinants: object) -> str:
        """A cache key that also holds the versions of Weka and Java."""
        return cache.key(self.setup.fingerprint_for(()), *determinants)

    def identity(self, spec: Spec) -> str:
        """All that a classifier's answers depend on, apart from the data."""
        code = self.setup.fingerprint_for(spec.extensions)
        filled_in = spec.words if "${" in spec.options else ()
        return cache.key(code, spec.identity, spec.options, spec.files, filled_in)

    def ask(self, about: str, operation: str, *arguments: Any) -> Any:
        """Ask Weka something whose failure is a fault in the input named by `about`."""
        try:
            return runner_for(self.setup).call(operation, *arguments)
        except WekaError as error:
            raise InputError(f"{about}: {error}") from None

    def load(
        self, loader: str, identity: object, texts: Callable[[], dict[str, str]], where: str
    ) -> Relation:
        key = self.key(loader, identity)
        if cached := self.cache.get(key):
            declared, *rest = cached.facts["header"]
            attributes = tuple(Attribute(*as_tuples(each)) for each in declared)
            return Relation(attributes, cached.numbers[:, :-1], cached.numbers[:, -1], *rest)
        data: Relation = self.ask(f"Weka cannot read {where}", "load", loader, texts())
        header = [[*map(astuple, data.attributes)], data.class_index, data.name, data.sparse]
        self.cache.put(
            key, Cached({"header": header}, np.column_stack([data.values, data.weights]))
        )
        return data

    def built_in(self, name: str) -> bytes:
        return _built_in(name)

    def relation_of(self, instances: Any) -> Relation:
        from weka_bridge.jvm.child.instances import to_relation

        return to_relation(instances)

    def cost_matrix(self, text: str, classes: int, where: str) -> tuple[Floats, str]:
        key = self.key("cost", text, classes)
        if not (cached := self.cache.get(key)):
            about = f"Weka cannot read the cost matrix {where}"
            matrix, shown = self.ask(about, "read_cost", text, classes)
            self.cache.put(key, cached := Cached({"text": shown}, matrix))
        return cached.numbers, cached.facts["text"]

    def spec(self, typed: str | Sequence[str]) -> Spec:
        """Have Weka check a classifier with its options, given as a line or as words."""
        line = typed if isinstance(typed, str) else " ".join(typed)
        names = sorted(set(re.findall(r"\$\{(.+?)\}", line)))
        variables = tuple((name, os.environ[name]) for name in names if name in os.environ)
        key = self.key("spec", typed, self.setup.fingerprint)
        if not names and (cached := self.cache.get(key)):
            known = Spec(**{name: as_tuples(value) for name, value in cached.facts.items()})
            if known.files == named_files(known.words, self.folder):
                return known
        spec: Spec = self.ask(f"Bad classifier '{line}'", "check_spec", typed, variables)
        spec = replace(spec, files=named_files(spec.words, self.folder))
        if self.setup.extensions and any(_is_model(self.folder / word) for word, _ in spec.files):
            spec = replace(spec, extensions=(ALL_EXTENSIONS,))
        self.cache.put(key, Cached(asdict(spec)))
        return spec

    def versions(self) -> dict[str, object]:
        """What a run records of the software that made it."""
        key = self.key("version")
        if not (cached := self.cache.get(key)):
            cached = Cached({"weka": self.ask("Weka", "version")})
            self.cache.put(key, cached)
        return {"weka_bridge": __version__} | cached.facts | self.setup.versions


@once
def _built_in(name: str) -> bytes:
    with zipfile.ZipFile(weka_jars()[0]) as jar:
        return jar.read(f"weka/gui/beans/templates/{name}.arff")


def named_files(words: Sequence[str], folder: Path) -> tuple[tuple[str, str], ...]:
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
