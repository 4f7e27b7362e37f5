"""The numbers of `java.util.Random`, whose algorithm Java's specification fixes.

With them the folds are Weka's, and yet a cached run needs no JVM to know them.
"""

from collections import deque
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from weka_metrics.arrays import Ints

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 0xB, 2**48 - 1
_BLOCK = 8192


@cache
def _leaps() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The a and c for which state·a + c is the state 1, 2, … steps ahead."""
    powers = np.cumprod([1] + [_MULTIPLIER] * _BLOCK, dtype=np.uint64)
    return powers[1:], np.cumsum(powers[:-1] * np.uint64(_INCREMENT), dtype=np.uint64)


class JavaRandom:
    """A generator that draws a block at a time."""

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ _MULTIPLIER) & _MASK

    @property
    def seed(self) -> int:
        """The seed of a new Java generator that carries on from here."""
        return self._state ^ _MULTIPLIER

    def next_double(self) -> float:
        high, low = self._ahead(2).tolist()
        self._state = low
        return float(((high >> 22) << 27) + (low >> 21)) / 2**53

    def swaps(self, n: int) -> Ints:
        """`nextInt(n)`, `nextInt(n − 1)` … `nextInt(2)`: the draws that shuffle n rows."""
        bits, bounds = np.concatenate([np.zeros(0, np.int64), *self._bits(n)]), np.arange(n, 1, -1)
        return np.asarray(np.where(bounds & (bounds - 1), bits % bounds, (bits * bounds) >> 31))

    def skip(self, n: int) -> None:
        """Pass over the draws that shuffle n rows."""
        deque(self._bits(n), 0)

    def shuffled(self, rows: Ints) -> Ints:
        """The rows in the order of Weka's `Instances.randomize`."""
        order = rows.tolist()
        for i, j in zip(range(len(order) - 1, 0, -1), self.swaps(len(order)).tolist(), strict=True):
            order[i], order[j] = order[j], order[i]
        return np.array(order, np.int32)

    def _bits(self, n: int) -> Iterator[NDArray[np.int64]]:
        """In blocks, the 31 bits from which each of those draws is made."""
        while n > 1:
            states = self._ahead(min(n - 1, _BLOCK))
            bits = states >> 17
            kept = _unbiased(bits, n)
            self._state = int(states[min(kept, len(states) - 1)])
            yield bits[:kept]
            n -= kept

    def _ahead(self, steps: int) -> NDArray[np.int64]:
        multipliers, increments = _leaps()
        states = multipliers[:steps] * np.uint64(self._state) + increments[:steps]
        return (states & np.uint64(_MASK)).view(np.int64)


def _unbiased(bits: NDArray[np.int64], n: int) -> int:
    """How many Java takes, for the bounds from n down, before it has to draw again.

    It does that where the last, partial run of the bound would bias the value.
    """
    for place in (bits > 2**31 - n).nonzero()[0].tolist():
        drawn, bound = int(bits[place]), n - place
        if drawn - drawn % bound + bound > 2**31:
            return place
    return len(bits)
