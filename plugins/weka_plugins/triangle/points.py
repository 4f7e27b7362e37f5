"""The points of an Entropy Triangle, and the graph files that hold them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from weka_metrics.errors import InputError
from weka_metrics.run import Record
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.entropy import Entropies
from weka_metrics.scores.registry import METRICS
from weka_plugins.formats.data_formats import arff_header, arff_line, as_csv, as_json
from weka_plugins.weka_text.experimenter import STATISTICS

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
_TEXTS = ("dataset", "classifier", "scheme", "options", "version_uid", "time")
TEXT_COLUMNS = _GRAPH_TEXTS | _EXPERIMENTER_TEXTS | {name: name for name in _TEXTS}
NUMBER_COLUMNS = _GRAPH_NUMBERS | STATISTICS | {name: name for name in METRICS}
"""By the name of a column in any kind of file, ours for it."""
_PLACING = ("nit", "information_transfer", "remaining_perplexity", "variation_of_information")
_COORDINATES = ("delta_h", "mi", "vi")


@dataclass(frozen=True, eq=False)
class Point:
    """One classifier on one data set."""

    dataset: str
    classifier: str
    scheme: str
    """The class name after `weka.classifiers.`, as the original package writes it."""
    options: str
    version_uid: str
    time: str
    scores: Mapping[str, float]

    @property
    def entropies(self) -> Entropies:
        nit, transfer, remaining, variation = (self.scores[name] for name in _PLACING)
        return Entropies.from_metrics(
            nit=nit, transfer=transfer, remaining_perplexity=remaining, variation=variation
        )

    @property
    def flattered(self) -> bool:
        """Whether some rows were left unclassified, which moves the point up."""
        return self.score("accuracy") + self.score("error_rate") < 1 - 1e-5

    def score(self, metric: str) -> float:
        if metric in _COORDINATES:
            return self.entropies.joint[_COORDINATES.index(metric)]
        return self.scores.get(metric, math.nan)

    def record(self) -> Record:
        texts = {name: getattr(self, name) for name in _TEXTS}
        numbers = {name: self.scores.get(name, math.nan) for name in METRICS}
        return texts | numbers | self.entropies.joint._asdict()


def from_run(analysis: Analysis) -> list[Point]:
    """A point for each evaluation in which some row was classified."""
    analysis, points = analysis.without_positive(), []
    time = analysis.run.provenance.finished[11:19]
    for problem, evaluation in analysis.run.evaluations():
        model, scores = evaluation.model, analysis.pooled(evaluation, METRICS)
        scheme = model.scheme.removeprefix("weka.classifiers.") or evaluation.classifier
        point = Point(
            problem.name,
            evaluation.classifier,
            scheme,
            model.options,
            model.version_uid,
            time,
            scores,
        )
        points += [point] * _can_be_placed(scores)
    return points


def from_records(records: Iterable[Record], where: str) -> list[Point]:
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
            n for n, ours in _GRAPH_NUMBERS.items() if ours in _PLACING and ours not in scores
        ]:
            raise InputError(
                f"{where} has no column '{absent[0]}'. The Experimenter writes the entropy columns "
                "once the package is installed: weka-bridge packages into-weka"
            )
        given = {name: str(texts.get(name) or "") for name in _TEXTS}
        given["scheme"] = given["scheme"].removeprefix("weka.classifiers.")
        given["options"] = given["options"].replace(_NO_OPTIONS, "")
        points += [Point(**given, scores=scores)] * _can_be_placed(scores)
    return points


def _present(columns: dict[str, str], record: Record) -> list[tuple[str, str]]:
    return [(name, ours) for name, ours in columns.items() if name in record]


def _number(record: Record, column: str, where: str) -> float:
    value: Any = record[column]
    try:
        return math.nan if value in (None, "", "?") else float(value)
    except (TypeError, ValueError):
        raise InputError(f"{where}: '{value}' in column '{column}' is not a number.") from None


def _can_be_placed(scores: Mapping[str, float]) -> bool:
    nit, transfer, remaining, variation = (scores[name] for name in _PLACING)
    return (
        0 < nit < transfer / 1.5 < math.inf
        and 0 < remaining < math.inf
        and math.isfinite(variation)
    )


def merged(points: Iterable[Point]) -> list[Point]:
    """Each point once, the first standing for all. Points from files get a classifier's name."""
    distinct: dict[object, Point] = {}
    for p in points:
        # The original package writes six decimals.
        place = tuple(round(p.scores[name], 6) for name in _PLACING)
        distinct.setdefault((p.dataset, p.scheme, p.options, place), p)
    variants, names = defaultdict(set), {}
    for p in distinct.values():
        variants[p.scheme].add(p.options)
        if p.classifier:
            names[p.scheme, p.options] = p.classifier

    def name(p: Point) -> str:
        short = re.sub(r"^(bayes|functions|lazy|meta|misc|rules|trees)\.", "", p.scheme)
        told_apart = f"{short} {p.options}".strip() if len(variants[p.scheme]) > 1 else short
        return p.classifier or names.get((p.scheme, p.options), told_apart)

    return [replace(point, classifier=name(point)) for point in distinct.values()]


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
    records = [point.record() for point in points]
    types: dict[str, str | list[str]] = dict.fromkeys(_GRAPH_TEXTS, "string")
    types |= dict.fromkeys(_GRAPH_NUMBERS, "numeric")
    columns = [*_GRAPH_TEXTS.values(), *_GRAPH_NUMBERS.values()]
    graph = [record | {"options": record["options"] or _NO_OPTIONS} for record in records]
    tables = [as_csv([record]).partition("\n") for record in records]
    return {
        "arff": Export(
            arff_header("Entropy Triangle", types),
            [arff_line(r[c] for c in columns) for r in graph],
        ),
        "csv": Export(tables[0][0] + "\n" if tables else "", [row for _, _, row in tables]),
        "json": Export("[\n", [as_json(record, None) for record in records], ",\n", "\n]\n"),
    }
