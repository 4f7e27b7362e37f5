"""A trial: one data set under one protocol, ready to run."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from weka_bridge.data.dataset import Dataset
from weka_bridge.data.preparing.matching import match
from weka_bridge.data.preparing.origin import origin
from weka_bridge.data.preparing.prepare import Prepared, prepare
from weka_bridge.data.raw import LAYOUT_OPTIONS, RawData
from weka_bridge.data.reading.text import decode, read_bytes
from weka_bridge.data.sources import locating
from weka_bridge.jvm.session import Session
from weka_bridge.options import Preparation, Protocol
from weka_bridge.resampling.leaks import is_training_set, leak_note
from weka_bridge.resampling.protocols import Resampling, Rows, way_of
from weka_bridge.resampling.splits import Split
from weka_bridge.storage.cache import Cached
from weka_metrics.arrays import Floats, Ints
from weka_metrics.declaring import chosen
from weka_metrics.errors import InputError, choose
from weka_metrics.predictions import UNKNOWN
from weka_metrics.run import Problem, Recipe
from weka_metrics.spelling import as_typed


@dataclass(frozen=True)
class Input:
    """A source, with how to read and split it."""

    source: Any
    preparation: Preparation = field(default_factory=Preparation)
    protocol: Protocol = field(default_factory=Protocol)
    name: str | None = None
    dataset_group: str = ""
    about: str = ""
    """The preparation in words."""
    positive: str | None = None
    among_others: bool = False
    """Its options are for other sources too, so that one of no use here is not a mistake."""


@dataclass(eq=False)
class Trial:
    """The true classes stand apart from the data, whose own may be hidden or corrupted."""

    problem: Problem
    data: Dataset
    actual: Ints
    rows: Ints
    """Each row's position in the user's training or test data."""
    resampling: Resampling
    whole: Split | None = None
    """All training rows, tested on themselves."""
    cost: Floats | None = None
    notes: list[str] = field(default_factory=list)
    ordered: bool = True
    """Whether the order of the classes is declared, as a cost matrix needs."""

    @property
    def trained(self) -> int:
        """The rows of the training set. Those of a supplied test set follow them."""
        return self.problem.recipe.rows if self.problem.recipe else 0


def build_trials(given: Input, session: Session) -> Iterator[Trial]:
    """Read and check a source. Several training proportions make several trials."""
    protocol = given.protocol
    raw = locating.read(given.source, given.preparation, session)
    train = prepare(raw, given.preparation, protocol.group)
    data, labels, actual, rows = (
        train.data,
        train.data.target.labels,
        train.data.classes,
        train.rows,
    )
    notes, reading, tested = train.notes, train.reading, actual
    tables = [raw]
    if protocol.test is not None:
        tables.append(locating.read(protocol.test, _for_test(given.preparation), session))
        joined = match(train, tables[-1])
        data, labels, actual = joined.data, joined.labels, joined.actual
        tested = actual[len(rows) :]
        rows = np.concatenate([rows, np.arange(len(tested))])
        notes, reading = notes + joined.notes, f"{reading}; {len(tested)} test rows"
    if unlabelled := np.count_nonzero(tested == UNKNOWN):
        notes.append(
            f"{unlabelled} of {len(tested)} rows have no class. They get predictions but are not "
            "scored, except that Weka's own report counts them as negatives in its curve areas."
        )
    notes += _idle_options(given, tables, train)
    if protocol.cost and not train.ordered:
        raise undeclared_order(raw.where, labels)
    cost = read_cost(protocol.cost, len(labels), session)[0] if protocol.cost else None
    everything, name = np.arange(len(train.data)), given.name or raw.name
    whole = Split.of(everything, everything) if protocol.resubstitution else None
    if (
        protocol.cv is not None
        and not hasattr(protocol.cv, "split")
        and len(train.data) != train.rows[-1] + 1
    ):
        raise InputError(
            f"cv= counts the rows as given, so it cannot be combined with {as_typed('distinct')}."
        )
    to_split = Rows(name, train.data, train.groups, len(data) - len(train.data))
    resamplings = list(way_of(protocol).resample(protocol, to_split))
    columns, recipe = origin(raw), _recipe(given, train, data)
    if protocol.test is not None:
        recipe = replace(recipe, test_origin=origin(tables[-1]))
        if is_training_set(data, actual, len(train.data)):
            resamplings = [
                replace(r, design=replace(r.design, tested="training")) for r in resamplings
            ]
            notes.append("the test set is the training set again, so its scores are too good.")
    if leak := leak_note(data, actual, resamplings[0]):
        notes.append(leak)
    if given.dataset_group in raw.names and protocol.group is None:
        notes.append(
            f"group = '{given.dataset_group}' only names a group of data sets. To keep the rows of "
            f"each value in one fold, write protocol = {{ group = '{given.dataset_group}' }}"
        )
    for resampling in resamplings:
        problem = Problem(
            name if len(resamplings) == 1 else f"{name} ({resampling.variant})",
            labels,
            resampling.design,
            origin=columns,
            dataset_group=given.dataset_group,
            reading=reading,
            positive=given.positive
            and choose(given.positive, labels, f"class label in {name} named"),
            recipe=recipe,
        )
        yield Trial(
            problem,
            data,
            actual,
            rows,
            resampling,
            whole,
            cost,
            [*notes, *resampling.notes],
            train.ordered,
        )


def undeclared_order(where: str, labels: tuple[str, ...]) -> InputError:
    """A cost matrix would mean something else if the rows came in another order."""
    whole = ",".join(labels)
    order = list(labels) if any("," in label for label in labels) else whole
    return InputError(
        f"{where} declares no order of its classes, and a cost matrix goes by position. Give the "
        f"order of the matrix's rows, such as {as_typed(labels=order)}"
    )


def _idle_options(given: Input, tables: list[RawData], train: Prepared) -> list[str]:
    useful = {name for raw in tables for name in raw.layout_options}
    useful |= {"date_format"} if train.read_dates else set()
    idle = {*chosen(given.preparation)} & {*LAYOUT_OPTIONS, "date_format"} - useful
    if idle and not given.among_others:
        raise InputError(f"{as_typed(min(idle))} has no use for {tables[0].where}. Leave it out.")
    return [f"{as_typed(name)} has no use here." for name in sorted(idle)]


def read_cost(file: str, classes: int, session: Session) -> tuple[Floats, str]:
    """A cost matrix, and how Weka prints it."""
    text = decode(read_bytes(session.path(file)), file)
    key = session.key("cost", text, classes)
    if not (cached := session.cache.get(key)):
        matrix, shown = session.ask(
            f"Weka cannot read the cost matrix {file}", "read_cost", text, classes
        )
        session.cache.put(key, cached := Cached({"text": shown}, matrix))
    if not np.isfinite(cached.numbers).all():
        raise InputError(f"{file} holds a cost that is not a finite number.")
    if len(cached.numbers) != classes:
        raise InputError(f"{file} has costs for {len(cached.numbers)} classes, not {classes}.")
    return cached.numbers, cached.facts["text"]


def _for_test(preparation: Preparation) -> Preparation:
    """Line numbers speak of the training file alone."""
    return replace(preparation, skip_lines=())


def _recipe(given: Input, train: Prepared, data: Dataset) -> Recipe:
    def named(source: Any) -> str:
        return str(source) if locating.is_path(source) else type(source).__name__

    protocol = chosen(given.protocol)
    protocol |= {key: named(protocol[key]) for key in ("test", "cv") if key in protocol}
    return Recipe(
        named(given.source),
        data.digest,
        len(train.data),
        len(data.attributes) - 1,
        data.target.name,
        given.about,
        chosen(train.preparation),
        protocol,
    )
