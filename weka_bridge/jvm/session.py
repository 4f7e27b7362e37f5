"""One command's access to Weka, through the cache. No JVM starts while the cache has the answer."""

import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache as once
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from weka_bridge.data import matrices
from weka_bridge.data.dataset import Attribute, Relation
from weka_bridge.jvm.program import Java
from weka_bridge.jvm.setup import Setup, weka_jars
from weka_bridge.options import Execution
from weka_bridge.storage import cache
from weka_bridge.storage.cache import Cache, Cached
from weka_bridge.tasks import Crashed, Interrupted, LearnerError
from weka_bridge.workers.runner import runner_for
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed
lazy from weka_bridge.jvm.child.instances import to_relation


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
        self.setup = Setup.find(
            self.folder.absolute(),
            self.execution.jars,
            self.execution.heap,
            weka_jar=self.execution.weka_jar,
        )
        self._held = runner_for(Java(self.setup))  # Or another thread's session could end its JVM.

    def path(self, given: str | os.PathLike[str]) -> Path:
        return self.folder / Path(given).expanduser()

    def key(self, *determinants: object) -> str:
        """A cache key that also holds the versions of Weka and Java."""
        return cache.key(self.setup.fingerprint_for(()), *determinants)

    def ask(self, about: str, operation: str, *arguments: Any) -> Any:
        """Ask Weka something whose failure is a fault in the input named by `about`."""
        runner = runner_for(Java(self.setup))
        try:
            with suppress(Crashed, Interrupted):  # Another thread's task may be to blame.
                return runner.call(operation, *arguments)
            return runner.call(operation, *arguments, alone=True)
        except LearnerError as error:
            raise InputError(f"{about}: {error}") from None

    def recall(self, about: str, operation: str, *arguments: Any) -> Any:
        """As `ask`, through the cache. The arguments and the answer are plain values."""
        key = self.key(self.setup.fingerprint, operation, arguments)
        if not (cached := self.cache.get(key)):
            self.cache.put(
                key, cached := Cached({"answer": self.ask(about, operation, *arguments)})
            )
        return cached.facts["answer"]

    def load(
        self, loader: str, identity: object, texts: Callable[[], dict[str, str]], where: str
    ) -> Relation:
        key = self.key("data", loader, identity)
        if cached := self.cache.get(key):
            declared, rows, is_sparse, *rest = cached.facts["header"]
            attributes = tuple(
                Attribute(name, kind, tuple(labels), *more)
                for name, kind, labels, *more in declared
            )
            weights, numbers = np.split(cached.numbers, [rows])
            values = matrices.from_numbers(numbers, (rows, len(attributes)), is_sparse=is_sparse)
            return Relation(attributes, values, weights, *rest)
        data: Relation = self.ask(f"Weka cannot read {where}", "load", loader, texts())
        declared = [*map(attrgetter(*Attribute.__slots__), data.attributes)]
        form = [len(data.weights), matrices.is_sparse(data.values)]
        numbers = np.concatenate([data.weights, matrices.as_numbers(data.values)])
        self.cache.put(
            key, Cached({"header": [declared, *form, data.class_index, data.name]}, numbers)
        )
        return data

    def built_in(self, name: str) -> bytes:
        return _built_in(name)

    def relation_of(self, instances: Any) -> Relation:
        return to_relation(instances)

    def cost_matrix(self, text: str, classes: int, where: str) -> tuple[Floats, str]:
        about = f"Weka cannot read the cost matrix {where}"
        matrix, shown = self.recall(about, "read_cost", text, classes)
        return np.array(matrix), shown

    @cached_property
    def versions(self) -> dict[str, object]:
        """What a run records of the software that made it."""
        return {"weka": self.recall("Weka", "version"), **self.setup.versions}


@once
def _built_in(name: str) -> bytes:
    with zipfile.ZipFile(weka_jars()[0]) as jar:
        return jar.read(f"weka/gui/beans/templates/{name}.arff")
