"""Robustness and scalability curves as tables."""

from collections.abc import Sequence

from weka_metrics.run import Record
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS
from weka_plugins.formats.elements import Element, Heading, Table, fixed, metric_value


def panels(metric: str) -> dict[str, tuple[str, str, str]]:
    """By title: the kind of stress, the column to show, and what the level means."""
    return {
        "Label noise": ("label_noise", metric, "Share of training labels changed"),
        "Attribute noise": ("attribute_noise", metric, "Share of cells redrawn"),
        "Missing values": ("missing_values", metric, "Share of cells removed"),
        "Learning curve": ("training_size", metric, "Training rows"),
        "Training time": ("training_size", "train_seconds", "Training rows"),
        "Prediction time": ("training_size", "test_seconds", "Training rows"),
    }


def curves(records: Sequence[Record], analysis: Analysis) -> list[Element]:
    elements: list[Element] = []
    for title, (stress, column, meaning) in panels(analysis.metric).items():
        own = {(r["classifier"], r["level"]): r for r in records if r["stress"] == stress}
        tops = {
            level: f"{r['n_train']:.0f}" if stress == "training_size" else f"{100 * level:g}%"
            for (_, level), r in own.items()
        }
        rows = [
            [name, *(_entry(own.get((name, level)), column) for level in tops)]
            for name in analysis.run.classifiers
        ]
        shows = (
            f"Pooled {METRICS[column].phrase(analysis.options.positive)}"
            if column in METRICS
            else "CPU seconds per split"
        )
        caption = f"{shows} by {meaning.lower()}; {analysis.run.problems[0].design.description}."
        if column not in METRICS and any(r["cached"] for r in own.values()):
            caption += " (c) Cached: measured in an earlier run."
        elements += [Heading(title), Table(["Classifier", *tops.values()], rows, caption)]
    return elements


def _entry(record: Record | None, column: str) -> str:
    if record is None:
        return "no result"
    if column in METRICS:
        return metric_value(column, record[column])
    return fixed(record[column]) + (" (c)" if record["cached"] else "")
