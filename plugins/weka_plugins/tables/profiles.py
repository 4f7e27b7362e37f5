"""Robustness and scalability curves as tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS
from weka_plugins.formats.elements import Element, Heading, Table, fixed, metric_value


@dataclass(frozen=True)
class ProfileRow:
    dataset: str
    classifier: str
    stress: str
    level: float
    n_train: float
    metrics: Mapping[str, float]
    train_seconds: float | None
    test_seconds: float | None
    cached: bool


class Panel(NamedTuple):
    """One curve for each classifier."""

    title: str
    stress: str
    meaning: str
    """Of the level."""
    metric: str | None
    """None for a panel of CPU time."""
    value: Callable[[ProfileRow], float | None]

    @property
    def by_rows(self) -> bool:
        return self.stress == "training_size"


def panels(metric: str) -> list[Panel]:
    def score(row: ProfileRow) -> float:
        return row.metrics[metric]

    rows = "Training rows"
    return [
        Panel("Label noise", "label_noise", "Share of training labels changed", metric, score),
        Panel("Attribute noise", "attribute_noise", "Share of cells redrawn", metric, score),
        Panel("Missing values", "missing_values", "Share of cells removed", metric, score),
        Panel("Learning curve", "training_size", rows, metric, score),
        Panel("Training time", "training_size", rows, None, lambda row: row.train_seconds),
        Panel("Prediction time", "training_size", rows, None, lambda row: row.test_seconds),
    ]


def curves(rows: Sequence[ProfileRow], analysis: Analysis) -> list[Element]:
    elements: list[Element] = []
    for panel in panels(analysis.metric):
        own = {(row.classifier, row.level): row for row in rows if row.stress == panel.stress}
        tops = {
            level: f"{row.n_train:.0f}" if panel.by_rows else f"{100 * level:g}%"
            for (_, level), row in own.items()
        }
        lines = [
            [name, *(_shown(own.get((name, level)), panel) for level in tops)]
            for name in analysis.run.classifiers
        ]
        shows = "CPU seconds per split"
        if panel.metric:
            shows = f"Pooled {METRICS[panel.metric].phrase(analysis.options.positive)}"
        protocol = analysis.run.problems[0].design.description
        caption = f"{shows} by {panel.meaning.lower()}; {protocol}."
        if not panel.metric and any(row.cached for row in own.values()):
            caption += " (c) Cached: measured in an earlier run."
        elements += [Heading(panel.title), Table(["Classifier", *tops.values()], lines, caption)]
    return elements


def _shown(row: ProfileRow | None, panel: Panel) -> str:
    if row is None:
        return "no result"
    if panel.metric:
        return metric_value(panel.metric, row.metrics[panel.metric])
    return fixed(panel.value(row)) + (" (c)" if row.cached else "")
