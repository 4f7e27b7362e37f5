"""Gets each job its outcome: from the cache, or from an executor and with retries."""

from collections.abc import Generator, Hashable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from weka_bridge.data.dataset import Dataset
from weka_bridge.engine.caching import keep, kept
from weka_bridge.engine.executor import Executor, Lost
from weka_bridge.engine.local import Local
from weka_bridge.learners.learner import Learner
from weka_bridge.options import Execution
from weka_bridge.storage.cache import Cache
from weka_bridge.tasks import Answer, Crashed, Interrupted, LearnerError, Task

_MOST_LOSSES = 3


@dataclass(frozen=True, eq=False)
class Job:
    """A task, with who does it and on what."""

    learner: Learner
    data: Dataset
    task: Task
    key: str | None
    """Where its answer is cached, if it may be."""
    evaluation: Hashable
    """The jobs of one evaluation stand or fall together."""


J = TypeVar("J", bound=Job)
Outcome = Answer | LearnerError


class Dispatcher(Generic[J]):
    """For one stream of jobs. The executor starts only when the cache lacks an answer."""

    def __init__(self, execution: Execution, cache: Cache) -> None:
        self._execution, self._cache = execution, cache
        self._executor: Executor | None = None
        self._running: dict[Future[Answer], tuple[J, Task]] = {}
        self._finished: SimpleQueue[Future[Answer]] = SimpleQueue()
        self._failed: dict[Hashable, LearnerError] = {}
        self._losses = WeakKeyDictionary[J, int]()
        self._learners: set[Learner] = set()

    def outcomes(self, jobs: Iterable[J]) -> Generator[tuple[J, Outcome], None, None]:
        """Each job once, as it ends. Failures are not cached."""
        try:
            for job in jobs:
                if known := self._failed.get(job.evaluation) or kept(self._cache, job.key):
                    yield job, known
                    continue
                window = self._start(job, replace(job.task, timeout=self._execution.timeout)).window
                while len(self._running) >= window or not self._finished.empty():
                    yield from self._settle()
            while self._running:
                yield from self._settle()
        finally:
            self._close()

    def _start(self, job: J, task: Task) -> Executor:
        self._executor = self._executor or _executor_for(self._execution)
        self._learners.add(job.learner)
        future = self._executor.submit(job.learner, job.data, task)
        self._running[future] = job, task
        future.add_done_callback(self._finished.put)
        return self._executor

    def _settle(self) -> Iterator[tuple[J, Outcome]]:
        """Wait for a task to end. It gives its job an outcome, unless it is tried again."""
        future = self._next_finished()
        job, task = self._running.pop(future)
        error = future.exception()
        if error is None:
            answer = future.result()
            if job.key:
                keep(self._cache, job.key, answer)
            yield job, answer
        elif job.evaluation in self._failed:
            yield job, self._failed[job.evaluation]
        elif again := self._retry(job, task, error):
            self._start(job, again)
        elif isinstance(error, LearnerError):
            # One failed fold loses the evaluation, so its others need not crash or time out too.
            self._failed[job.evaluation] = LearnerError(error.cause, error.limit)  # No traceback.
            self._cancel(f for f, (j, _) in self._running.items() if j.evaluation == job.evaluation)
            yield job, error
        else:
            raise error

    def _retry(self, job: J, task: Task, error: BaseException) -> Task | None:
        """The task to try next, unless the error is final."""
        if isinstance(error, Crashed):
            # A full heap can strike an innocent task. Only one that crashes alone is to blame.
            return None if task.alone else replace(task, alone=True)
        if isinstance(error, Lost):
            self._losses[job] = self._losses.get(job, 0) + 1
            return task if self._losses[job] <= _MOST_LOSSES else None
        return task if isinstance(error, Interrupted) else None

    def _next_finished(self) -> Future[Answer]:
        while True:
            with suppress(Empty):
                return self._finished.get(timeout=0.25)  # An endless wait hides Ctrl-C on Windows.

    def _cancel(self, futures: Iterable[Future[Answer]]) -> None:
        assert self._executor is not None
        for future in futures:
            self._executor.cancel(future)

    def _close(self) -> None:
        if self._executor:
            self._cancel(self._running)
            self._executor.close()
        for learner in self._learners:
            learner.release()


def _executor_for(execution: Execution) -> Executor:
    if execution.scheduler is None:
        return Local(execution.jobs)
    from weka_bridge.engine.cluster import Cluster

    return Cluster(execution.scheduler)


def answer_here(learner: Learner, data: Dataset, task: Task, execution: Execution) -> Answer:
    """One task, on this machine and never cached. Its failure is raised."""
    dispatcher = Dispatcher[Job](replace(execution, scheduler=None), Cache(enabled=False))
    [(_, outcome)] = dispatcher.outcomes([Job(learner, data, task, None, None)])
    if isinstance(outcome, LearnerError):
        raise outcome
    return outcome
