"""Model files, as stock Weka writes and reads them."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from weka_bridge.data.dataset import Dataset, Kind, Relation
from weka_bridge.data.preparing.matching import match
from weka_bridge.data.reading.costs import read_cost
from weka_bridge.data.reading.text import read_bytes
from weka_bridge.data.schema import Schema
from weka_bridge.data.sources import locating
from weka_bridge.engine.collecting import predictions
from weka_bridge.engine.dispatching import answer_here
from weka_bridge.engine.plan import announce
from weka_bridge.jvm.session import Session
from weka_bridge.learners.schemes import Scheme
from weka_bridge.options import Preparation
from weka_bridge.resampling.protocols import fixed
from weka_bridge.resampling.splits import Split
from weka_bridge.resampling.trials import Trial
from weka_bridge.storage.files import write
from weka_bridge.tasks import Batch
from weka_metrics.errors import InputError
from weka_metrics.run import Evaluation, Model, Problem
from weka_metrics.scores.analysis import only_for_labels


@dataclass(frozen=True)
class Saved:
    model: bytes
    scheme: str
    spec: str
    header: Relation
    schema: Schema


def trained(learner: Scheme, data: Dataset, session: Session) -> bytes:
    """The model of all the rows, with its header."""
    rows = np.arange(len(data))
    batch = Batch([Split.of(rows, rows[:0])], export=True)
    return answer_here(learner, data, batch, session.execution).model or b""


def write_model(path: Path, model: bytes) -> None:
    write(path, gzip.compress(model) if path.suffix == ".gz" else model)


def opened(path: Path, preparation: Preparation, session: Session) -> Saved:
    """This runs whatever code the file holds."""
    model = read_bytes(path)
    scheme, options, header = session.ask(
        f"Weka cannot open the model {path}", "model_header", model
    )
    schema = Schema.of_header(header, preparation)
    if schema.target.kind not in ("nominal", "numeric"):
        raise InputError(f"{path} predicts a {schema.target.kind}, and not a label or a number.")
    return Saved(model, scheme, f"{scheme} {options}".strip(), header, schema)


def learner_of(saved: Saved, file: str, scheme: Sequence[str], session: Session) -> Scheme:
    """`scheme` is what the user named beside the file, if anything."""
    if len(scheme) > 1:
        raise InputError(f"A saved model takes no options: {' '.join(scheme[1:])}.")
    learner = Scheme.checked(scheme or [saved.scheme], session)
    if learner.spec.scheme != saved.scheme:
        raise InputError(f"{file} holds a model of {saved.scheme}, not of {learner.spec.scheme}.")
    return learner


def apply(
    file: str,
    test: str,
    scheme: Sequence[str],
    preparation: Preparation,
    session: Session,
    cost: str | None,
) -> tuple[Trial, Evaluation]:
    """A saved model's predictions for new rows, which are matched to its header by name."""
    saved = opened(Path(file), preparation, session)
    name, header, schema = saved.scheme, saved.header, saved.schema
    learner = learner_of(saved, file, scheme, session)
    if cost and schema.target.kind == "numeric":
        raise only_for_labels("A cost matrix")
    raw = locating.read(test, preparation, session)
    forced: dict[str, Kind] = dict.fromkeys(raw.select(preparation.numeric), "numeric")
    joined = match(replace(schema, forced=forced), raw)
    joined = replace(joined, data=replace(joined.data, name=header.name))
    rows = np.arange(len(joined.data))
    split, reading = (
        Split.of(rows[:0], rows),
        f"{len(rows)} rows for the class '{schema.target.name}'",
    )
    resampling = fixed("test_set", "rows", "a saved model", [[split]])
    trial = Trial(
        Problem(raw.name, joined.labels, resampling.design, reading=reading),
        joined.data,
        joined.actual,
        rows,
        0,
        resampling,
        cost=read_cost(cost, len(joined.labels), session)[0] if cost else None,
        notes=joined.notes,
    )
    announce(trial)
    batch = Batch([split], describe=True, model=saved.model)
    answer = answer_here(learner, joined.data, batch, session.execution)
    without_priors = replace(
        predictions(trial, [split], answer), train_totals=None, train_means=None
    )
    return trial, Evaluation(
        name, [without_priors], Model(text=answer.text, test_seconds=answer.test_seconds)
    )
