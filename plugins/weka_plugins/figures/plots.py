"""Heat maps, threshold curves and robustness curves."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from weka_metrics.arrays import Floats, ratio
from weka_metrics.errors import InputError
from weka_metrics.inference import pairs
from weka_metrics.inference.choice import chosen_test
from weka_metrics.run import Evaluation, Problem, Record
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS
from weka_metrics.scores.statistics import Scores
from weka_plugins.figures.canvas import canvas
from weka_plugins.formats.elements import capitalised, count, fixed
from weka_plugins.formats.escaping import for_matplotlib
from weka_plugins.tables.comparison import mcnemar_stars
from weka_plugins.triangle.colouring import FAINT, INK, MUTED, marks

_MOST_ANNOTATED = 30
_MOST_NAMED = 60
_DASHES = ("-", "--", "-.", ":")


def confusion(problem: Problem, evaluation: Evaluation) -> Figure:
    """The first repeat's confusion matrix, shaded by the share of each true class."""
    matrix = Scores(evaluation.repeats[0]).confusion.matrix
    shares = ratio(matrix, matrix.sum(axis=1, keepdims=True))
    few = len(matrix) <= _MOST_ANNOTATED
    texts = [[count(w) if w else "" for w in row] for row in matrix.tolist()] if few else []
    figure, axes = _heat_map(
        shares, texts, problem.labels, "Blues", (0, 1), "Share of the true class"
    )
    title = f"{for_matplotlib(evaluation.classifier)} on {for_matplotlib(problem.name)}"
    axes.set(xlabel="Predicted class", ylabel="True class", title=title)
    return figure


def mcnemar(analysis: Analysis, problem: Problem) -> Figure:
    """Signed z-scores: positive where the row's classifier has more rows right."""
    records, names = pairs.mcnemar(analysis, problem), list(problem.evaluations)
    if not records:
        raise InputError(f"{problem.name} has no McNemar test to draw.")
    z, texts = np.full((len(names), len(names)), np.nan), [[""] * len(names) for _ in names]
    starred = mcnemar_stars(analysis, problem)
    for r in records:
        a, b = names.index(r["a"]), names.index(r["b"])
        star = "*" if (r["a"], r["b"]) in starred else ""
        for i, j in ((a, b), (b, a)):
            z[i, j] = r["z"] if r["better"] == names[i] else -r["z"]
            texts[i][j] = fixed(z[i, j], 1) + star
    reach = max(float(np.nanmax(z)), 3)
    figure, axes = _heat_map(
        z, texts, names, "RdBu", (-reach, reach), "z (blue: the row is better)"
    )
    decides = chosen_test(analysis, problem) == "mcnemar"
    note = "* significant after Holm" if decides else "First repeat. z does not decide the verdict."
    axes.set(title=f"McNemar on {for_matplotlib(problem.name)}", xlabel=note)
    return figure


def _heat_map(
    values: Floats,
    texts: list[list[str]],
    names: Sequence[str],
    colours: str,
    limits: tuple[float, float],
    meaning: str,
) -> tuple[Figure, Axes]:
    k, shown = len(names), [for_matplotlib(name, 28) for name in names]
    side, margin = min(2.6 + 0.42 * k, 13), 0.075 * max(map(len, shown))
    figure, axes = canvas(side + margin + 1.2, side + 0.7 * margin + 0.4)
    picture = axes.imshow(values, colours, vmin=limits[0], vmax=limits[1])
    figure.colorbar(picture, axes.inset_axes((1.03, 0.1, 0.18 / side, 0.8)), label=meaning)
    step = math.ceil(k / _MOST_NAMED)
    axes.set_xticks(
        range(0, k, step), shown[::step], rotation=45, ha="right", rotation_mode="anchor"
    )
    axes.set_yticks(range(0, k, step), shown[::step])
    axes.tick_params(length=0, labelsize=9 if k <= _MOST_ANNOTATED else 7)
    axes.spines[:].set_color(FAINT)
    for i, row in enumerate(texts if k <= _MOST_ANNOTATED else []):
        for j, text in enumerate(row):
            ink = "white" if abs(values[i, j]) > 0.6 * limits[1] else INK
            axes.text(j, i, text, ha="center", va="center", size=9 if k <= 12 else 7.5, color=ink)
    return figure, axes


