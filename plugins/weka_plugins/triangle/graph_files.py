"""Graph files: the triangle's points as ARFF, CSV and JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from weka_metrics.errors import InputError
from weka_metrics.scores.registry import FOR_CLASSES, METRICS
from weka_plugins.formats.data_formats import arff_header, arff_line, as_csv, as_json
from weka_plugins.formats.escaping import from_spreadsheet
from weka_plugins.triangle.points import OF_POSITIVE, PLACING, Point, can_be_placed
from weka_plugins.weka_text.experimenter import STATISTICS

_COMMENT = " % weka-bridge: "
_NO_OPTIONS = "NO OPTIONS"
_GRAPH_TEXTS = {
    "Dataset": "dataset",
    "Classifier": "scheme",
    "Classifier options": "options",
    "Classifier version UID": "version_uid",
    "time": "time",
}
_GRAPH_NUMBERS = {
    "Correct": "accuracy",
    "Incorrect": "error_rate",
    "Kappa statistic": "kappa",
    "K&B information score": "kb_mean_information",
    "K&B relative info score": "kb_relative_information",
    "weighted F measure": "f1",
    "Average cost": "average_cost",
    "Total cost": "total_cost",
    "weighted Area Under ROC": "roc_area",
    "Remaining perplexity": "remaining_perplexity",
    "EMA": "ema",
    "NIT factor": "nit",
    "Information Transfer factor": "information_transfer",
    "Variation of Information": "variation_of_information",
    "Class perplexity": "class_perplexity",
}
_EXPERIMENTER_TEXTS = {
    "Key_Dataset": "dataset",
    "Key_Scheme": "scheme",
    "Key_Scheme_options": "options",
    "Key_Scheme_version_ID": "version_uid",
}
_TEXTS = ("dataset", "classifier", "scheme", "options", "version_uid", "time", "positive")
_NUMBERS = (*FOR_CLASSES, *OF_POSITIVE.values())
TEXT_COLUMNS = _GRAPH_TEXTS | _EXPERIMENTER_TEXTS | {name: name for name in _TEXTS}
NUMBER_COLUMNS = _GRAPH_NUMBERS | STATISTICS | {name: name for name in _NUMBERS}
"""By the name of a column in any kind of file, ours for it."""


def from_records(records: Iterable[Mapping[str, object]], where: str) -> list[Point]:
    """The points in the rows of a graph file, an Experimenter result file or our own export."""
    points = []
    for record in records:
        texts = {ours: record.get(name) for name, ours in _present(TEXT_COLUMNS, record)}
        scores = {
            ours: _number(record, name, where) for name, ours in _present(NUMBER_COLUMNS, record)
        }
        if "Key_Dataset" in record:
            scores |= {m: value / 100 for m, value in scores.items() if METRICS[m].percent}
            texts["time"] = f"run {record.get('Key_Run')} fold {record.get('Key_Fold', 1)}"
        if absent := [
            n for n, ours in _GRAPH_NUMBERS.items() if ours in PLACING and ours not in scores
        ]:
            raise InputError(
                f"{where} has no column '{absent[0]}'. The Experimenter writes the entropy columns "
                "once the package is installed: weka-bridge packages into-weka"
            )
        given = {name: str(texts.get(name) or "") for name in _TEXTS}
        given["scheme"] = given["scheme"].removeprefix("weka.classifiers.")
        given["options"] = "" if given["options"] == _NO_OPTIONS else given["options"]
        if can_be_placed(scores):
            points.append(Point(**given, scores=scores))
    return points


def _present(columns: dict[str, str], record: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, ours) for name, ours in columns.items() if name in record]


def _number(record: Mapping[str, object], column: str, where: str) -> float:
    value: Any = record[column]
    try:
        return math.nan if value in (None, "", "?") else float(value)
    except TypeError, ValueError:
        raise InputError(f"{where}: '{value}' in column '{column}' is not a number.") from None


@dataclass(frozen=True)
class Export:
    """A file in pieces, so that the page can leave deleted points out of it."""

    head: str
    rows: list[str]
    between: str = ""
    tail: str = ""

    def __str__(self) -> str:
        return self.head + self.between.join(self.rows) + self.tail


def exports(points: Sequence[Point]) -> dict[str, Export]:
    """The points as `arff`, with the original package's columns, and as `csv` and `json`."""
    records = [_columns(point) for point in points]
    types: dict[str, str | list[str]] = dict.fromkeys(_GRAPH_TEXTS, "string")
    types |= dict.fromkeys(_GRAPH_NUMBERS, "numeric")
    tables = [as_csv([record]).partition("\n") for record in records]
    return {
        "arff": Export(
            arff_header("Entropy Triangle", types),
            [*map(_arff_row, records)],
        ),
        "csv": Export(tables[0][0] + "\n" if tables else "", [row for _, _, row in tables]),
        "json": Export("[\n", [as_json(record, None) for record in records], ",\n", "\n]\n"),
    }


def _arff_row(record: dict[str, object]) -> str:
    """The original package takes no further column, so the rest goes into a comment."""
    columns = [*_GRAPH_TEXTS.values(), *_GRAPH_NUMBERS.values()]
    own = record | {"options": record["options"] or _NO_OPTIONS}
    rest = {name: value for name, value in record.items() if name not in columns}
    line = arff_line(own[name] for name in columns).removesuffix("\n")
    return f"{line}{_COMMENT}{as_json(rest, None)}\n"


def in_comments(arff: str) -> Iterator[dict[str, object]]:
    """For each row, the values in its comment."""
    rows = re.split(r"(?im)^@data", arff, maxsplit=1)[-1].split("\n")
    for row in filter(None, map(str.strip, rows)):
        if not row.startswith("%"):
            yield json.loads(row.partition(_COMMENT)[2] or "{}")


def own_csv(text: str) -> list[dict[str, Any]]:
    """The rows of a file that is as we wrote it, so that its quotes need no guessing."""
    if not text.startswith(",".join(_TEXTS[:4])):
        return []
    header, *rows = filter(None, csv.reader(io.StringIO(text)))
    if any(len(row) != len(header) for row in rows):
        return []
    return [dict(zip(header, map(from_spreadsheet, row), strict=True)) for row in rows]


def _columns(point: Point) -> dict[str, object]:
    texts = {name: getattr(point, name) for name in _TEXTS}
    numbers = {name: point.scores.get(name, math.nan) for name in _NUMBERS}
    return texts | numbers | point.entropies.joint._asdict()
