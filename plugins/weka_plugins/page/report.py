"""The report as one HTML file that works offline, and the interactive triangle in it."""

import base64
import html
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from weka_metrics import thesis
from weka_metrics.inference import across, cautions
from weka_metrics.run import Record
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.entropy import Coordinates
from weka_metrics.scores.registry import METRICS
from weka_plugins import thesis_blocks
from weka_plugins.formats.data_formats import as_json
from weka_plugins.formats.elements import Element, fixed, listing, metric_value
from weka_plugins.formats.escaping import printable
from weka_plugins.tables import comparison, details, differences, views
from weka_plugins.tables.verdict import verdict
from weka_plugins.triangle import colouring, geometry
from weka_plugins.triangle import points as graph
from weka_plugins.triangle.geometry import Label, place
from weka_plugins.triangle.points import Point
from weka_plugins.weka_text.report import evaluation_report

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("weka_plugins.page"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def triangle_page(
    points: Sequence[Point],
    *,
    colour: str | None = None,
    split: bool = False,
    baseline: bool = True,
) -> str:
    """The triangle alone."""
    plot = _plot(points, colouring.chosen(points, colour)) | {"split": split, "baseline": baseline}
    return _render("triangle.html", title="Entropy Triangle", plot=plot)


def report_page(analysis: Analysis) -> str:
    """Everything about a run."""
    run, points = analysis.run, graph.from_run(analysis)
    is_thesis = thesis.is_thesis(run)
    tested = thesis.untuned(analysis) if is_thesis else analysis
    sections = [
        {
            "problem": problem,
            "verdict": verdict(tested, own),
            "differences": differences.differences(tested, own),
            "scores": comparison.scores(analysis, problem),
            "matrix": comparison.z_matrix(tested, own),
            "models": details.models(analysis, problem),
            "reports": {
                name: evaluation_report(problem, evaluation)
                for name, evaluation in problem.evaluations.items()
            },
        }
        for problem, own in zip(run.problems, tested.run.problems, strict=True)
    ]
    plot = None
    if points:
        plot = _plot(points, colouring.chosen(points, None)) | {"split": False, "baseline": True}
    overview = views.overview(tested)
    if is_thesis:
        overview = thesis_blocks.datasets(analysis) + thesis_blocks.conclusions(analysis) + overview
    names = [problem.name for problem in run.problems]
    return _render(
        "report.html",
        title="Classifiers on "
        + (listing(names) if len(names) <= 3 else f"{len(names)} data sets"),
        run=run,
        plot=plot,
        sections=sections,
        overview=overview,
        diagram=_diagram(tested),
        notes=cautions.notes(analysis),
        record=as_json(run.provenance | {"datasets": {p.name: p.facts for p in run.problems}}),
    )


def fragment(elements: Sequence[Element]) -> str:
    """Elements as a notebook's output, where dollar signs must not start mathematics."""
    source = '{% from "elements.html" import show %}{{ show(elements) }}'
    body = _TEMPLATES.from_string(source).render(elements=elements)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def framed(page: str, height: int = 860) -> str:
    """A page as a notebook's output."""
    style = f"width: 100%; height: {height}px; border: 0"
    return (
        f'<iframe srcdoc="{html.escape(page)}" style="{style}" title="Entropy Triangle"></iframe>'
    )


def _render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(plotly=get_plotlyjs, **values)


def _diagram(analysis: Analysis) -> str | None:
    if not across.standings(analysis).ranks:
        return None
    from weka_plugins.figures.canvas import image
    from weka_plugins.figures.rank_diagram import critical_difference

    return base64.b64encode(image(critical_difference(analysis), "svg")).decode()


def _markup_free(text: str) -> str:
    """For plotly, which reads a few HTML tags in any text."""
    shown = printable(text)
    return html.escape(shown if len(shown) <= 40 else f"{shown[:20]}…{shown[-19:]}", quote=False)


def _labels(labels: Sequence[Label]) -> list[Record]:
    return [label._replace(text=_markup_free(label.text))._asdict() for label in labels]


def _side(coordinates: Coordinates, title: str, unshared: str) -> Record:
    values = zip(("ΔH′", "MI′", unshared), coordinates, strict=True)
    told = "   ".join(f"{name} {fixed(value)}" for name, value in values)
    return {"at": place(coordinates), "text": title + told}


def _plot(points: Sequence[Point], colour: str) -> Record:
    """All that the page's script shows, computed and formatted."""
    levels = geometry.baselines(points)
    return {
        "frame": {
            "range": [geometry.X_RANGE, geometry.Y_RANGE],
            "outline": geometry.OUTLINE,
            "grid": geometry.GRID,
            "ticks": geometry.TICKS,
            "tickLabels": _labels(geometry.TICK_LABELS),
            "axisLabels": _labels(geometry.AXIS_LABELS),
            "baselines": {name: geometry.baseline(level) for name, level in levels.items()},
            "baselineLabels": _labels(list(geometry.baseline_labels(points))),
        },
        "points": [
            {
                "dataset": p.dataset,
                "title": f"{p.classifier} on {p.dataset}",
                "detail": f"{p.scheme} {p.options}" + f" ({p.time})" * p.time.startswith("run"),
                "flattered": p.flattered,
                "joint": _side(p.entropies.joint, "", "VI′"),
                "input": _side(p.entropies.input_side, "Input side: ", "H(X|Y)′"),
                "output": _side(p.entropies.output_side, "Output side: ", "H(Y|X)′"),
            }
            for p in points
        ],
        "colour": colour,
        "colourings": [
            _colouring(points, name, title) for name, title in colouring.choices(points).items()
        ],
        "exports": {name: asdict(each) for name, each in graph.exports(points).items()},
    }


def _colouring(points: Sequence[Point], name: str, title: str) -> Record:
    told = name if name in METRICS else "accuracy"
    values = [point.score(told) for point in points]
    texts = [f"{METRICS[told].title()} {metric_value(told, value)}" for value in values]
    common = {"name": name, "title": title, "texts": texts}
    if name in METRICS:
        defined = [value if math.isfinite(value) else None for value in values]
        return common | {"values": defined, "format": ".1%" if METRICS[name].percent else ""}
    names = [getattr(point, name) for point in points]
    return common | {
        "groups": [
            {"name": _markup_free(group), "colour": mark.colour, "shape": mark.plotly_shape}
            | {"members": [index for index, own in enumerate(names) if own == group]}
            for group, mark in colouring.marks(names).items()
        ]
    }
