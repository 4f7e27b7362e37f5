"""What a learner is asked to do, what it answers, and how that can go wrong."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from weka_bridge.resampling.splits import Split
from weka_metrics.arrays import Floats, Ints
from weka_metrics.errors import WekaBridgeError
from weka_metrics.spelling import as_typed

Target = Literal["labels", "numbers"]
EITHER: tuple[Target, ...] = ("labels", "numbers")


@dataclass(frozen=True)
class Batch:
    """One task for each split: train on it, from scratch, and predict its test rows."""

    splits: Sequence[Split]
    describe: bool = False
    """Return the text of the first model."""
    export: bool = False
    """Return the first model, as the learner saves it."""
    model: bytes | None = None
    """A saved model to apply, in place of training."""
    timeout: float | None = None
    """For each task."""
    alone: bool = False
    """Let no other batch share its process meanwhile, so that a crash can only be its own."""

    def one_by_one(self) -> Iterator[Batch]:
        return (self.part(range(place, place + 1)) for place in range(len(self.splits)))

    def part(self, places: range) -> Batch:
        splits = self.splits[places.start : places.stop]
        return replace(self, splits=splits, describe=self.describe and places.start == 0)


@dataclass(frozen=True)
class Answer:
    """Its rows are in the order of the splits and their test rows. Seconds are sums of CPU time."""

    probabilities: Floats | None
    """By row and class. For a numeric target, as in Weka, one column holds the numbers."""
    train_seconds: float
    test_seconds: float
    text: str = ""
    sizes: Sequence[tuple[str, float]] = ()
    """Each measure of each model."""
    model: bytes | None = None
    cached: bool = False
    predicted: Ints | None = None
    """The classes, unless they are by definition the most probable ones."""
    notes: Sequence[str] = ()
    """Each goes on from the classifier's name."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The digest of each file that turned out to matter, beyond the learner's identity."""

    @classmethod
    def joined(cls, parts: Sequence[Answer]) -> Answer:
        """The answer for the splits of all. It has probabilities if every part has them."""
        if len(parts) == 1:
            return parts[0]
        given = [each.probabilities for each in parts if each.probabilities is not None]
        chosen = [each.predicted for each in parts if each.predicted is not None]
        return cls(
            np.concatenate(given) if len(given) == len(parts) else None,
            sum(each.train_seconds for each in parts),
            sum(each.test_seconds for each in parts),
            parts[0].text,
            [*each.sizes for each in parts],
            parts[0].model,
            any(each.cached for each in parts),
            np.concatenate(chosen) if chosen else None,
            [*dict.fromkeys(*each.notes for each in parts)],
            {path: digest for each in parts for path, digest in each.sources.items()},
        )


class LearnerError(WekaBridgeError):
    """A learner refused or failed one request. `limit` is the option that it ran up against."""

    def __init__(self, cause: str, limit: str | None = None) -> None:
        super().__init__(cause, limit)
        self.cause, self.limit = cause, limit

    def __str__(self) -> str:
        # It is raised in another process, which does not know how the user spells options.
        return f"{self.cause} Raise {as_typed(self.limit)}." if self.limit else self.cause


class Crashed(LearnerError):
    """The process ended with this request in flight, through its fault or another's."""


class Interrupted(WekaBridgeError):
    """The request was given up through no fault of its own, and can simply be made again."""


class TimedOut(LearnerError):
    """A request passed its time limit, and the worker ends since a thread cannot be stopped."""
