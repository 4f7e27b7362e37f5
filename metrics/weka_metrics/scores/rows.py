"""A data set's scores as the rows of tables. A field that is a mapping is a column for each key."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from weka_metrics.options import AnalysisOptions
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import CLASS_VALUES, measures
from weka_metrics.scores.stacks import ByFold, by_fold
from weka_metrics.scores.statistics import Scores


@dataclass(frozen=True)
class EvaluationRow:
    dataset: str
    classifier: str


@dataclass(frozen=True)
class ScoreRow(EvaluationRow):
    n: float
    unclassified: float
    metrics: Mapping[str, float]
    ema_chance: float
    nit_chance: float
    k: int
    resubstitution_accuracy: float


def scores(analysis: Analysis, problem: Problem) -> Iterator[ScoreRow]:
    """Every metric, for each classifier."""
    for name, evaluation in problem.evaluations.items():
        yield ScoreRow(
            problem.name,
            name,
            *analysis.counts(evaluation),
            analysis.pooled(evaluation, analysis.metrics),
            *analysis.chance(evaluation),
            len(problem.labels),
            analysis.resubstitution(evaluation),
        )


@dataclass(frozen=True)
class NumericScoreRow(EvaluationRow):
    n: float
    unclassified: float
    metrics: Mapping[str, float]
    resubstitution_rmse: float


def numeric_scores(analysis: Analysis, problem: Problem) -> Iterator[NumericScoreRow]:
    for name, evaluation in problem.evaluations.items():
        yield NumericScoreRow(
            problem.name,
            name,
            *analysis.counts(evaluation),
            analysis.pooled(evaluation, analysis.metrics),
            analysis.resubstitution(evaluation),
        )


@dataclass(frozen=True)
class ModelRow(EvaluationRow):
    scheme: str
    options: str
    train_seconds: float | None
    test_seconds: float | None
    cached: bool
    leaves: float
    tree_size: float
    rules: float


def models(analysis: Analysis, problem: Problem) -> Iterator[ModelRow]:
    """Effective options, CPU seconds per split, and the model's size where Weka reports it."""
    for name, evaluation in problem.evaluations.items():
        model = evaluation.model
        yield ModelRow(
            problem.name,
            name,
            model.scheme,
            model.options,
            model.train_seconds,
            model.test_seconds,
            model.cached,
            *(model.sizes.get(size, np.nan) for size in ("leaves", "tree_size", "rules")),
        )


@dataclass(frozen=True)
class ClassRow(EvaluationRow):
    """Of one class, or an average over them all."""

    label: str | None
    average: str | None
    metrics: Mapping[str, float]


def classes(analysis: Analysis, problem: Problem) -> Iterator[ClassRow]:
    """Each class against the rest, then the weighted and the macro average."""
    heads = [(label, None) for label in problem.labels] + [(None, "weighted"), (None, "macro")]
    for name, evaluation in problem.evaluations.items():
        each = [_by_class(Scores(p.labelled()), analysis.options) for p in evaluation.repeats]
        for (label, average), values in zip(heads, np.mean(each, axis=0).T.tolist(), strict=True):
            metrics = dict(zip(CLASS_VALUES, values, strict=True))
            yield ClassRow(problem.name, name, label, average, metrics)


def _by_class(scores: Scores, options: AnalysisOptions) -> list[list[float]]:
    averages = (scores.confusion.weighted_average, scores.confusion.macro_average)
    columns = (compute(scores, options) for compute in CLASS_VALUES.values())
    return [[*values, *(float(average(values)) for average in averages)] for values in columns]


@dataclass(frozen=True)
class ConfusionRow(EvaluationRow):
    actual: str
    predicted: str
    weight: float


def confusion(analysis: Analysis, problem: Problem) -> Iterator[ConfusionRow]:
    """The first repeat's confusion matrices, with a row for each pair of classes."""
    for name, evaluation in problem.evaluations.items():
        matrix = Scores(evaluation.repeats[0]).confusion.matrix.tolist()
        for actual, weights in zip(problem.labels, matrix, strict=True):
            for predicted, weight in zip(problem.labels, weights, strict=True):
                yield ConfusionRow(problem.name, name, actual, predicted, weight)


@dataclass(frozen=True)
class FoldRow(EvaluationRow):
    repeat: int
    fold: int
    n_train: int | None
    n: int
    weight: float
    metrics: Mapping[str, float]


def folds(analysis: Analysis, problem: Problem) -> Iterator[FoldRow]:
    """Every metric on each split by itself."""
    options = analysis.options_on(problem)
    for name, evaluation in problem.evaluations.items():
        for repeat, predictions in enumerate(evaluation.repeats, 1):
            for stack in by_fold(predictions):
                scores = {m: measures(m, stack, options).tolist() for m in analysis.metrics}
                yield from _fold_rows(problem.name, name, repeat, stack, scores)


def _fold_rows(
    dataset: str, classifier: str, repeat: int, stack: ByFold, scores: dict[str, list[float]]
) -> Iterator[FoldRow]:
    trained = stack.predictions.train_sizes
    facts = zip(
        stack.numbers.tolist(), stack.sizes.tolist(), stack.scored_weight.tolist(), strict=True
    )
    for place, (fold, size, weight) in enumerate(facts):
        n_train = None if trained is None else int(trained[fold - 1])
        own = {metric: values[place] for metric, values in scores.items()}
        yield FoldRow(dataset, classifier, repeat, fold, n_train, size, weight, own)
