"""All the work of a run, checked and ready: each learner on each split of each trial."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from weka_bridge.data.raw import unique_names
from weka_bridge.engine.caching import kept
from weka_bridge.engine.dispatching import Job
from weka_bridge.learners.learner import Learner
from weka_bridge.resampling.trials import Trial, undeclared_order
from weka_bridge.storage import cache
from weka_bridge.storage.spool import Spool, Spooled
from weka_bridge.tasks import Batch
from weka_metrics.errors import InputError
from weka_metrics.run import Failure, Problem
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import listing

log = logging.getLogger("weka_bridge")

WHOLE = -1
"""In place of a repeat's number: the model of all training rows."""


@dataclass(frozen=True, eq=False)
class PlannedJob(Job):
    """A job, and where its answer goes."""

    evaluation: tuple[str, str]
    """The names of the data set and the classifier."""
    trial: Trial
    repeat: int
    """From 0."""


@dataclass(frozen=True)
class PlanRow:
    dataset: str
    classifier: str
    protocol: str
    tasks: int
    cached: int


@dataclass(frozen=True)
class Plan:
    learners: Mapping[str, Learner]
    problems: Sequence[Problem]
    """In the user's order, and with no evaluations."""
    trials: Sequence[Trial]
    """The largest first. They wait in a spool, so that few are in memory."""
    size: int
    """The number of tasks."""
    with_costs: int
    """How many of the trials have a cost matrix."""
    notes: Sequence[str]
    failures: Sequence[Failure]
    """The data sets that could not be had."""

    def jobs(self) -> Iterator[PlannedJob]:
        """A repeat at a time. Slow learners go first, so that no core idles at the end."""
        names = sorted(self.learners, key=lambda name: not self.learners[name].is_slow)
        identities = {name: self.learners[name].identity for name in names}
        for trial in self.trials:
            whole = [(WHOLE, [trial.whole])] if trial.whole else []
            for repeat, splits in chain(whole, enumerate(trial.resampling.repeats())):
                batch = Batch(splits, describe=True)  # Any repeat may be another run's first.
                drawn = cache.key([split.identity for split in splits])
                for name in names:
                    learner, identity = self.learners[name], identities[name]
                    data = trial.as_given if learner.takes_given_data else trial.data
                    key = identity and f"{identity} {data.digest} {drawn}"
                    yield PlannedJob(
                        learner, data, batch, key, (trial.problem.name, name), trial, repeat
                    )

    def rows(self, finished: cache.Cache) -> list[PlanRow]:
        """How many tasks each evaluation has, and how many of them are cached."""
        tasks, cached = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for job in self.jobs():
            for places, answer in kept(finished, job.key, len(job.tasks.splits)):
                tasks[job.evaluation] += len(places)
                cached[job.evaluation] += len(places) if answer else 0
        return [
            PlanRow(p.name, name, p.design.description, tasks[p.name, name], cached[p.name, name])
            for p in self.problems
            for name in self.learners
        ]


def make_plan(
    learners: Mapping[str, Learner], trials: Iterable[Trial | Failure], notes: Sequence[str] = ()
) -> Plan:
    """Take the trials one at a time, and give each a name of its own."""
    spool, efforts = Spool(), dict[int, int]()
    problems, failures, on_data = list[Problem](), list[Failure](), list[str]()
    splits = with_costs = 0
    for given in trials:
        if isinstance(given, Failure):
            failures.append(given)
            continue
        if not given.ordered and any(learner.has_costs for learner in learners.values()):
            raise undeclared_order(given.problem.name, given.problem.labels)
        if not given.data.numeric and all(
            "labels" not in each.predicts for each in learners.values()
        ):
            raise InputError(
                f"{given.problem.name}: the class '{given.data.target.name}' has labels, and "
                f"{listing([*learners])} cannot predict labels. Name a numeric class with "
                f"{as_typed('target')}, or other classifiers."
            )
        name = unique_names([*(each.name for each in problems), given.problem.name])[-1]
        trial = replace(given, problem=replace(given.problem, name=name))
        problems.append(trial.problem)
        if not trial.is_variant:
            on_data += announce(trial)
        splits += trial.resampling.size + (trial.whole is not None)
        with_costs += trial.cost is not None
        efforts[spool.put(trial)] = len(trial.data) * trial.data.values.size
    waiting = Spooled[Trial](spool, sorted(efforts, key=lambda place: -efforts[place]))
    size = splits * len(learners)
    return Plan(learners, problems, waiting, size, with_costs, [*on_data, *notes], failures)


def announce(trial: Trial) -> list[str]:
    """Say how a data set was read, before the wait for its results. Return the notes on it."""
    return announce_reading(trial.problem.name, trial.problem.reading, trial.notes)


def announce_reading(name: str, reading: str, remarks: Iterable[str]) -> list[str]:
    notes = [f"{name}: {remark}" for remark in remarks]
    log.info("%s: %s", name, reading)
    for note in notes:
        log.warning("Note: %s", note)
    return notes
