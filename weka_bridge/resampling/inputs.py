"""From a source with its options to its trials."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from weka_bridge.data.dataset import Dataset
from weka_bridge.data.preparing.matching import Matched, match
from weka_bridge.data.preparing.origin import origin
from weka_bridge.data.preparing.prepare import Prepared, prepare
from weka_bridge.data.preparing.regression import Abilities
from weka_bridge.data.raw import LAYOUT_OPTIONS, RawData
from weka_bridge.data.reading.costs import cost_matrix
from weka_bridge.data.sources import locating
from weka_bridge.data.workspace import Workspace
from weka_bridge.options import Preparation, Protocol
from weka_bridge.resampling.leaks import is_training_set, leak_note
from weka_bridge.resampling.protocols import Resampling, Rows, way_of
from weka_bridge.resampling.splits import Split
from weka_bridge.resampling.trials import Trial, undeclared_order
from weka_metrics.arrays import Ints, Outcomes
from weka_metrics.declaring import chosen
from weka_metrics.design import Design
from weka_metrics.errors import InputError, choose
from weka_metrics.predictions import is_known
from weka_metrics.run import Problem, Recipe
from weka_metrics.scores.analysis import only_for_labels
from weka_metrics.spelling import as_typed
lazy from weka_bridge.data.preparing.given import as_given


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
    suite_note: str = ""
    among_others: bool = False
    """Its options are for other sources too, so that one of no use here is not a mistake."""
    keeps_objects: bool = False
    """Some learner takes the data as the user gave it."""
    abilities: Abilities = field(default_factory=Abilities)


def read_unsplit(given: Input, workspace: Workspace) -> tuple[str, Prepared, list[str]]:
    """The name, the rows and the notes of a source that nothing will be trained on."""
    raw = locating.read(given.source, given.preparation, workspace)
    rows = prepare(raw, given.preparation, None, given.abilities)
    return raw.name, rows, _notes_on_rows(rows, None) + _idle_options(given, raw, None, rows)


def build_trials(given: Input, workspace: Workspace) -> Iterator[Trial]:
    """Read and check a source. Several training proportions make several trials."""
    protocol, raw_test, test = given.protocol, None, None
    raw = locating.read(given.source, given.preparation, workspace)
    train = prepare(raw, given.preparation, protocol.group, given.abilities)
    if protocol.test is not None:
        # Line numbers speak of the training file alone.
        raw_test = locating.read(
            protocol.test, replace(given.preparation, skip_lines=()), workspace
        )
        test = match(train.schema, raw_test)
    notes = _notes_on_rows(train, test) + _idle_options(given, raw, raw_test, train)
    cost = None
    if protocol.cost is not None:
        if train.data.numeric:
            raise only_for_labels(f"{raw.where}: a cost matrix")
        labels = test.labels if test else train.data.target.labels
        if not (train.schema.ordered or isinstance(protocol.cost, dict)):
            raise undeclared_order(raw.where, labels)
        cost = cost_matrix(protocol.cost, labels, workspace)
    name = given.name or raw.name
    resamplings = _resamplings(protocol, name, train, test)
    data, actual, rows = _all_rows(train, test)
    if test and is_training_set(data, actual, len(train.data)):
        resamplings = [replace(r, design=replace(r.design, tested="training")) for r in resamplings]
        notes.append("the test set is the training set again, so its scores are too good.")
    notes += filter(None, [leak_note(data, actual, resamplings[0]), _group_note(given, raw)])
    recipe = _recipe(given, train, data, origin(raw_test) if raw_test else ())
    problem = _problem(given, name, resamplings[0].design, train, test)
    everything = np.arange(len(train.data))
    trial = Trial(
        replace(problem, origin=origin(raw), recipe=recipe, index=_index(raw_test or raw)),
        data,
        actual,
        rows,
        len(train.data),
        resamplings[0],
        Split.of(everything, everything) if protocol.resubstitution else None,
        cost,
        [*notes, *resamplings[0].notes],
        train.schema.ordered,
    )
    if given.keeps_objects:
        trial = replace(trial, given=as_given(raw, train, raw_test))
    if len(resamplings) == 1:
        yield trial
        return
    for resampling in resamplings:
        own = replace(
            trial.problem, name=f"{name} ({resampling.variant})", design=resampling.design
        )
        yield replace(
            trial, problem=own, resampling=resampling, is_variant=resampling is not resamplings[0]
        )


def _index(tested: RawData) -> Any:
    """That of a DataFrame."""
    return (
        tested.objects[0].index
        if tested.objects and hasattr(tested.objects[0], "columns")
        else None
    )


def _all_rows(train: Prepared, test: Matched | None) -> tuple[Dataset, Outcomes, Ints]:
    """The training rows and then any test rows: data, true classes and places in the source."""
    if test is None:
        return train.data, train.data.outcomes, train.rows
    actual = np.concatenate([train.data.outcomes, test.actual])
    rows = np.concatenate([train.rows, np.arange(len(test.data))])
    return train.data.joined(test.data), actual, rows


def _resamplings(
    protocol: Protocol, name: str, train: Prepared, test: Matched | None
) -> list[Resampling]:
    has_positions = protocol.cv is not None and not hasattr(protocol.cv, "split")
    if has_positions and len(train.data) != train.rows[-1] + 1:
        raise InputError(
            f"{as_typed('cv')} counts the rows as given, so it cannot be combined with "
            f"{as_typed('distinct')}."
        )
    rows = Rows(name, train.data, train.groups, len(test.data) if test else 0)
    return list(way_of(protocol).resample(protocol, rows))


def _problem(
    given: Input, name: str, design: Design, train: Prepared, test: Matched | None
) -> Problem:
    labels, reading = train.data.target.labels, train.reading
    if test:
        labels, reading = test.labels, f"{reading}; {len(test.data)} test rows"
    if given.positive and train.data.numeric:
        raise only_for_labels(f"{name}: {as_typed('positive')}")
    positive = given.positive and choose(given.positive, labels, f"class label in {name} named")
    return Problem(
        name, labels, design, dataset_group=given.dataset_group, reading=reading, positive=positive
    )


def _recipe(given: Input, train: Prepared, data: Dataset, test_origin: tuple[str, ...]) -> Recipe:
    def named(source: Any) -> str:
        return str(source) if locating.is_path(source) else type(source).__name__

    protocol = chosen(given.protocol)
    return Recipe(
        named(given.source),
        data.digest,
        len(train.data),
        len(data.attributes),
        data.target.name,
        given.about,
        chosen(train.schema.preparation),
        protocol | {key: named(protocol[key]) for key in ("test", "cv") if key in protocol},
        test_origin,
    )


def _notes_on_rows(train: Prepared, test: Matched | None) -> list[str]:
    notes, tested = list(train.notes), train.data.outcomes
    if test:
        notes, tested = [*notes, *test.notes], test.actual
    if unlabelled := np.count_nonzero(~is_known(tested)):
        but = ", except that Weka's own report counts them as negatives in its curve areas"
        notes.append(
            f"{unlabelled} of {len(tested)} rows have no class. They get predictions but are not "
            f"scored{'' if train.data.numeric else but}."
        )
    return notes


def _idle_options(given: Input, raw: RawData, test: RawData | None, train: Prepared) -> list[str]:
    useful = {*raw.layout_options, *(test.layout_options if test else ())}
    if train.schema.date_formats:
        useful.add("date_format")
    idle = {*chosen(given.preparation)} & {*LAYOUT_OPTIONS, "date_format"} - useful
    if idle and not given.among_others:
        raise InputError(f"{as_typed(min(idle))} has no use for {raw.where}. Leave it out.")
    return [f"{as_typed(name)} has no use here." for name in sorted(idle)]


def _group_note(given: Input, raw: RawData) -> str | None:
    if given.dataset_group not in raw.names or given.protocol.group is not None:
        return None
    return (
        f"group = '{given.dataset_group}' only names a group of data sets. To keep the rows of "
        f"each value in one fold, write protocol = {{ group = '{given.dataset_group}' }}"
    )
