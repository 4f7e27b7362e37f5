"""How many tasks go into a batch, by what such tasks have taken before."""

import math

from weka_bridge.data.dataset import Dataset
from weka_bridge.learners.learner import Learner

_MOST_REMEMBERED = 10_000
_task_seconds: dict[tuple[str, str, str], float] = {}
"""By classifier and data. It outlasts a run, for the next one in this process."""


class Sizer:
    """For one run, in which the larger data sets come first."""

    def __init__(self) -> None:
        self._on_larger_data: dict[Learner, float] = {}

    def note(self, learner: Learner, data: Dataset, task_seconds: float) -> None:
        if len(_task_seconds) >= _MOST_REMEMBERED:
            _task_seconds.clear()
        _task_seconds[_kind(learner, data)] = self._on_larger_data[learner] = task_seconds

    def size(self, learner: Learner, data: Dataset, tasks: int, batch_seconds: float) -> int:
        """One until a cost is known, and then an equal share of about the right length."""
        each = _task_seconds.get(_kind(learner, data), self._on_larger_data.get(learner))
        if each is None:
            return 1
        return math.ceil(tasks / (math.ceil(tasks * each / batch_seconds) or 1))


def _kind(learner: Learner, data: Dataset) -> tuple[str, str, str]:
    model = learner.model
    return model.scheme, model.options, data.digest
