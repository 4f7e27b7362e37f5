"""What a worker process runs."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from weka_bridge.tasks import LearnerError
from weka_bridge.workers.spawning import Command


@dataclass(frozen=True)
class Launch:
    command: Command
    folder: Path
    greeting: tuple[object, ...]
    """The arguments with which it starts."""


class Program(Hashable, Protocol):
    """Equal programs can share a worker."""

    @property
    def name(self) -> str: ...

    def launch(self) -> Launch: ...

    def use_the_wait(self) -> None:
        """Called while the process starts."""

    def cause_of_end(self, status: int, last_words: str) -> LearnerError:
        """Why the process ended by itself."""
