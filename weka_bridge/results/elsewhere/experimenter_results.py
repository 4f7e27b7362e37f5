"""The results that Weka's Experimenter wrote, with a row of scores for each split."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from weka_bridge.data.numbers import decimal_mark, read_numbers
from weka_bridge.data.raw import Column, RawData
from weka_bridge.data.texts import TEXT
from weka_bridge.options import Preparation
from weka_bridge.results.elsewhere.grouping import groups, joined, texts_of
from weka_bridge.results.elsewhere.scheme_names import short_names
from weka_bridge.results.elsewhere.submissions import Submission
from weka_metrics.arrays import Floats, Ints
from weka_metrics.errors import InputError
from weka_metrics.run import Model, Reported
from weka_metrics.scores.registry import METRICS
from weka_plugins.weka_text.experimenter import STATISTICS

_KEYS = ("dataset", "scheme", "scheme_options", "scheme_version_id", "run", "fold")
_SIZES = ("Number_of_testing_instances", "Number_of_training_instances")
_OUR_NAMES = {wekas.casefold(): ours for wekas, ours in STATISTICS.items()} | {
    name.casefold(): name for name in (*_SIZES, "Number_unclassified", "total_cost", "average_cost")
}


def our_name(column: str) -> str:
    return _OUR_NAMES.get(column.casefold(), column)


def holds_results(raw: RawData) -> bool:
    return {"key_dataset", "key_scheme"} <= {*map(str.casefold, raw.names)}


def read(raw: RawData, preparation: Preparation) -> Iterator[Submission]:
    """A submission for each data set and scheme. Any further key makes another data set."""
    ignored = raw.select(preparation.ignore)
    columns = [column for column in raw.columns if column.name not in ignored]
    keys = {c.name[4:].casefold(): c for c in columns if c.name.casefold().startswith("key_")}
    further = {name: column for name, column in keys.items() if name not in _KEYS}
    scores = _scores(raw, [c for c in columns if c not in keys.values()], preparation)
    steps = [
        [f"{name} {text}" for text in texts_of(keys[name])]
        for name in ("run", "fold")
        if name in keys
    ]
    splits = joined(len(raw), steps)
    identity = [*map(keys.get, _KEYS[:3]), *further.values()]
    found = list(groups(len(raw), *identity, _occurrences(len(raw), identity, splits)))
    names = short_names((scheme or "", options or "") for (_, scheme, options, *_), _ in found)
    for (relation, scheme, options, *values, copy), entries in found:
        variant = [f"{name} {value}" for name, value in zip(further, values, strict=True)]
        notes = []
        if copy:
            variant.append(copy)
            notes.append(
                f"{raw.where} has some runs more than once, as when two data sets have one "
                "relation name. Weka would pool them; here each further copy is a data set with a "
                "number."
            )
        dataset = (relation or raw.name) + (f" ({', '.join(variant)})" if variant else "")
        model, own = Model(scheme or "", options or ""), [splits[entry] for entry in entries]
        values_of = {metric: each[entries].tolist() for metric, each in scores.items()}
        yield Submission(
            names[model.scheme, model.options],
            [],
            dataset,
            raw.name,
            notes=notes,
            model=model,
            reported=Reported(own, values_of, _ratio(scores, entries)),
            relation=relation,
        )


def _occurrences(rows: int, identity: list[Column | None], splits: list[str]) -> Column:
    """For a row that has the keys of an earlier one, its number among those."""
    cells = np.full(rows, "", TEXT)
    for _, entries in groups(rows, *identity):
        seen = Counter[str]()
        for entry in entries.tolist():
            seen[splits[entry]] += 1
            if seen[splits[entry]] > 1:
                cells[entry] = str(seen[splits[entry]])
    return Column("copy", cells)


def _scores(raw: RawData, columns: list[Column], preparation: Preparation) -> dict[str, Floats]:
    """Every column of numbers, under our name for it if we have one."""
    mark, found = preparation.decimal or decimal_mark(raw, columns), {}
    for column in columns:
        values, other = column.cells, np.zeros(0, bool)
        if column.attribute is None:
            values, other = read_numbers(column, mark, preparation.missing)
        elif column.attribute.kind != "numeric":
            continue
        name = our_name(re.sub(r"(?i)^Avg_", "", column.name))  # An averaging producer adds that.
        if other.any() and name in _OUR_NAMES.values():
            row = int(other.argmax())
            raise InputError(f"{raw.place(row, column.name)}: '{column.cells[row]}' is no number.")
        if not (other.any() or np.isnan(values).all() or name.casefold() == "date_time"):
            found[name] = values / (100 if name in METRICS and METRICS[name].percent else 1)
    if not found:
        raise InputError(f"{raw.where} has no column of scores.")
    return found


def _ratio(scores: dict[str, Floats], entries: Ints) -> float:
    """Weka's tester takes 1 where it finds no sizes."""
    if not all(name in scores for name in _SIZES):
        return 1.0
    tested, trained = (float(np.nansum(scores[name][entries])) for name in _SIZES)
    return tested / trained if trained else 1.0
