"""From entries to a run: one list of classes per data set, and tests only where rows pair up."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from weka_bridge import __version__
from weka_bridge.data.columns import identity
from weka_bridge.data.table import unique_names
from weka_bridge.scoring.entries import UNNAMED, Entry
from weka_metrics.blocks import looks_grouped
from weka_metrics.errors import InputError
from weka_metrics.predictions import UNKNOWN
from weka_metrics.run import Cell, Problem, Run, Tested
from weka_plugins.blocks import plural

_PROTOCOLS: dict[Tested, str] = {
    "rows": "predictions made elsewhere",
    "groups": "predictions made elsewhere, by group",
    "training": "predictions for the training rows",
    "unpaired": "predictions that cannot be paired row by row",
}


def combine(entries: list[Entry]) -> Run:
    """Entries that name no data set belong to the one that the others name."""
    named = list(dict.fromkeys(entry.dataset for entry in entries if entry.dataset))
    if len(named) > 1 and not all(entry.dataset for entry in entries):
        raise InputError(
            f"Some predictions name no data set. Add a 'dataset' column: {', '.join(named)}."
        )
    one_source = len({entry.source for entry in entries}) == 1
    default = named[0] if named else entries[0].source if one_source else "data"
    by_dataset = defaultdict(list)
    for entry in entries:
        by_dataset[entry.dataset or default].append(entry)
    run = Run([], [], provenance={"versions": {"weka_bridge": __version__}})
    for name, own in by_dataset.items():
        problem, notes = _problem(name, own)
        run.problems.append(problem)
        run.notes += [f"{name}: {note}" for note in dict.fromkeys(notes)]
    run.classifiers = list(dict.fromkeys(cell.classifier for _, cell in run.cells()))
    return run


def _problem(name: str, entries: list[Entry]) -> tuple[Problem, list[str]]:
    own_labels = [{*map(identity, entry.repeats[0].labels)} for entry in entries]
    for entry, own in zip(entries, own_labels, strict=True):
        if own.isdisjoint(own_labels[0]):
            raise InputError(
                f"{entries[0].classifier} and {entry.classifier} share no class label. Spell the "
                "classes alike, or score them separately."
            )
    labels = _share_labels(entries)
    if len(labels) < 2:
        raise InputError(f"{name} has fewer than two classes, so there is nothing to score.")
    first, notes = entries[0], [note for entry in entries for note in entry.notes]
    ours = next((entry.problem for entry in entries if entry.problem), None)
    tested: Tested = next((entry.tested for entry in entries if entry.tested != "rows"), "rows")
    if tested == "rows" and not ours and looks_grouped(first.repeats):
        tested = "groups"
        notes.append("the same rows share a fold in every repeat, so they are taken for groups.")
    protocol = ours.protocol if ours else _PROTOCOLS[tested]
    if any(len(own) < len(labels) for own in own_labels):
        notes.append(f"the sources list different classes. All are scored with k = {len(labels)}.")
    by_folds = tested == "groups" or len(first.repeats) > 1
    obstacles = (_obstacle(first, other, by_folds=by_folds) for other in entries[1:])
    if obstacle := next(filter(None, obstacles), None):
        tested, protocol = "unpaired", _PROTOCOLS["unpaired"]
        notes.append(f"McNemar is refused, since the rows cannot be paired: {obstacle}.")
    elif len({entry.source for entry in entries}) > 1 and not all(e.has_row_ids for e in entries):
        notes.append(
            "some files have no row ids, so line n of each is taken to be the same row. Their true "
            "classes agree with that, but only the same data, seed and folds make it so."
        )
    names = unique_names(entry.classifier for entry in entries)
    cells = {
        n: Cell(n, entry.repeats, entry.model) for n, entry in zip(names, entries, strict=True)
    }
    scored = first.repeats[0].count(first.repeats[0].actual != UNKNOWN)
    reading = f"{scored:g} labelled rows, {plural(len(cells), 'classifier')}, {len(labels)} labels"
    origin, facts = (ours.origin, ours.facts) if ours else ((), {})
    return Problem(name, labels, protocol, tested, cells, origin, "", reading, facts), notes


def _share_labels(entries: list[Entry]) -> tuple[str, ...]:
    """Give all entries one list of classes, and return it."""
    lists = [p.labels for entry in entries for p in entry.repeats]
    # A class that one of Weka's lists never names may be named in another, at the same index.
    real = {
        UNNAMED.format(index): label
        for labels in reversed(lists)
        for index, label in enumerate(labels, 1)
        if label != UNNAMED.format(index)
    }
    spelling = {identity(label): label for labels in reversed(lists) for label in reversed(labels)}

    def respelled(labels: tuple[str, ...]) -> tuple[str, ...]:
        shared = tuple(spelling[identity(real.get(label, label))] for label in labels)
        return shared if len(set(shared)) == len(labels) else labels

    union = tuple(dict.fromkeys(label for labels in lists for label in respelled(labels)))
    for entry in entries:
        entry.repeats = [
            replace(p, labels=respelled(p.labels)).with_labels(union) for p in entry.repeats
        ]
    return union


def _obstacle(one: Entry, other: Entry, *, by_folds: bool) -> str | None:
    """Why two classifiers' predictions are not of the same rows, if they are not."""
    both = f"{one.classifier} and {other.classifier}"
    if one.repeats[0].tallied or other.repeats[0].tallied:
        return "a confusion matrix does not say which rows were right"
    if (one.tested == "training") != (other.tested == "training"):
        return f"only one of {both} was tested on its training rows"
    if len(one.repeats) != len(other.repeats):
        return f"{both} have {len(one.repeats)} and {len(other.repeats)} repeats"
    for a, b in zip(one.repeats, other.repeats, strict=True):
        a, b = a.in_row_order(), b.in_row_order()
        if len(a.row) != len(b.row):
            return f"{both} have {len(a.row)} and {len(b.row)} rows"
        if not np.array_equal(a.row, b.row):
            return f"{both} have different row ids"
        if differ := np.count_nonzero(a.actual != b.actual):
            return f"{both} disagree on the true class of {differ} rows"
        if by_folds and not np.array_equal(a.fold, b.fold):
            return f"{both} were not tested in the same folds"
    return None
