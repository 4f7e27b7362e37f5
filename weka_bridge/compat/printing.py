"""The parts of what `evaluate` prints."""

import math
from typing import Any

import numpy as np

from weka_bridge.compat import weka_flags
from weka_bridge.compat.weka_flags import Output
from weka_bridge.data import matrices
from weka_bridge.data.dataset import Relation
from weka_bridge.data.raw import RawData
from weka_bridge.engine.dispatching import answer_here
from weka_bridge.jvm.session import Session
from weka_bridge.learners.schemes import Scheme
from weka_bridge.resampling.splits import Split
from weka_bridge.resampling.trials import Trial
from weka_bridge.tasks import Batch
from weka_metrics.run import Evaluation
from weka_metrics.scores.statistics import Scores
from weka_plugins.formats.escaping import for_arff
from weka_plugins.weka_text.numbers import trimmed
from weka_plugins.weka_text.predictions import predictions_text
from weka_plugins.weka_text.report import model_section, statistics

TRAINING, TEST, SPLIT, FOLDS = "training data", "test data", "test split", "cross-validation"


def report(part: str, evaluation: Evaluation, flags: dict[str, str]) -> str:
    first, model = evaluation.repeats[0], evaluation.model
    seconds = model.test_seconds or 0
    if part == FOLDS:
        seconds = (seconds + (model.train_seconds or 0)) * first.fold_count
        opening = f"\nTime taken to perform cross-validation: {trimmed(seconds, 2)} seconds\n\n\n"
    else:
        opening = f"\nTime taken to test model on {part}: {trimmed(seconds, 2)} seconds\n\n"
    folds = "Cross-validation" if first.numeric else "Stratified cross-validation"
    return opening + statistics(
        Scores(first),
        folds if part == FOLDS else f"Error on {part}",
        complexity="k" in flags,
        per_class="do-not-output-per-class-statistics" not in flags,
        areas="no-predictions" not in flags,
        hidden=weka_flags.hidden_metrics(flags),
    )


def predictions(
    part: str, evaluation: Evaluation, trial: Trial, output: Output, session: Session
) -> str:
    title = f"\n\n=== Predictions {'under' if part == FOLDS else 'on'} {part} ===\n\n"
    if output.attributes is None:
        return title + predictions_text(evaluation.repeats[0], output.layout)
    data = trial.data.relation()
    columns = shown_columns(data, output.attributes)
    tested = np.concatenate(
        [split.test for splits in trial.resampling.repeats() for split in splits]
    )
    values = {data.attributes[i].name: _as_weka_prints(data, i, tested, session) for i in columns}
    return title + predictions_text(evaluation.repeats[0], output.layout, values)


def shown_columns(data: Relation, wanted: str) -> list[int]:
    names = RawData.of("The data", data).select([weka_flags.by_position(wanted)])
    return [i for i, a in enumerate(data.attributes) if a.name in names and i != data.class_index]


def _as_weka_prints(data: Relation, column: int, rows: Any, session: Session) -> list[str]:
    attribute = data.attributes[column]
    values = matrices.dense(data.values[:, [column]], "A column")[rows, 0].tolist()
    known = [value for value in dict.fromkeys(values) if not math.isnan(value)]
    if attribute.kind == "numeric":
        texts = [trimmed(value, 6) for value in known]
    elif attribute.kind == "date":
        texts = [*map(for_arff, session.ask("Weka", "format_dates", attribute.date_format, known))]
    else:
        texts = [for_arff(attribute.labels[int(value)]) for value in known]
    text_of = dict(zip(known, texts, strict=True))
    return [text_of.get(value, "?") for value in values]


def split_models(part: str, learner: Scheme, trial: Trial, session: Session) -> str:
    """The model of each training set. They are trained again, since a run keeps only the first."""
    text = ""
    for number, split in enumerate(next(trial.resampling.repeats()), 1):
        batch = Batch([Split.of(split.train, split.test[:0], split.shuffle_seed)], describe=True)
        model = answer_here(learner, trial.data, batch, session.execution).text
        if part == FOLDS:
            text += "\n" + model_section(model, f"training fold {number}").removesuffix("\n")
        else:
            text += "\n" + model_section(model, "training split")
    return text
