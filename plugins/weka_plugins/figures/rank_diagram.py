"""The critical-difference diagram."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy
lazy from scipy.optimize import isotonic_regression

from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError
from weka_metrics.inference import across, ranking
from weka_metrics.scores.analysis import Analysis
from weka_plugins.figures.canvas import canvas
from weka_plugins.figures.lettering import labels
from weka_plugins.formats.elements import listing
from weka_plugins.formats.escaping import for_matplotlib
from weka_plugins.tables.sweep import metric_phrase
from weka_plugins.triangle.colouring import INK, MUTED

_BAR = "#0072B2"
_FAN = 0.55
"""The depth at which the stems have spread apart. One unit of depth is a line of text."""


def critical_difference(analysis: Analysis, ax: Axes | None = None) -> Figure:
    """Mean ranks on a line. A bar's dots mark classifiers that the pairwise test found alike."""
    standings = across.standings(analysis)
    if not standings.ranks:
        raise InputError(
            "The diagram needs two classifiers with results on two different data sets."
        )
    names = [record.classifier for record in standings.ranks]
    mean_ranks = np.array([record.mean_rank for record in standings.ranks])
    k, half, groups = len(names), math.ceil(len(names) / 2), alike_groups(standings)
    lanes, top = _spread(mean_ranks), _FAN + 0.6 + 0.45 * len(groups)
    figure, axes = canvas(max(5.5, 0.25 * k), 0.9 + 0.27 * (top + half), ax, constrained=False)
    margin, shown = 0.04 * (k - 1), labels(analysis.run.classifiers, 30)
    for index, (name, rank, lane) in enumerate(zip(names, mean_ranks, lanes, strict=True)):
        left = index < half
        depth = top + (index if left else k - 1 - index)
        edge = min(1, lanes[0]) - margin if left else max(k, lanes[-1]) + margin
        stem = [rank, lane, lane, edge], [0, _FAN, depth, depth]
        axes.plot(*stem, color=MUTED, linewidth=0.9, clip_on=False)
        weight = "bold" if name == standings.baseline else "normal"
        text, side = f" {shown[name]} ({rank:.2f}) ", "right" if left else "left"
        axes.text(edge, depth, text, ha=side, va="center", size=10, color=INK, weight=weight)
    for index, group in enumerate(groups):
        depths = [_FAN + 0.3 + 0.45 * index] * len(group)
        axes.plot(lanes[group], depths, "o-", color=_BAR, linewidth=2, markersize=6, clip_on=False)
    ticks = range(1, k + 1, math.ceil(k / 20))
    axes.set(xlim=(1, k), ylim=(top + half - 0.4, 0), yticks=[], xticks=ticks)
    axes.xaxis.tick_top()
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    datasets, with_ruler = len(standings.matrix.problems), analysis.options.nemenyi
    if with_ruler:
        _ruler(figure, axes, ranking.critical_difference(k, datasets, analysis.options.alpha))
    title = f"Mean rank by {for_matplotlib(metric_phrase(analysis), 60)} on {datasets} data sets"
    axes.set_title(f"{title} (1 is best)", size=11, pad=50 if with_ruler else None)
    axes.set_xlabel(_meaning(analysis, standings), size=9, color=MUTED)
    return figure


def alike_groups(standings: across.Standings) -> list[list[int]]:
    """By place in the ranking, the members of each bar. With a baseline there is at most one."""
    place = {record.classifier: index for index, record in enumerate(standings.ranks)}
    ends = (sorted((place[pair.a], place[pair.b])) for pair in standings.posthoc if not pair.better)
    alike = {(first, last) for first, last in ends}
    if standings.baseline and alike:
        return [sorted({*pair for pair in alike})]
    return ranking.cliques(len(place), alike)


def _spread(mean_ranks: Floats) -> Floats:
    """Where the stems run: as near their ranks as can be, with room for a dot on each."""
    room = min(0.035, 0.77 / len(mean_ranks)) * (len(mean_ranks) - 1) * np.arange(len(mean_ranks))
    return np.asarray(isotonic_regression(mean_ranks - room).x + room)


def _ruler(figure: Figure, axes: Axes, length: float) -> None:
    above = offset_copy(axes.get_xaxis_transform(), figure, y=26, units="points")
    axes.plot([1, 1 + length], [1, 1], "|-", color=INK, transform=above, clip_on=False)
    text = f"Critical difference {length:.2f}"
    axes.annotate(text, (1, 1), (0, 5), xycoords=above, textcoords="offset points", size=9)


def _meaning(analysis: Analysis, standings: across.Standings) -> str:
    test = "Nemenyi's test" if analysis.options.nemenyi else "Wilcoxon with Holm"
    level = f"at α = {analysis.options.alpha:g}"
    if not standings.can_reject:
        lines = [f"Too few data sets for {test} to tell any apart."]
    elif standings.baseline:
        baseline = labels(analysis.run.classifiers, 30)[standings.baseline]
        lines = [f"A dot marks those that {test} cannot tell from {baseline} {level}."]
        lines.append("No other pair was tested.")
    else:
        lines = [f"Dots on one bar mark those that {test} cannot tell apart {level}."]
    if standings.matrix.gaps:
        lines.append("A classifier with no usable score on a data set ranks last there.")
    if absent := [n for n in analysis.run.classifiers if n not in standings.matrix.classifiers]:
        names = for_matplotlib(listing(absent), 50)
        lines.append(f"Left out, with no usable score on most data sets: {names}.")
    return "\n".join(lines)
