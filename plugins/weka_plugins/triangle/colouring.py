"""What the triangle's points can be coloured by, in colours that are safe for the colour-blind."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from weka_metrics.errors import InputError, choose
from weka_metrics.scores.registry import METRICS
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
DISTINCT_COLOURS, DISTINCT_SHAPES = len(_COLOURS), len(_SHAPES)
_MOST_IN_LEGEND = 20


class Mark(NamedTuple):
    colour: str
    matplotlib_shape: str
    plotly_shape: str


def marks(names: Iterable[str]) -> dict[str, Mark]:
    """A colour and a shape for each distinct name."""
    return {
        name: Mark(_COLOURS[index % len(_COLOURS)], *_SHAPES[index % len(_SHAPES)])
        for index, name in enumerate(dict.fromkeys(names))
    }


def choices(points: Sequence[Point]) -> dict[str, str]:
    """The title of each colouring that these points have values for."""
    known = (m for m in METRICS if any(math.isfinite(point.score(m)) for point in points))
    return CATEGORIES | {metric: METRICS[metric].title() for metric in known}


def chosen(points: Sequence[Point], colour: str | None) -> str:
    """The colouring asked for, or else by classifier while a legend of them is readable."""
    if not points:
        raise InputError("There is no point to draw: no classifier has a scored row.")
    available = choices(points)
    if colour is not None:
        return choose(colour, available, "colouring")
    few = len({point.classifier for point in points}) <= _MOST_IN_LEGEND
    return "classifier" if few else "accuracy" if "accuracy" in available else "nit"
