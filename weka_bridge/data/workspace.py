"""What reading data needs from the folders above it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from weka_bridge.data.dataset import Relation
from weka_bridge.options import Pathish
from weka_metrics.arrays import Floats


class Workspace(Protocol):
    """Where paths start, and Weka's own readers. `jvm.session.Session` is one.

    `where` names the input in the InputError that a reader raises.
    """

    def path(self, given: Pathish) -> Path:
        """A path as the user wrote it, made usable from here."""

    def load(
        self, loader: str, identity: object, texts: Callable[[], dict[str, str]], where: str
    ) -> Relation:
        """What a loader of Weka's makes of files, by name. `identity` stands for their texts."""

    def built_in(self, name: str) -> bytes:
        """An ARFF file that Weka ships."""

    def relation_of(self, instances: Any) -> Relation:
        """The data in a Java object of the user's own JVM."""

    def cost_matrix(self, text: str, classes: int, where: str) -> tuple[Floats, str]:
        """The matrix in a cost file, and how Weka prints it."""
