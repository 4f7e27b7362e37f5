"""All that the engine knows of a classifier."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from weka_bridge.data.dataset import Dataset
from weka_bridge.data.preparing.regression import Abilities
from weka_bridge.tasks import Answer, Batch, Target
from weka_metrics.run import Model


class Learner(Protocol):
    """It can be pickled, and many threads may use it at once."""

    @property
    def identity(self) -> str | None:
        """A digest of all that its answers depend on besides data and split, if that is known."""

    @property
    def model(self) -> Model:
        """Its scheme and options, for the run's record."""

    @property
    def versions(self) -> Mapping[str, object]:
        """Of the software that it runs on."""

    @property
    def predicts(self) -> Collection[Target]:
        """What it can be trained on, as far as that is known."""

    @property
    def is_slow(self) -> bool:
        """A guess, which only decides the order of the work."""

    @property
    def has_costs(self) -> bool:
        """Whether it holds a cost matrix, which follows the order of the classes."""

    @property
    def takes_given_data(self) -> bool:
        """Whether it has a use for `Dataset.given`."""

    def answer(self, data: Dataset, batch: Batch, wanted: Callable[[], bool]) -> Answer:
        """Train and predict on each split. It raises one of the errors in `tasks`.

        It gives up soon after `wanted` has turned false.
        """

    def parcels(self) -> Sequence[object]:
        """What another machine needs to run it. A parcel that learners share is sent once."""

    def unpacked(self, parcels: Sequence[Any], scratch: Path) -> Learner:
        """The same learner on the machine that its parcels were sent to."""

    def release(self) -> None:
        """Free what was only kept for the tasks of one run."""


def abilities_of(learners: Mapping[str, Learner]) -> Abilities:
    def lacking(target: Target) -> tuple[str, ...]:
        return tuple(name for name, learner in learners.items() if target not in learner.predicts)

    options = " ".join(learner.model.options for learner in learners.values())
    wants_text = "StringToWordVector" in options and "ToString" not in options
    return Abilities(lacking("numbers"), lacking("labels"), wants_text)
