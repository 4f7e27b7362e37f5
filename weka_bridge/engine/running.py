"""The one engine: trials × classifiers → tasks → cache or Weka → predictions → a run."""

import logging
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from typing import Any

from weka_bridge.data.raw import unique_names
from weka_bridge.engine.collecting import Collector
from weka_bridge.engine.executors import Executor, executor_for
from weka_bridge.jvm.messages import Answer, Spec, Task, WekaError
from weka_bridge.jvm.session import Session
from weka_bridge.resampling.trials import Trial, undeclared_order
from weka_bridge.storage import cache
from weka_bridge.storage.cache import Cached
from weka_bridge.storage.spool import Spool
from weka_metrics.run import Failure, Problem, Provenance, Run

log = logging.getLogger("weka_bridge")
# Only the order of work depends on this: slow schemes go first, so that no core idles at the end.
_SLOW = re.compile(r"KStar|JRip|Perceptron|Forest|LMT|LWL|Logistic|SMO|\.meta\.")
_CACHED_FACTS = ("train_seconds", "test_seconds", "text", "sizes")


@dataclass(eq=False)
class Job:
    """A task, and where its answer goes."""

    trial: Trial
    task: Task
    key: str
    collector: Collector
    place: tuple[int, int]
    """The repeat and the fold, from 0. Repeat −1 is the model of all training rows."""


@dataclass(frozen=True)
class PlanRow:
    dataset: str
    classifier: str
    protocol: str
    tasks: int
    cached: int


@dataclass
class Sweep:
    """Checked classifiers and loaded trials. Trials wait in a spool, so few are in memory."""

    session: Session
    specs: Mapping[str, Spec]
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._waiting, self._results = Spool(), Spool()
        self._queue: list[tuple[int, int, Problem]] = []
        self._collectors: dict[tuple[Problem, str], Collector] = {}
        self._size = 0

    def add(self, trials: Iterable[Trial]) -> None:
        """Add the trials made of one source. The first speaks for all about its data."""
        for index, trial in enumerate(trials):
            problem = trial.problem
            if not trial.ordered and any(spec.has_costs for spec in self.specs.values()):
                raise undeclared_order(problem.name, problem.labels)
            problem.name = unique_names([*(p.name for p in self.problems), problem.name])[-1]
            self.problems.append(problem)
            if index == 0:
                self.notes += announce(trial)
            self._size += len(self.specs) * (trial.resampling.size + (trial.whole is not None))
            effort = len(trial.data) * trial.data.values.size
            self._queue.append((effort, self._waiting.put(trial), problem))

    def plan(self) -> list[PlanRow]:
        """How many tasks each evaluation has, and how many of them are cached."""
        counts = {(p, name): [0, 0] for p in self.problems for name in self.specs}
        for job in self._jobs():
            count = counts[job.collector.problem, job.collector.classifier]
            count[0] += 1
            count[1] += self.session.cache.get(job.key) is not None
        return [
            PlanRow(problem.name, name, problem.design.description, tasks, cached)
            for (problem, name), (tasks, cached) in counts.items()
        ]

    def run(self) -> Run:
        """Run every task. A classifier's failure costs its own evaluation and nothing else."""
        with closing(outcomes(self._jobs(), self.session, self._size)) as arriving:
            for job, outcome in arriving:
                job.collector.take(job.trial, job.task, job.place, outcome)
        for problem in self.problems:
            for name in self.specs:
                collector = self._collectors[problem, name]
                if collector.cause is None:
                    problem.evaluations = {**problem.evaluations, name: collector.evaluation()}
                else:
                    self.failures.append(Failure(problem.name, name, collector.cause))
        finished = datetime.now(UTC).isoformat(timespec="seconds")
        provenance = Provenance(self.session.versions(), finished)
        trouble = [self.session.cache.trouble] if self.session.cache.trouble else []
        return Run(
            self.problems,
            list(self.specs),
            [*self.notes, *trouble],
            self.failures,
            provenance,
        )

    def _jobs(self) -> Iterator[Job]:
        """The largest data set first, one repeat at a time."""
        slow_first = sorted(self.specs.items(), key=lambda item: not _SLOW.search(item[1].scheme))
        identities = {name: self.session.identity(spec) for name, spec in slow_first}
        for _, place, problem in sorted(self._queue, key=lambda cached: -cached[0]):
            trial: Trial = self._waiting.get(place)
            rounds = chain(
                [(-1, [trial.whole])] if trial.whole else [], enumerate(trial.resampling.repeats())
            )
            for repeat, splits in rounds:
                for name, spec in slow_first:
                    if (problem, name) not in self._collectors:
                        self._collectors[problem, name] = Collector(
                            problem, name, spec, self._results
                        )
                    collector = self._collectors[problem, name]
                    collector.expect(repeat, len(splits))
                    for fold, split in enumerate(splits):
                        task = Task(spec, split, describe=fold == 0)
                        key = cache.key(
                            identities[name], trial.data.digest, split.identity, task.describe
                        )
                        yield Job(trial, task, key, collector, (repeat, fold))


def announce(trial: Trial) -> list[str]:
    """Say how a data set was read, before the wait for its results. Return the notes on it."""
    notes = [f"{trial.problem.name}: {note}" for note in trial.notes]
    log.info("%s: %s", trial.problem.name, trial.problem.reading)
    for note in notes:
        log.warning("Note: %s", note)
    return notes


def outcomes(
    jobs: Iterable[Job], session: Session, size: int
) -> Generator[tuple[Job, Answer | WekaError], None, None]:
    """Each job's outcome as it arrives, from the cache if it is there. Failures are not cached."""
    finished: SimpleQueue[tuple[Job, Future[Answer]]] = SimpleQueue()
    executor: Executor | None = None
    in_flight = 0

    def next_finished() -> tuple[Job, Answer | WekaError]:
        while True:
            try:
                job, future = finished.get(timeout=0.25)  # An endless wait hides Ctrl-C on Windows.
            except Empty:
                continue
            advance()
            try:
                answer = future.result()
            except WekaError as error:
                return job, error
            facts = {name: getattr(answer, name) for name in _CACHED_FACTS}
            session.cache.put(job.key, Cached(facts, answer.probabilities))
            return job, answer

    with ExitStack() as stack:
        advance = _progress(stack, size)
        for job in jobs:
            if job.collector.cause is not None:
                advance()
            elif cached := session.cache.get(job.key):
                advance()
                yield job, Answer(cached.numbers, **cached.facts, cached=True)
            else:
                executor = executor or stack.enter_context(closing(executor_for(session)))
                future = executor.submit(job.trial.data, job.task, job.collector)
                future.add_done_callback(partial(_enqueue, finished, job))
                in_flight += 1
                while in_flight >= executor.window or not finished.empty():
                    in_flight -= 1
                    yield next_finished()
        for _ in range(in_flight):
            yield next_finished()


def _enqueue(
    queue: SimpleQueue[tuple[Job, Future[Answer]]], job: Job, future: Future[Answer]
) -> None:
    queue.put((job, future))


def _progress(stack: ExitStack, total: int) -> Callable[[], Any]:
    """A function that advances a bar, if there is a terminal or a notebook to show it."""
    if not (sys.stderr and sys.stderr.isatty()) and "ipykernel" not in sys.modules:
        return lambda: None
    from tqdm import tqdm

    return stack.enter_context(tqdm(total=total, unit="task", leave=False, delay=0.5)).update