def threshold_curves(analysis: Analysis, problem: Problem, *, roc: bool) -> Figure:
    """ROC or precision-recall curves of the positive class, or else of the first that has rows."""
    scored = {
        name: Scores(evaluation.repeats[0].labelled())
        for name, evaluation in problem.evaluations.items()
    }
    scored = {n: s for n, s in scored.items() if s.predictions.probabilities is not None}
    present = [
        problem.labels[i]
        for s in list(scored.values())[:1]
        for i in np.unique(s.predictions.actual)
    ]
    label = analysis.options_on(problem).positive or next(iter(present), "")
    if label not in present:
        raise InputError(f"Curves need probabilities, and rows of the class, on {problem.name}.")
    flaws = {name: analysis.curve_flaw(problem.evaluations[name]) for name in scored}
    mark_of = {
        name: ", distorted by pooling" if flaws[name] == "artefact" else "" for name in flaws
    }
    figure, axes = canvas(5, 4.8)
    figure.set_layout_engine("none")
    for index, (name, mark) in enumerate(marks(scored).items()):
        curve = scored[name].curve(problem.labels.index(label))
        if roc:
            x, y, area = [0, *curve.false_positive_rate], [0, *curve.recall], curve.roc_area
        else:
            x, y, area = [0, *curve.recall], [curve.precision[0], *curve.precision], curve.prc_area
        axes.plot(
            x,
            y,
            _DASHES[index % len(_DASHES)],
            color=mark.colour,
            linewidth=1.6,
            drawstyle="default" if roc else "steps-pre",
            label=f"{for_matplotlib(name)} ({fixed(float(area), 3)}{mark_of[name]})",
        )
    chance = (
        [0, 1]
        if roc
        else [float(ratio(curve.positives.sum(), (curve.positives + curve.negatives).sum()))] * 2
    )
    axes.plot([0, 1], chance, color=MUTED, linewidth=0.7, label="Chance")
    titles = ("False positive rate", "True positive rate") if roc else ("Recall", "Precision")
    axes.set(
        xlim=(-0.01, 1.01), ylim=(-0.01, 1.01), xlabel=titles[0], ylabel=titles[1], aspect="equal"
    )
    title = f"{for_matplotlib(problem.name)}, class {for_matplotlib(label)}"
    axes.set_title(title)
    tidy_axes(axes)
    axes.legend(
        title="Classifier (area)",
        frameon=False,
        fontsize=9,
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        alignment="left",
    )
    return figure


def tidy_axes(axes: Axes) -> None:
    axes.grid(color=FAINT, linewidth=0.7)
    axes.spines[["top", "right"]].set_visible(False)


def profile(
    records: Sequence[Record], panels: dict[str, tuple[str, str, str]], positive: str | None
) -> Figure:
    """One panel for each title: its kind of stress, the column to plot, and what x means."""
    figure, first = canvas(4 * min(len(panels), 3) + 1.5, 3.4 * math.ceil(len(panels) / 3))
    first.remove()
    figure.set_layout_engine("constrained", hspace=0.08, wspace=0.04)
    styles = marks(record["classifier"] for record in records)
    handles = {}
    for index, (title, (stress, column, meaning)) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(math.ceil(len(panels) / 3), min(len(panels), 3), index)
        for name, mark in styles.items():
            own = [r for r in records if (r["classifier"], r["stress"]) == (name, stress)]
            x = [r["n_train"] if stress == "training_size" else r["level"] for r in own]
            [handles[name]] = axes.plot(
                x,
                [r[column] for r in own],
                marker=mark.matplotlib_shape,
                color=mark.colour,
                markersize=5,
            )
        axes.set(
            title=title,
            xlabel=meaning,
            ylabel=capitalised(METRICS[column].phrase(positive and for_matplotlib(positive)))
            if column in METRICS
            else "CPU seconds",
        )
        tidy_axes(axes)
    figure.legend(
        handles.values(), map(for_matplotlib, handles), loc="outside right upper", frameon=False
    )
    return figure
