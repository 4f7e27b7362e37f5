"""The Entropy Triangle in the plane. The figure and the page draw the same lines and labels."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from weka_metrics.scores.entropy import Coordinates
from weka_plugins.triangle.points import Point

XY = tuple[float, float]
Line = tuple[XY, XY]
HEIGHT = math.sqrt(3) / 2
X_RANGE, Y_RANGE = (-0.13, 1.13), (-0.15, HEIGHT + 0.08)
OUTLINE = [(0.0, 0.0), (1.0, 0.0), (0.5, HEIGHT), (0.0, 0.0)]
_LABEL_GAP = 0.06  # A name needs this much room to the next baseline.


class Label(NamedTuple):
    """Text centred on a place, turned anticlockwise by an angle in degrees."""

    text: str
    at: XY
    angle: float = 0
    dataset: str | None = None
    """Whose baseline it names."""


def place(coordinates: Coordinates) -> XY:
    """MI′ = 1 is the apex, VI′ = 1 the lower left corner and ΔH′ = 1 the lower right."""
    return coordinates.delta_h + coordinates.mi / 2, coordinates.mi * HEIGHT


def _level_lines(level: float) -> list[Line]:
    """Where ΔH′, MI′ and VI′ have this value, each line starting on its own axis."""
    rest = 1 - level
    ends = [
        ((level, 0, rest), (level, rest, 0)),
        ((rest, level, 0), (0, level, rest)),
        ((0, rest, level), (rest, 0, level)),
    ]
    return [(place(Coordinates(*start)), place(Coordinates(*end))) for start, end in ends]


def _outwards(level: float, distance: float) -> list[XY]:
    """For each axis, the place so far outside the triangle along the grid line's direction."""
    directions = [(-0.5, -HEIGHT), (1, 0), (-0.5, HEIGHT)]
    return [
        (x + distance * dx, y + distance * dy)
        for ((x, y), _), (dx, dy) in zip(_level_lines(level), directions, strict=True)
    ]


GRID = [*_level_lines(step / 10) for step in range(1, 10)]
TICKS = [
    *zip(_outwards(step / 10, 0), _outwards(step / 10, 0.014), strict=True) for step in range(11)
]
TICK_LABELS = [
    Label(f"{step / 10:g}", at) for step in range(0, 11, 2) for at in _outwards(step / 10, 0.045)
]
AXIS_LABELS = [
    Label("ΔH′, distance from balanced classes", (0.5, -0.11)),
    Label("MI′, information transferred", (0.75 + 0.128 * HEIGHT, HEIGHT / 2 + 0.128 / 2), -60),
    Label("VI′, information lost or added", (0.25 - 0.128 * HEIGHT, HEIGHT / 2 + 0.128 / 2), 60),
]


def baselines(points: Sequence[Point]) -> dict[str, float]:
    """Each data set's class imbalance, (U − H(X)) / U, from a point that covers all its rows."""
    levels: dict[str, list[float]] = {}
    for point in sorted(points, key=lambda point: point.flattered):
        if not point.flattered or point.dataset not in levels:
            levels.setdefault(point.dataset, []).append(point.entropies.input_side.delta_h)
    return {name: sum(each) / len(each) for name, each in levels.items()}


def baseline(level: float) -> Line:
    return _level_lines(level)[0]


def baseline_labels(points: Sequence[Point]) -> Iterator[Label]:
    """Names along the baselines, each where it covers no point and no other baseline."""
    ordered = sorted(baselines(points).items(), key=lambda item: item[1])
    taken = [side for p in points for side in (p.entropies.joint, p.entropies.output_side)]
    for (name, level), (_, following) in pairwise([*ordered, ("", 2.0)]):
        text = name if len(name) <= 24 else f"{name[:23]}…"
        reach = 0.025 + len(text) / 140  # Half its length, in MI′.
        near = [side.mi for side in taken if abs(side.delta_h - level - 0.02) < 0.035]
        free = (
            middle
            for middle in (reach + step / 50 for step in range(50))
            if middle + reach < 0.97 - level and all(abs(mi - middle) > reach for mi in near)
        )
        if following - level >= _LABEL_GAP and (middle := next(free, None)):
            yield Label(text, place(Coordinates(level + 0.018, middle, 0)), 60, name)
