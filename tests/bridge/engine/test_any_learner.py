"""The engine runs whatever fulfils `Learner`, and treats each kind of error in one way."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import processes
import samples
import weka_bridge as wb
from weka_bridge.engine.executor import Lost
from weka_bridge.engine.local import Local
from weka_bridge.engine.plan import make_plan
from weka_bridge.engine.running import run_plan
from weka_bridge.jvm.session import Session
from weka_bridge.options import Execution, Protocol
from weka_bridge.resampling.inputs import Input, build_trials
from weka_bridge.storage.cache import Cache
from weka_bridge.tasks import Answer, Crashed, Interrupted, LearnerError
from weka_metrics.run import Model


class Majority:
    """Raises each of its errors in turn on the first fold, and then answers."""

    model, is_slow, has_costs, takes_given_data = Model("Majority"), False, False, False
    predicts = ("labels",)

    def __init__(self, identity, *errors):
        self.identity, self.errors, self.versions = identity, list(errors), {"majority": "1"}
        self.first_fold, self.batches, self.calls = [], [], Counter()

    def answer(self, data, batch, wanted):
        self.batches.append(len(batch.splits))
        answers = [self.one(data, split, batch) for split in batch.splits]
        return replace(Answer.joined(answers), text="the model" if batch.describe else "")

    def one(self, data, split, batch):
        self.calls[split.start] += 1
        if split.start == 0:
            self.first_fold.append(batch.alone)
            if self.errors:
                raise self.errors.pop(0)
        counts = np.bincount(data.classes[split.train]) + split.start / 100
        shares = np.tile(counts / counts.sum(), (len(split.test), 1))
        return Answer(shares, 2, 1, sizes=[("rules", split.start)])

    def release(self):
        self.released = True


def run(protocol=None, **learners):
    given = Input(samples.frame(labels=("a", "b", "b")), protocol=Protocol(**protocol or {}))
    plan = make_plan(learners, build_trials(given, Session()))
    return wb.Result(run_plan(plan, Execution(jobs=2), Cache()))


def test_its_answers_are_scored_and_cached_under_its_identity(empty_cache):
    first, same, other = Majority("1"), Majority("1"), Majority("2")
    result = run(first=first)
    assert result.scores()["accuracy"].tolist() == [2 / 3]
    assert result.run.provenance.versions["majority"] == "1" and first.released
    assert run(first=same, other=other).scores()["accuracy"].tolist() == [2 / 3] * 2
    assert [each.calls.total() for each in (first, same, other)] == [10, 0, 10]


@pytest.mark.parametrize(
    ("errors", "alone", "cause"),
    [
        ([LearnerError("No.")], [False], "No."),
        ([Crashed("Boom.")], [False, True], None),
        ([Crashed("Boom."), Crashed("Full.", "heap")], [False, True], "Full. Raise `heap=`."),
        ([Crashed("Boom."), Interrupted()], [False, True, True], None),
        ([Interrupted()] * 5, [False] * 6, None),
        ([Lost()] * 3, [False] * 4, None),
    ],
)
def test_retries_and_blame(empty_cache, errors, alone, cause):
    learner = Majority("1", *errors)
    result = run(faulty=learner, sound=Majority("2"))
    assert learner.first_fold == alone
    assert [failure.cause for failure in result.failures] == ([cause] if cause else [])
    assert list(result.scores()["classifier"]) == (["sound"] if cause else ["faulty", "sound"])


def test_a_task_that_is_always_lost_ends_the_run(empty_cache):
    with pytest.raises(Lost):
        run(faulty=Majority("1", *[Lost()] * 4))


def described(result):
    [(_, evaluation)] = result.run.evaluations()
    return result.predictions().to_csv(), replace(evaluation.model, cached=False)


def test_only_quick_tasks_are_batched_and_the_result_is_the_same(empty_cache, monkeypatch):
    quick, slow = Majority(None), Majority(None)
    monkeypatch.setattr(Local, "batch_seconds", 1e9)
    together = run({"repeats": 4}, it=quick)
    monkeypatch.setattr(Local, "batch_seconds", 1e-9)
    assert described(run({"repeats": 4}, it=slow)) == described(together)
    assert (slow.batches, quick.batches[-3:]) == ([1] * 40, [10] * 3)
    model = described(together)[1]
    assert (model.train_seconds, model.test_seconds, model.sizes) == (2, 1, {"rules": 27})


@pytest.mark.parametrize("seed", range(5))
def test_only_what_the_cache_has_lost_is_done_again(empty_cache, monkeypatch, seed):
    monkeypatch.setattr(Local, "batch_seconds", 1e9)
    whole, random = described(run({"repeats": 4}, it=Majority("1"))), np.random.default_rng(seed)
    for seconds in (1e-9, 1e9):  # The gaps are filled in with batches of another size.
        monkeypatch.setattr(Local, "batch_seconds", seconds)
        lost = [entry for entry in sorted(processes.entries(empty_cache)) if random.random() < 0.4]
        tasks = sum(Cache().get(entry.name).facts.get("tasks", 0) for entry in lost)
        for entry in lost:
            entry.unlink()
        assert described(run({"repeats": 4}, it=(again := Majority("1")))) == whole
        assert again.calls.total() == tasks


def test_a_later_repeat_serves_a_run_that_starts_with_its_seed(empty_cache, monkeypatch):
    monkeypatch.setattr(Local, "batch_seconds", 1e9)
    run({"repeats": 3}, it=Majority("1"))
    result = run({"seed": 2, "repeats": 2}, it=(later := Majority("1")))
    assert (later.calls.total(), described(result)[1].text) == (0, "the model")
