"""Where tasks run: on threads that share this machine's JVM."""

import os
import typing
from concurrent.futures import Future, ThreadPoolExecutor

from weka_bridge.data.dataset import Dataset
from weka_bridge.jvm.messages import Answer, Task, WekaError
from weka_bridge.jvm.runner import runner_for
from weka_bridge.jvm.session import Session


class Executor(typing.Protocol):
    """A future gives an `Answer`, or raises the `WekaError` that is the task's own fault."""

    window: int
    """How many tasks to have submitted at a time."""

    def submit(self, data: Dataset, task: Task, evaluation: object) -> Future[Answer]:
        """Start a task. Tasks of one `evaluation` stand or fall together."""

    def close(self) -> None:
        """Give up whatever is still running."""


def executor_for(session: Session) -> Executor:
    if session.execution.scheduler is None:
        return Local(session)
    from weka_bridge.engine.cluster import Cluster

    return Cluster(session)


def usable_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Local:
    def __init__(self, session: Session) -> None:
        jobs = session.execution.jobs or usable_cores()
        self.window = 4 * jobs
        self._pool = ThreadPoolExecutor(jobs, "weka-bridge task")
        self._runner, self._timeout = runner_for(session.setup), session.execution.timeout
        self._running: set[Future[Answer]] = set()
        self._lost: dict[object, WekaError] = {}
        self._closed = False

    def submit(self, data: Dataset, task: Task, evaluation: object) -> Future[Answer]:
        future = self._pool.submit(self._fit, data, task, evaluation)
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        if any(not future.done() for future in list(self._running)):
            self._runner.stop()
        self._runner.stop_private()

    def _fit(self, data: Dataset, task: Task, evaluation: object) -> Answer:
        # One failed fold loses the evaluation, so its other folds need not crash or time out too.
        try:
            return self._runner.fit(
                task, data, self._timeout, lambda: not self._closed and evaluation not in self._lost
            )
        except WekaError as error:
            raise self._lost.setdefault(evaluation, error) from None
