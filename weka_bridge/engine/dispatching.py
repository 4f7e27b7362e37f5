"""Gets each task its outcome: from the cache, or from an executor, in batches and with retries."""

from collections.abc import Generator, Hashable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from queue import Empty, SimpleQueue

from weka_bridge.data.dataset import Dataset
from weka_bridge.engine.caching import keep, kept
from weka_bridge.engine.executor import Executor, Lost, Timed
from weka_bridge.engine.local import Local
from weka_bridge.engine.sizing import Sizer
from weka_bridge.learners.learner import Learner
from weka_bridge.options import Execution
from weka_bridge.storage.cache import Cache
from weka_bridge.tasks import Answer, Batch, Crashed, Interrupted, LearnerError
lazy from weka_bridge.engine.cluster import Cluster

_MOST_LOSSES = 3


@dataclass(frozen=True, eq=False)
class Job:
    """The tasks of one repeat, with who does them and on what."""

    learner: Learner
    data: Dataset
    tasks: Batch
    key: str | None
    """Under which its answers are cached, if they may be."""
    evaluation: Hashable
    """The jobs of one evaluation stand or fall together."""


@dataclass(frozen=True)
class Outcome[J: Job]:
    job: J
    places: range
    """Of its tasks, among the job's."""
    answer: Answer | LearnerError


@dataclass(frozen=True)
class _Attempt[J: Job]:
    job: J
    places: range
    alone: bool = False
    losses: int = 0


class Dispatcher[J: Job]:
    """For one stream of jobs. The executor starts only when the cache lacks an answer."""

    def __init__(self, execution: Execution, cache: Cache) -> None:
        self._execution, self._cache = execution, cache
        self._running: dict[Future[Timed], _Attempt[J]] = {}
        self._finished: SimpleQueue[Future[Timed]] = SimpleQueue()
        self._failed: dict[Hashable, LearnerError] = {}
        self._sizer = Sizer()
        self._learners: set[Learner] = set()

    def outcomes(self, jobs: Iterable[J]) -> Generator[Outcome[J]]:
        """Each task once, as its batch ends. Failures are not cached."""
        try:
            for job in jobs:
                for places, known in kept(self._cache, job.key, len(job.tasks.splits)):
                    if known:
                        yield Outcome(job, places, known)
                    else:
                        yield from self._in_batches(job, places)
            while self._running:
                yield from self._settle()
        finally:
            self._close()

    def _in_batches(self, job: J, places: range) -> Iterator[Outcome[J]]:
        while places and job.evaluation not in self._failed:
            size = self._sizer.size(
                job.learner, job.data, len(places), self._executor.batch_seconds
            )
            self._start(_Attempt(job, places[:size]))
            places = places[size:]
            while len(self._running) >= self._executor.window or not self._finished.empty():
                yield from self._settle()
        if places:
            yield Outcome(job, places, self._failed[job.evaluation])

    @cached_property
    def _executor(self) -> Executor:
        if self._execution.scheduler is None:
            return Local(self._execution.jobs)
        return Cluster(self._execution.scheduler)

    def _start(self, attempt: _Attempt[J]) -> None:
        job, timeout = attempt.job, self._execution.timeout
        batch = replace(job.tasks.part(attempt.places), timeout=timeout, alone=attempt.alone)
        executor = self._executor
        self._learners.add(job.learner)
        future = executor.submit(job.learner, job.data, batch)
        self._running[future] = attempt
        future.add_done_callback(self._finished.put)

    def _settle(self) -> Iterator[Outcome[J]]:
        """Wait for a batch to end. It has an outcome, unless it is tried again."""
        future = self._next_finished()
        attempt, error = self._running.pop(future), future.exception()
        job, places = attempt.job, attempt.places
        if error is None:
            answer, seconds = future.result()
            self._sizer.note(job.learner, job.data, seconds / len(places))
            if job.key:
                keep(self._cache, job.key, places, answer)
            yield Outcome(job, places, answer)
        elif job.evaluation in self._failed:
            yield Outcome(job, places, self._failed[job.evaluation])
        elif again := _retry(attempt, error):
            self._start(again)
        elif isinstance(error, LearnerError):
            # One failed fold loses the evaluation, so its others need not crash or time out too.
            self._failed[job.evaluation] = LearnerError(error.cause, error.limit)  # No traceback.
            for other, running in self._running.items():
                if running.job.evaluation == job.evaluation:
                    self._executor.cancel(other)
            yield Outcome(job, places, error)
        else:
            raise error

    def _next_finished(self) -> Future[Timed]:
        while True:
            with suppress(Empty):
                return self._finished.get(timeout=0.25)  # An endless wait hides Ctrl-C on Windows.

    def _close(self) -> None:
        if self._learners:  # Or the executor has never started.
            for future in self._running:
                self._executor.cancel(future)
            self._executor.close()
        for learner in self._learners:
            learner.release()


def _retry[J: Job](attempt: _Attempt[J], error: BaseException) -> _Attempt[J] | None:
    """What to try next, unless the error is final."""
    if isinstance(error, Crashed):
        # A full heap can strike an innocent task. Only one that crashes alone is to blame.
        return None if attempt.alone else replace(attempt, alone=True)
    if isinstance(error, Lost):
        return (
            replace(attempt, losses=attempt.losses + 1) if attempt.losses < _MOST_LOSSES else None
        )
    return attempt if isinstance(error, Interrupted) else None


def answer_here(learner: Learner, data: Dataset, task: Batch, execution: Execution) -> Answer:
    """One task, on this machine and never cached. Its failure is raised."""
    dispatcher = Dispatcher[Job](replace(execution, scheduler=None), Cache(enabled=False))
    [outcome] = dispatcher.outcomes([Job(learner, data, task, None, None)])
    if isinstance(outcome.answer, LearnerError):
        raise outcome.answer
    return outcome.answer
