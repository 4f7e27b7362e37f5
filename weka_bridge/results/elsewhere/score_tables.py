"""A plain table of scores: wide, with a column for each classifier, or long."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from weka_bridge.data.dataset import Attribute
from weka_bridge.data.numbers import decimal_mark, means_no_number, number
from weka_bridge.data.preparing.columns import Typer
from weka_bridge.data.raw import Column, RawData
from weka_bridge.data.texts import TEXT
from weka_bridge.options import Preparation
from weka_bridge.results.elsewhere.grouping import groups, joined, texts_of
from weka_bridge.results.elsewhere.roles import TRUTH, UNNAMED_INDEX
from weka_bridge.results.elsewhere.submissions import Submission
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError
from weka_metrics.run import Reported
from weka_metrics.scores.registry import METRICS
from weka_metrics.scores.reported import UNNAMED_METRIC
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import plural, quoted

_DATASET = r"(data[ _-]?sets?|data|task|problem)([ _-]?(name|id))?"
_CLASSIFIER = r"(classifier|algorithm|method|model|learner|scheme|estimator)s?([ _-]?name)?"
_SPLIT = r"fold|repeat|repetition|run|seed|resample|split|iteration"
_SUMMARY = r"(average|avg\.?|mean|median|total|sum)([ _-]?(rank|score|accuracy)s?)?:?|ranks?|wins?"
_SPREAD = r"(std|sd|stde?v|std\.? ?dev\.?|(standard )?deviation)"
_SIZE = (
    r"((no\.?|number|n|#)( of)?[ _]?)?(instances|samples|rows|attributes|features|classes)|n|size"
)
_DECORATION = re.compile(r"\s*(±|\+/?-|\().*|\s*[v*]+$|^\*+|\*\*|\\textbf\{|\}")
"""A deviation, a rank, a mark or bold type."""


def holds_scores(raw: RawData, preparation: Preparation) -> bool:
    """It names data sets, and has no true class."""
    has_truth = preparation.target or {*map(str.casefold, raw.names)} & {*TRUTH}
    return not has_truth and _dataset_column(raw) is not None


def read(raw: RawData, preparation: Preparation) -> Iterator[Submission]:
    datasets, ignored = _dataset_column(raw), raw.select(preparation.ignore)
    assert datasets is not None
    passed = [datasets.name, *ignored, *(n for n in raw.names if n.casefold() in UNNAMED_INDEX)]
    rest = [column for column in raw.columns if column.name not in passed]
    classifier, steps = next(iter(_named(rest, _CLASSIFIER)), None), _named(rest, _SPLIT)
    summaries = [] if classifier else _named(rest, f"{_SUMMARY}|(.*[ _-])?{_SPREAD}|{_SIZE}")
    rest = [c for c in rest if c is not classifier and c not in steps and c not in summaries]
    scores = _numbers(raw, rest, preparation)
    splits = joined(len(raw), [*map(texts_of, steps)])
    dropped = [*(c.name for c in summaries), *(c.name for c in rest if c.name not in scores)]
    found = []
    for (dataset, name), entries in groups(len(raw), datasets, classifier):
        if dataset and re.fullmatch(f"{_SUMMARY}|{_SPREAD}", dataset, re.IGNORECASE):
            dropped.append(dataset)
            continue
        for column, text in ((datasets, dataset), (classifier, name)):
            if column and not text:
                raise InputError(f"{raw.place(entries[0], column.name)}: it is empty.")
        own = [splits[entry] for entry in entries]
        if len({*own}) < len(own):
            raise InputError(
                f"{raw.where} has several rows for {f'{name} on ' if name else ''}{dataset}. Give "
                "each data set one row, or tell its rows apart with a column 'fold' or 'repeat'."
            )
        values = {column: each[entries].tolist() for column, each in scores.items()}
        if name:
            found.append((dataset, name, Reported(own, {_metric(m): v for m, v in values.items()})))
        else:
            found += [(dataset, n, Reported(own, {UNNAMED_METRIC: v})) for n, v in values.items()]
    sizes = (len({each[side] for each in found}) for side in (0, 1))
    told = " and ".join(map(plural, sizes, ("data set", "classifier"), strict=True))
    notes = [*raw.notes, f"Read {raw.where} as the scores of {told}."]
    if dropped:
        notes.append(f"Passed over {quoted([*dict.fromkeys(dropped)])} as no scores of their own.")
    for dataset, name, reported in found:
        yield Submission(name, [], dataset, raw.name, notes=notes, reported=reported)


def _named(columns: list[Column], pattern: str) -> list[Column]:
    return [column for column in columns if re.fullmatch(pattern, column.name, re.IGNORECASE)]


def _dataset_column(raw: RawData) -> Column | None:
    """By its name, or else an unnamed first column of words above numbers."""
    if named := _named([*raw.columns], _DATASET):
        return named[0]
    first, *others = raw.columns
    if first.name.casefold() in UNNAMED_INDEX and others and all(map(_is_numbers, others)):
        return None if _is_numbers(first) else first
    return None


def _is_numbers(column: Column) -> bool:
    texts = (_DECORATION.sub("", text) for text in column.factorized()[1])
    return all(means_no_number(text) or number(text) is not None for text in texts)


def _numbers(raw: RawData, columns: list[Column], preparation: Preparation) -> dict[str, Floats]:
    """Without any deviation or mark after them. A column of words is no score."""
    plain = [
        c
        if c.attribute
        else replace(c, cells=np.array([_DECORATION.sub("", t) for t in c.cells.tolist()], TEXT))
        for c in columns
    ]
    typer = Typer(raw, preparation, preparation.decimal or decimal_mark(raw, plain))
    for column in plain:
        has_number = any(number(text) is not None for text in column.factorized()[1])
        if not (has_number or _is_numbers(column)):
            raise InputError(
                f"{raw.where}: '{column.name}' holds no scores, but '{texts_of(column)[0]}'. Leave "
                f"it out with {as_typed(ignore=column.name)} or, if these are predictions, name "
                f"the true class with {as_typed('target')}."
            )
    found = {
        c.name: typer.like(c, Attribute(c.name, "numeric"), lenient=False).cells for c in plain
    }
    if not (found := {name: each for name, each in found.items() if not np.isnan(each).all()}):
        raise InputError(f"{raw.where} has no column of scores.")
    return found


def _metric(column: str) -> str:
    ours = re.sub(r"[ -]", "_", column.casefold())
    return {"acc": "accuracy", "auc": "roc_area"}.get(ours, ours if ours in METRICS else column)
