"""Answers in the cache."""

from pathlib import Path

import numpy as np

from weka_bridge.storage.cache import Cache, Cached
from weka_bridge.storage.files import file_digest
from weka_bridge.tasks import Answer

_FACTS = ("train_seconds", "test_seconds", "text", "sizes", "notes", "sources")


def keep(cache: Cache, key: str, answer: Answer) -> None:
    facts = {name: getattr(answer, name) for name in _FACTS}
    parts = [each for each in (answer.predicted, answer.probabilities) if each is not None]
    numbers = np.column_stack(parts).astype(np.float64, copy=False)
    cache.put(key, Cached(facts | {"has_classes": answer.predicted is not None}, numbers))


def kept(cache: Cache, key: str | None) -> Answer | None:
    """The answer, if there is one and none of its sources has changed."""
    if not key or not (cached := cache.get(key)):
        return None
    facts, probabilities, predicted = dict(cached.facts), cached.numbers, None
    if facts.pop("has_classes", False):
        predicted, probabilities = probabilities[:, 0].astype(np.int32), probabilities[:, 1:]
    answer = Answer(
        probabilities if probabilities.shape[1] else None, **facts, cached=True, predicted=predicted
    )
    for path, digest in answer.sources.items():
        if not Path(path).is_file() or file_digest(Path(path)) != digest:
            return None
    return answer
