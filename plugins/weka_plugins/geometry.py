"""The Entropy Triangle in the plane. The figure and the page draw the same lines and labels."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from weka_metrics.entropy import Coordinates
from weka_plugins.points import Point

XY = tuple[float, float]
Line = tuple[XY, XY]
HEIGHT = math.sqrt(3) / 2
X_RANGE, Y_RANGE = (-0.13, 1.13), (-0.15, HEIGHT + 0.08)
OUTLINE = [(0.0, 0.0), (1.0, 0.0), (0.5, HEIGHT), (0.0, 0.0)]
_LABEL_GAP = 0.04  # Baselines closer than this share a label.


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


GRID = [line for step in range(1, 10) for line in _level_lines(step / 10)]
TICKS = [
    line
    for step in range(11)
    for line in zip(_outwards(step / 10, 0), _outwards(step / 10, 0.014), strict=True)
]
TICK_LABELS = [
    Label(f"{step / 10:g}", at) for step in range(0, 11, 2) for at in _outwards(step / 10, 0.045)
]
AXIS_LABELS = [
    Label("ΔH′, distance from balanced classes", (0.5, -0.105)),
    Label("MI′, information transferred", (0.75 + 0.115 * HEIGHT, HEIGHT / 2 + 0.115 / 2), -60),
    Label("VI′, information lost or added", (0.25 - 0.115 * HEIGHT, HEIGHT / 2 + 0.115 / 2), 60),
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


def baseline_labels(levels: dict[str, float]) -> Iterator[Label]:
    """Names along the baselines, as long as fit, and only where no other baseline is in the way."""
    ordered, names = sorted(levels.items(), key=lambda item: item[1]), []
    for (name, level), (_, following) in zip(ordered, [*ordered[1:], ("", 2.0)], strict=True):
        names.append(name)
        if following - level >= _LABEL_GAP:
            more = f" +{len(names) - 1}" if len(names) > 1 else ""
            room = min(int((1 - level - 0.08) * 75), 30) - len(more)
            if room >= 4:
                text = (name if len(name) <= room else name[: room - 1] + "…") + more
                along = 0.03 + len(text) / 150
                yield Label(text, (level + 0.02 + along / 2, along * HEIGHT), 60, name)
            names = []
