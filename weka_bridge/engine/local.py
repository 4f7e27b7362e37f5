"""Batches on this machine's threads."""

import os
import threading
import weakref
from concurrent.futures import Future, ThreadPoolExecutor

from weka_bridge.data.dataset import Dataset
from weka_bridge.engine.executor import Timed, timed
from weka_bridge.learners.learner import Learner
from weka_bridge.tasks import Batch


class Local:
    """An `Executor`. The threads only wait: learners do their work in other processes."""

    batch_seconds = 0.05

    def __init__(self, jobs: int | None) -> None:
        jobs = jobs or os.process_cpu_count() or 1
        self.window = 4 * jobs
        self._pool = ThreadPoolExecutor(jobs, "weka-bridge task")
        # After a crash its cause is sought first, before the waiting tasks can crash again.
        self._express = ThreadPoolExecutor(1, "weka-bridge lone task")
        self._cancelled = weakref.WeakKeyDictionary[Future[Timed], threading.Event]()

    def submit(self, learner: Learner, data: Dataset, batch: Batch) -> Future[Timed]:
        pool, cancelled = self._express if batch.alone else self._pool, threading.Event()
        future = pool.submit(timed, learner, data, batch, lambda: not cancelled.is_set())
        self._cancelled[future] = cancelled
        return future

    def cancel(self, future: Future[Timed]) -> None:
        self._cancelled[future].set()

    def close(self) -> None:
        for pool in (self._pool, self._express):
            pool.shutdown(wait=False)
