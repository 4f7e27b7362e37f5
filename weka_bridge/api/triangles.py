"""`triangle`: points from runs and graph files, merged into one plot."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from weka_bridge.api.loading import load
from weka_bridge.data.numbers import means_no_number, number
from weka_bridge.data.reading.delimited import unguarded
from weka_bridge.data.reading.readers import read_file
from weka_bridge.data.reading.text import decode, read_bytes, uncompressed_name
from weka_bridge.jvm.session import Session
from weka_bridge.options import Pathish, Preparation
from weka_bridge.results import runfile
from weka_bridge.results.graph import Graph, graph_of
from weka_bridge.results.result import Result
from weka_bridge.storage import outputs
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed
from weka_plugins.triangle import graph_files, points
from weka_plugins.triangle.points import Point


def triangle(
    *sources: Result | Pathish,
    colour: str | None = None,
    positive: str | int | None = None,
    split: bool = False,
    baseline: bool = True,
) -> Graph:
    """Merge results, saved runs, graph files and Experimenter result files into one triangle.

    `colour` is "classifier", "dataset" or a metric; `split` adds the input and output sides.
    `positive` names the class whose precision, F1 and the like give the colours.

    Example:
        >>> wb.compare("iris", "J48").save("run")
        >>> wb.triangle("run", wb.compare("credit-g", "J48"), colour="dataset")
        <Entropy Triangle of 2 points>
    """
    with outputs.recording_inputs() as files:
        graph = graph_of([*_points(source, positive) for source in sources], colour)
    return replace(graph, split=split, baseline=baseline, inputs=frozenset(files))


def _points(source: Result | Pathish, positive: str | int | None) -> list[Point]:
    if isinstance(source, Result):
        return points.from_run(
            (source if positive is None else source.using(positive=positive)).analysis
        )
    path = Path(source)
    if path.is_dir() or runfile.is_run(path):
        return _points(load(path), positive)
    if positive is not None:
        raise InputError(f"{as_typed('positive')} needs predictions, and {path} has only points.")
    return graph_files.from_records(_records(path), str(path))


def _records(path: Path) -> list[dict[str, Any]]:
    """The rows of a graph file, with names and numbers as `graph_files` knows them."""
    columns = {*graph_files.TEXT_COLUMNS, *graph_files.NUMBER_COLUMNS}
    known = {name.casefold(): name for name in sorted(columns)}  # Ours, in lower case, win.
    records = []
    for row in _rows(path):
        own = {n if n in columns else known.get(n.casefold(), n): v for n, v in row.items()}
        records.append({name: _value(name, value) for name, value in own.items()})
    return records


def _value(column: str, value: Any) -> Any:
    if not isinstance(value, str) or column not in graph_files.NUMBER_COLUMNS:
        return value
    found = number(value)
    return found if found is not None or means_no_number(value.strip()) else value


def _rows(path: Path) -> list[dict[str, Any]]:
    suffix = uncompressed_name(path).suffix.lower()
    if suffix not in (".json", ".arff", ".csv"):
        return _table(path)
    text = decode(read_bytes(path), str(path))
    if suffix == ".csv":
        return graph_files.own_csv(text) or _table(path)
    table = _table(path) if suffix == ".arff" else []
    try:
        if suffix == ".arff":
            return [r | more for r, more in zip(table, graph_files.in_comments(text), strict=True)]
        stored = json.loads(text)
        return [{**each} for each in (stored["scores"] if isinstance(stored, dict) else stored)]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"Cannot read points from {path}: {error}") from None


def _table(path: Path) -> list[dict[str, Any]]:
    raw = unguarded(read_file(path, Preparation(header=True), Session()))
    columns: list[list[Any]] = []
    for column in raw.columns:
        codes, texts = column.factorized()
        columns.append([texts[code] for code in codes])
    return [dict(zip(raw.names, row, strict=True)) for row in zip(*columns, strict=True)]
