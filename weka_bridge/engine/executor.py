"""What runs tasks. It does nothing else: caching, retrying and blaming are for `dispatching`."""

from concurrent.futures import Future
from typing import Protocol

from weka_bridge.data.dataset import Dataset
from weka_bridge.learners.learner import Learner
from weka_bridge.tasks import Answer, Task
from weka_metrics.errors import WekaBridgeError


class Lost(WekaBridgeError):
    """The executor lost a task, or the data that it needed."""


class Executor(Protocol):
    window: int
    """How many tasks to have submitted at a time."""

    def submit(self, learner: Learner, data: Dataset, task: Task) -> Future[Answer]:
        """Start a task. The future raises what the learner raises, or `Lost`."""

    def cancel(self, future: Future[Answer]) -> None:
        """Have a task given up. Its future still ends, with any outcome."""

    def close(self) -> None:
        """Take no more tasks."""
