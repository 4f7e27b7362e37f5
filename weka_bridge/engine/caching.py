"""Answers in the cache. An entry holds one batch, and is named by the place of its first split."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from weka_bridge.storage.cache import Cache, Cached
from weka_bridge.storage.files import file_digest
from weka_bridge.tasks import Answer

_FACTS = ("train_seconds", "test_seconds", "text", "sizes", "notes", "sources")


def keep(cache: Cache, key: str, places: range, answer: Answer) -> None:
    facts = {name: getattr(answer, name) for name in _FACTS}
    facts |= {"tasks": len(places), "has_classes": answer.predicted is not None}
    parts = [each for each in (answer.predicted, answer.probabilities) if each is not None]
    numbers = np.column_stack(parts).astype(np.float64, copy=False)
    cache.put(_name(key, places.start), Cached(facts, numbers))


def kept(cache: Cache, key: str | None, size: int) -> Iterator[tuple[range, Answer | None]]:
    """The places of so many splits in stretches, each with its answer or with none."""
    gap = place = 0
    while key and place < size:
        if not (found := _entry(cache, _name(key, place))):
            place += 1
            continue
        if gap < place:
            yield range(gap, place), None
        tasks, answer = found
        yield range(place, place + tasks), answer
        gap = place = place + tasks
    if gap < size:
        yield range(gap, size), None


def _name(key: str, place: int) -> str:
    return hashlib.sha256(f"{key} {place}".encode()).hexdigest()


def _entry(cache: Cache, name: str) -> tuple[int, Answer] | None:
    """The number of tasks and their answer, unless one of its sources has changed."""
    if not (cached := cache.get(name)):
        return None
    facts, probabilities, predicted = dict(cached.facts), cached.numbers, None
    tasks = facts.pop("tasks")
    if facts.pop("has_classes"):
        predicted, probabilities = probabilities[:, 0].astype(np.int32), probabilities[:, 1:]
    answer = Answer(
        probabilities if probabilities.shape[1] else None, **facts, cached=True, predicted=predicted
    )
    for path, digest in answer.sources.items():
        if not Path(path).is_file() or file_digest(Path(path)) != digest:
            return None
    return tasks, answer
