"""Tasks on this machine's threads."""

import threading
import weakref
from concurrent.futures import Future, ThreadPoolExecutor

from weka_bridge.data.dataset import Dataset
from weka_bridge.learners.learner import Learner
from weka_bridge.tasks import Answer, Task
from weka_bridge.workers.cores import usable_cores


class Local:
    """An `Executor`. The threads only wait: learners do their work in other processes."""

    def __init__(self, jobs: int | None) -> None:
        jobs = jobs or usable_cores()
        self.window = 4 * jobs
        self._pool = ThreadPoolExecutor(jobs, "weka-bridge task")
        # After a crash its cause is sought first, before the waiting tasks can crash again.
        self._express = ThreadPoolExecutor(1, "weka-bridge lone task")
        self._cancelled = weakref.WeakKeyDictionary[Future[Answer], threading.Event]()

    def submit(self, learner: Learner, data: Dataset, task: Task) -> Future[Answer]:
        pool, cancelled = self._express if task.alone else self._pool, threading.Event()
        future = pool.submit(learner.answer, data, task, lambda: not cancelled.is_set())
        self._cancelled[future] = cancelled
        return future

    def cancel(self, future: Future[Answer]) -> None:
        self._cancelled[future].set()

    def close(self) -> None:
        for pool in (self._pool, self._express):
            pool.shutdown(wait=False)
