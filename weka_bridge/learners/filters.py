"""Weka's filters in front of any learner. They are fitted on each training set alone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from weka_bridge.data.dataset import Dataset, Given
from weka_bridge.jvm.session import Session
from weka_bridge.learners.grids import quoted_word
from weka_bridge.learners.learner import Learner
from weka_bridge.learners.schemes import Scheme
from weka_bridge.resampling.splits import Split
from weka_bridge.storage import cache
from weka_bridge.tasks import Answer, Batch, Target
from weka_metrics.errors import InputError
from weka_metrics.run import Model
from weka_plugins.formats.elements import listing


@dataclass(frozen=True)
class Filters:
    lines: Sequence[str]
    """With full names, in their order."""
    seeds: Sequence[int]
    """Of those that draw random numbers."""
    notes: Sequence[str]

    @classmethod
    def checked(cls, typed: Sequence[str], session: Session) -> Self:
        lines, seeds, notes = [], [], []
        for line in typed:
            # In alphabetical order, a supervised filter comes before its unsupervised namesake.
            (first, seed), *others = session.recall(f"Bad filter '{line}'", "check_filter", line)
            lines.append(first)
            seeds += [] if seed is None else [seed]
            if others:
                notes.append(
                    f"'{line}' is taken for {_short(first)}. For the other, write "
                    f"{_short(others[0][0])}"
                )
        return cls(lines, seeds, notes)

    @property
    def in_words(self) -> str:
        return ", then ".join(map(_short, self.lines))

    def notes_for(self, classifiers: list[str]) -> list[str]:
        if not self.lines:
            return []
        fed = f"The data for {listing(classifiers)} went through {self.in_words}"
        return [*self.notes, f"{fed}, as fitted on each training set."]

    def before(self, learner: Learner, session: Session) -> Learner:
        if not self.lines:
            return learner
        if isinstance(learner, Scheme):
            return self._wrapping(learner, session)
        return Filtered(
            self._wrapping(Scheme.checked("ZeroR", session), session), learner, self.in_words
        )

    def _wrapping(self, inner: Scheme, session: Session) -> Scheme:
        """A FilteredClassifier draws the seeds of its filter and classifier from its own."""
        line, spec = self.lines[0], inner.spec
        if len(self.lines) > 1:
            each = (f"-F {quoted_word(one)}" for one in self.lines)
            line = f"weka.filters.MultiFilter {' '.join(each)}"
        words = ["weka.classifiers.meta.FilteredClassifier", "-F", line]
        base = ["-W", spec.scheme, "--", *spec.arguments]
        if "Randomizable" not in Scheme.checked(words[:1], session).spec.interfaces:
            return Scheme.checked([*words, *base], session)  # In old versions, each keeps its own.
        if self.seeds and spec.seed is not None:
            raise InputError(
                f"The seed of {spec.label} would change the random choices of {self.in_words} "
                "too, so that the classifiers would train on different rows. Leave that seed out."
            )
        own = 1 + sum(each - 1 for each in self.seeds)  # Weka's seeds are 1 by default.
        seed = ["-S", str(own % 2**31 if spec.seed is None else spec.seed)]
        return Scheme.checked([*words, *seed, *base], session)


def _short(line: str) -> str:
    return line.removeprefix("weka.filters.")


@dataclass(frozen=True, eq=False)
class Filtered:
    """A `Learner` from outside Weka, which gets the rows that Weka's own classifiers get."""

    wrapper: Scheme
    """A FilteredClassifier, of which only the filter is used."""
    inner: Learner
    filters: str
    is_slow = takes_given_data = True
    has_costs = False

    @property
    def identity(self) -> str | None:
        return self.inner.identity and cache.key(self.wrapper.identity, self.inner.identity)

    @property
    def model(self) -> Model:
        return replace(self.inner.model, options=f"{self.inner.model.options} after {self.filters}")

    @property
    def predicts(self) -> Collection[Target]:
        return self.inner.predicts

    @property
    def versions(self) -> Mapping[str, object]:
        return {**self.wrapper.versions, **self.inner.versions}

    def answer(self, data: Dataset, batch: Batch, wanted: Callable[[], bool]) -> Answer:
        plain = replace(data, given=None) if data.given else data
        labels = Given(labels=data.given.labels) if data.given else None
        answers = []
        for task in batch.one_by_one():
            train, test = map(Dataset.of, self.wrapper.call("filtered", plain, task, wanted))
            both = replace(train.joined(test), given=labels)
            split = Split.of(np.arange(len(train)), np.arange(len(train), len(both)))
            answers.append(self.inner.answer(both, replace(task, splits=[split]), wanted))
        return Answer.joined(answers)

    def parcels(self) -> Sequence[object]:
        return self.wrapper.parcels()

    def unpacked(self, parcels: Sequence[Any], scratch: Path) -> Self:
        wrapper, inner = self.wrapper.unpacked(parcels, scratch), self.inner.unpacked((), scratch)
        return replace(self, wrapper=wrapper, inner=inner)

    def release(self) -> None:
        self.wrapper.release()
        self.inner.release()
