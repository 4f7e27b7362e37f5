"""Weka's evaluation report, line for line, with the Entropy Triangle package's lines."""

import math
import string
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import SupportsFloat

import numpy as np

from weka_metrics.arrays import ratio
from weka_metrics.predictions import Predictions
from weka_metrics.run import Evaluation, Problem, Run
from weka_metrics.scores.statistics import Scores
from weka_plugins.weka_text.numbers import padded, three_decimals

TOGGLES = {
    "correct": "Correctly Classified",
    "incorrect": "Incorrectly Classified",
    "kappa": "Kappa",
    "total cost": "Total Cost",
    "average cost": "Average Cost",
    "kb relative": "K&B Relative",
    "kb information": "K&B Information",
    "correlation": "Correlation",
    "complexity 0": "Class complexity | order 0",
    "complexity scheme": "Class complexity | scheme",
    "complexity improvement": "Complexity improvement",
    "mae": "Mean absolute",
    "rmse": "Root mean",
    "rae": "Relative absolute",
    "rrse": "Root relative",
    "tp rate": "TP Rate",
    "fp rate": "FP Rate",
    "precision": "Precision",
    "recall": "Recall",
    "f-measure": "F-Measure",
    "mcc": "MCC",
    "roc area": "ROC Area",
    "prc area": "PRC Area",
}
"""By Weka's name for a metric, how its line or its column starts."""
_MARGIN_BINS = 500


def statistics(
    scores: Scores,
    title: str,
    *,
    complexity: bool = False,
    per_class: bool = True,
    areas: bool = True,
    hidden: Collection[str] = (),
) -> str:
    """The summary, and for classes the accuracy by class and the confusion matrix."""
    starts = tuple(TOGGLES[name] for name in hidden)
    lines = (line for line in _summary(scores, complexity) if not line.startswith(starts))
    summary = f"=== {title} ===\n\n" + "".join(f"{line}\n" for line in lines)
    if scores.predictions.numeric:
        return summary
    detailed = scores if areas else Scores(replace(scores.predictions, probabilities=None))
    by_class = [_by_class(detailed, starts)] if per_class else []
    return "\n\n".join([summary, *by_class, _matrix(scores)])


def margins(predictions: Predictions) -> str:
    """The cumulative distribution of the true class's probability less the best other one."""
    p = predictions.labelled()
    others, rows = np.array(p.probabilities), np.arange(len(p.actual))
    own, others[rows, p.actual] = others[rows, p.actual], 0
    bins = ((own - others.max(axis=1) + 1) / 2 * _MARGIN_BINS).astype(int)
    weights = np.bincount(bins, p.weight, 1)
    shares = ratio(100 * weights.cumsum(), p.weight.sum())
    return "".join(
        f"{padded(n * 2 / _MARGIN_BINS - 1, 7, 3)} {padded(shares[n], 7, 3)}\n"
        for n in sorted({0, *np.flatnonzero(weights).tolist()})
    )


def model_section(text: str, trained_on: str = "full training set") -> str:
    return f"=== Classifier model ({trained_on}) ===\n\n{text}\n"


def evaluation_report(run: Run, problem: Problem, evaluation: Evaluation, repeat: int = 1) -> str:
    """What the Explorer would show for a classifier on a data set."""
    run.require_predictions("Weka's report")
    model, repeats = evaluation.model, len(evaluation.repeats)
    facts = [
        f"Scheme:       {f'{model.scheme} {model.options}'.strip() or evaluation.classifier}",
        f"Relation:     {problem.name}",
        f"Test mode:    {problem.design.description}"
        + (f" (repeat {repeat} of {repeats})" if repeats > 1 else ""),
    ]
    if model.scheme.startswith("weka.") and (versions := run.provenance.weka_versions):
        facts.append(f"Weka:         {' or '.join(versions)}")
    parts = ["=== Run information ===\n\n" + "\n".join(facts) + "\n"]
    if model.text:
        parts.append(model_section(model.text, model.trained_on))
    predictions = evaluation.repeat(repeat)
    complexity = predictions.train_totals is not None
    return "\n".join([*parts, statistics(Scores(predictions), "Summary", complexity=complexity)])


def _line(label: str, value: SupportsFloat, unit: str = "") -> str:
    return f"{label:<35}{padded(value, 12, 4)}{unit}"


def _summary(scores: Scores, complexity: bool) -> Iterator[str]:
    p = scores.predictions
    if scores.scored_weight > 0:
        if p.numeric:
            yield _line("Correlation coefficient", scores.correlation)
        else:
            yield from _on_classes(scores, complexity)
        if p.numeric or p.probabilities is not None:
            yield _line("Mean absolute error", scores.mae)
            yield _line("Root mean squared error", scores.rmse)
        if p.train_totals is not None or p.train_means is not None:
            yield _line("Relative absolute error", scores.rae, " %")
            yield _line("Root relative squared error", scores.rrse, " %")
    if (unclassified := p.weight[p.scored & ~p.classified].sum()) > 1e-6:
        yield _share("UnClassified Instances", unclassified, scores)
    yield _line("Total Number of Instances", scores.scored_weight)
    if scores.unlabelled > 0:
        yield _line("Ignored Class Unknown Instances".ljust(43), scores.unlabelled)


