"""What the triangle's points can be coloured by, in colours that are safe for the colour-blind."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from weka_metrics.errors import InputError, choose
from weka_metrics.scores.registry import METRICS
from weka_plugins.formats.elements import capitalised
from weka_plugins.triangle.points import Point

CATEGORIES = {"classifier": "Classifier", "dataset": "Data set"}
SCALE = "viridis"
INK, MUTED, FAINT, UNDEFINED = "#1f2430", "#667085", "#e3e7ee", "#b9bfca"
# Okabe and Ito's palette. Seven colours and ten shapes give 70 different marks.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#333333")
_SHAPES = (
    *(("o", "circle"), ("s", "square"), ("D", "diamond"), ("^", "triangle-up")),
    *(("v", "triangle-down"), ("P", "cross"), ("X", "x"), ("p", "pentagon")),
    *(("*", "star"), ("h", "hexagon")),
)
_MOST_IN_LEGEND = 20
# Viridis at even steps, because importing matplotlib for it would slow every report.
SCALE_STOPS = (
    *("#440154", "#48186a", "#472d7b", "#424086", "#3b528b", "#33638d", "#2c728e", "#26828e"),
    *("#21918c", "#1fa088", "#28ae80", "#3fbc73", "#5ec962", "#84d44b", "#addc30", "#d8e219"),
    "#fde725",
)
_STOP_CHANNELS = [bytes.fromhex(stop[1:]) for stop in SCALE_STOPS]
_MOST_TICK_STEPS = 8
_FINEST_TICK_STEP = 1e-4  # Scores are printed with four decimals.


class Mark(NamedTuple):
    colour: str
    matplotlib_shape: str
    page_shape: str


_PLAIN = Mark(MUTED, *_SHAPES[0])


def marks(names: Iterable[str]) -> dict[str, Mark]:
    """A colour and a shape for each distinct name."""
    return {
        name: Mark(_COLOURS[index % len(_COLOURS)], *_SHAPES[index % len(_SHAPES)])
        for index, name in enumerate(dict.fromkeys(names))
    }


class Scale(NamedTuple):
    """Viridis, stretched from a metric's lowest value to its highest.

    >>> scale = Scale.over([0.25, math.nan, 0.75])
    >>> scale.share(0.5), scale.colour(0.75)
    (0.5, '#fde725')
    """

    low: float
    high: float

    @classmethod
    def over(cls, values: Iterable[float]) -> Scale:
        """The scale for these values, of which at least one is defined."""
        defined = [value for value in values if math.isfinite(value)]
        low, high = min(defined), max(defined)
        # Rounding errors alone must not spread equal scores over all the colours.
        return cls(low, low if math.isclose(low, high, abs_tol=1e-12) else high)

    def share(self, value: float) -> float:
        """How far along the scale a value lies, from 0 to 1. A lone value is in the middle."""
        if self.low == self.high:
            return 0.5
        return (value - self.low) / (self.high - self.low)

    def colour(self, value: float) -> str:
        if not math.isfinite(value):
            return UNDEFINED
        position = self.share(value) * (len(SCALE_STOPS) - 1)
        below = min(int(position), len(SCALE_STOPS) - 2)
        channels = zip(_STOP_CHANNELS[below], _STOP_CHANNELS[below + 1], strict=True)
        return "#" + bytes(round(a + (b - a) * (position - below)) for a, b in channels).hex()

    def ticks(self) -> list[float]:
        """Both ends, and round values between them, in rising order."""
        if self.low == self.high:
            return [self.low]
        least = max((self.high - self.low) / _MOST_TICK_STEPS, _FINEST_TICK_STEP)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        multiples = range(round(self.low / step) + 1, round(self.high / step))
        return [self.low, *(multiple * step for multiple in multiples), self.high]


class Key(NamedTuple):
    """The marks that stand for one category of the points."""

    category: str
    marks: dict[str, Mark]


class Style(NamedTuple):
    colours: Key | None
    """None where a metric gives the colours."""
    shapes: Key | None
    """None where the shapes tell nothing that the colours do not."""

    def mark(self, point: Point) -> Mark:
        colour, shape = (
            key.marks[getattr(point, key.category)] if key else _PLAIN
            for key in (self.colours, self.shapes or self.colours)
        )
        return shape._replace(colour=colour.colour)


def style(points: Sequence[Point], colour: str) -> Style:
    """While colour alone can tell its groups apart, shape is free to show the other category."""
    own = marks(getattr(point, colour) for point in points) if colour in CATEGORIES else {}
    other = "classifier" if colour == "dataset" else "dataset"
    forms = marks(getattr(point, other) for point in points)
    if not (len(own) <= len(_COLOURS) and 1 < len(forms) <= len(_SHAPES)):
        return Style(Key(colour, own) if own else None, None)
    rounds = {name: _PLAIN._replace(colour=mark.colour) for name, mark in own.items()}
    greys = {name: mark._replace(colour=MUTED) for name, mark in forms.items()}
    return Style(Key(colour, rounds) if own else None, Key(other, greys))


def title(points: Sequence[Point], metric: str) -> str:
    own, positives = METRICS[metric], {point.positive for point in points}
    if len(positives) == 1 or not own.per_class:
        return capitalised(own.phrase(positives.pop()))
    otherwise = ", or weighted" if "" in positives else ""
    return f"{own.title(weighted=False)} for the positive class{otherwise}"


def choices(points: Sequence[Point]) -> dict[str, str]:
    """The title of each colouring that these points have values for."""
    known = (m for m in METRICS if any(math.isfinite(point.score(m)) for point in points))
    return CATEGORIES | {metric: title(points, metric) for metric in known}


def chosen(points: Sequence[Point], colour: str | None) -> str:
    """The colouring asked for, or else by classifier while a legend of them is readable."""
    if not points:
        raise InputError("There is no point to draw: no classifier has a scored row.")
    available = choices(points)
    if colour is not None:
        return choose(colour, available, "colouring")
    if len({point.classifier for point in points}) <= _MOST_IN_LEGEND:
        return "classifier"
    return "accuracy" if "accuracy" in available else "nit"
