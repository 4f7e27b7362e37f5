"""From a plan to its run."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

lazy from tqdm import tqdm

from weka_bridge import __version__
from weka_bridge.engine.collecting import Collector
from weka_bridge.engine.dispatching import Dispatcher, Outcome
from weka_bridge.engine.plan import Plan, PlannedJob
from weka_bridge.options import Execution
from weka_bridge.storage.cache import Cache
from weka_bridge.storage.spool import Spool
from weka_metrics.run import Failure, Provenance, Run


def run_plan(plan: Plan, execution: Execution, cache: Cache) -> Run:
    """Run every job. A classifier's failure costs its own evaluation and nothing else."""
    spool = Spool()
    collectors = {
        (problem.name, name): Collector(name, learner.model, spool)
        for problem in plan.problems
        for name, learner in plan.learners.items()
    }
    with closing(Dispatcher[PlannedJob](execution, cache).outcomes(plan.jobs())) as outcomes:
        for outcome in _with_progress(outcomes, plan.size):
            collectors[outcome.job.evaluation].take(outcome)
    problems, notes = [], list(plan.notes)
    for problem in plan.problems:
        own = {name: collectors[problem.name, name] for name in plan.learners}
        evaluations = {name: each.evaluation() for name, each in own.items() if each.cause is None}
        notes += [f"{problem.name}: {note}" for each in own.values() for note in each.notes()]
        problems.append(replace(problem, evaluations=evaluations))
    failures = [Failure(*names, c.cause) for names, c in collectors.items() if c.cause is not None]
    if cache.trouble:
        notes.append(cache.trouble)
    return Run(problems, list(plan.learners), notes, [*plan.failures, *failures], _provenance(plan))


def _provenance(plan: Plan) -> Provenance:
    versions: dict[str, object] = {"weka_bridge": __version__}
    for learner in plan.learners.values():
        versions.update(learner.versions)
    return Provenance(versions, datetime.now(UTC).isoformat(timespec="seconds"))


def _with_progress(
    outcomes: Iterable[Outcome[PlannedJob]], tasks: int
) -> Iterator[Outcome[PlannedJob]]:
    """With a bar, if there is a terminal or a notebook to show it."""
    if not (sys.stderr and sys.stderr.isatty()) and "ipykernel" not in sys.modules:
        yield from outcomes
        return
    with tqdm(total=tasks, unit="task", leave=False, delay=0.5) as bar:
        for outcome in outcomes:
            yield outcome
            bar.update(len(outcome.places))
