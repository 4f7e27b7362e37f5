"""What runs batches. It does nothing else: caching, retrying and blaming are for `dispatching`."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from weka_bridge.data.dataset import Dataset
from weka_bridge.learners.learner import Learner
from weka_bridge.tasks import Answer, Batch
from weka_metrics.errors import WekaBridgeError


class Lost(WekaBridgeError):
    """The executor lost a batch, or the data that it needed."""


class Timed(NamedTuple):
    answer: Answer
    seconds: float
    """On the wall, since a learner may wait or use several threads."""


def timed(learner: Learner, data: Dataset, batch: Batch, wanted: Callable[[], bool]) -> Timed:
    start = time.perf_counter()
    return Timed(learner.answer(data, batch, wanted), time.perf_counter() - start)


class Executor(Protocol):
    batch_seconds: float
    """Enough work for a batch that the cost of sending it no longer matters."""

    @property
    def window(self) -> int:
        """How many batches to have submitted at a time."""

    def submit(self, learner: Learner, data: Dataset, batch: Batch) -> Future[Timed]:
        """Start a batch. The future raises what the learner raises, or `Lost`."""

    def cancel(self, future: Future[Timed]) -> None:
        """Have a batch given up. Its future still ends, with any outcome."""

    def close(self) -> None:
        """Take no more batches."""