def _share(label: str, weight: SupportsFloat, scores: Scores) -> str:
    percentage = ratio(100 * float(weight), scores.scored_weight)
    return _line(label, weight, f"     {padded(percentage, 12, 4)} %")


def _bits(label: str, total: SupportsFloat, mean: SupportsFloat) -> str:
    return _line(label, total, f" bits{padded(mean, 12, 4)} bits/instance")


def _on_classes(scores: Scores, complexity: bool) -> Iterator[str]:
    confusion, entropies = scores.confusion, scores.confusion.entropies
    yield _share("Correctly Classified Instances", confusion.correct, scores)
    yield _share("Incorrectly Classified Instances", confusion.incorrect, scores)
    yield _line("Kappa statistic", confusion.kappa)
    if scores.predictions.cost is not None:
        yield _line("Total Cost", scores.total_cost)
        yield _line("Average Cost", scores.average_cost)
    if complexity:
        yield _line("K&B Relative Info Score", scores.kb_relative_information, " %")
        yield _bits("K&B Information Score", scores.kb_information, scores.kb_mean_information)
    yield _line("Entropy Modulated Accuracy", entropies.ema)
    yield f"Normalized Information Transfer factor{padded(entropies.nit, 9, 4)}"
    if complexity:
        yield _bits("Class complexity | order 0", scores.prior_entropy, scores.mean_prior_entropy)
        yield _bits("Class complexity | scheme", scores.scheme_entropy, scores.mean_scheme_entropy)
        yield _bits(
            "Complexity improvement     (Sf)", scores.entropy_gain, scores.mean_entropy_gain
        )
        yield _line("Class Perplexity", entropies.class_perplexity)
        yield _line("Information Transfer factor", entropies.information_transfer)
        # The original package sets this one line a column further right.
        yield _line("Remaining Perplexity".ljust(36), entropies.remaining_perplexity)
        yield _line("Variation of Information", entropies.variation_of_information)


def _by_class(scores: Scores, hidden: tuple[str, ...]) -> str:
    confusion = scores.confusion
    columns = {
        "TP Rate  ": confusion.recall,
        "FP Rate  ": confusion.false_positive_rate,
        "Precision  ": confusion.precision,
        "Recall   ": confusion.recall,
        "F-Measure  ": confusion.f_measure(),
        "MCC      ": confusion.mcc,
        "ROC Area  ": scores.roc_areas,
        "PRC Area  ": scores.prc_areas,
    }
    columns = {head: values for head, values in columns.items() if not head.startswith(hidden)}
    table = np.array([[*values, confusion.weighted_average(values)] for values in columns.values()])
    *classes, average = (
        "".join(three_decimals(v).ljust(len(head)) for head, v in zip(columns, row, strict=True))
        for row in table.reshape(len(columns), confusion.k + 1).T
    )
    labels = scores.predictions.labels
    rows = ["".join(columns) + "Class", *map(str.__add__, classes, labels, strict=True)]
    lines = [*(" " * 17 + row for row in rows), f"Weighted Avg.    {average}"]
    return "=== Detailed Accuracy By Class ===\n\n" + "\n".join(lines) + "\n"


def _matrix(scores: Scores) -> str:
    matrix, labels = scores.confusion.matrix, scores.predictions.labels
    # Weka looks for fractions only above a whole number, so 2.7 alone prints as 3.
    excess = float((matrix - np.rint(matrix)).max())
    extra = 3 if excess > 0 and math.log(excess) / math.log(10) >= -2 else 0
    digits = int(math.log(matrix.max()) / math.log(10) + extra) if matrix.max() > 0 else 0
    width = 1 + max(digits, int(math.log(len(labels)) / math.log(26)))
    names = [_short_name(index) for index in range(len(labels))]
    head = "".join(f" {name[extra - width :]:>{width - extra}}" + " " * extra for name in names)
    cell = {
        weight: padded(weight, width, 2 if extra else 0) for weight in np.unique(matrix).tolist()
    }
    rows = (
        "".join(f" {cell[weight]}" for weight in row) + f" | {name:>{width}} = {label}\n"
        for row, name, label in zip(matrix.tolist(), names, labels, strict=True)
    )
    return f"=== Confusion Matrix ===\n\n{head}   <-- classified as\n" + "".join(rows)


def _short_name(index: int) -> str:
    """a, b, … z, aa, ab."""
    rest, last = divmod(index, 26)
    return (_short_name(rest - 1) if rest else "") + string.ascii_lowercase[last]
