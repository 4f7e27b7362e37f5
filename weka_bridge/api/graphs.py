"""`triangle`: points from runs and graph files, merged into one plot."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from weka_bridge.data.numbers import means_no_number, number
from weka_bridge.data.reading.delimited import unguarded
from weka_bridge.data.reading.readers import read_file
from weka_bridge.data.reading.text import decode, read_bytes, uncompressed_name
from weka_bridge.jvm.session import Session
from weka_bridge.options import Pathish, Preparation
from weka_bridge.results import runfile
from weka_bridge.results.result import Result, load
from weka_bridge.storage import outputs
from weka_bridge.storage.files import write
from weka_metrics.errors import InputError, choose
from weka_metrics.run import Record
from weka_plugins.triangle import colouring, points
from weka_plugins.triangle.points import Point

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_IMAGE_FORMATS = ("png", "svg", "pdf")
FORMATS = (*_IMAGE_FORMATS, "html", "arff", "csv", "json")


@dataclass(frozen=True, repr=False)
class Graph:
    """An Entropy Triangle's points, and how to draw them. A notebook shows it interactively."""

    points: list[Point]
    colour: str | None = None
    split: bool = False
    baseline: bool = True
    inputs: frozenset[Path] = frozenset()

    def figure(self) -> Figure:
        """The triangle as a matplotlib figure."""
        from weka_plugins.figures.triangle import triangle as draw

        return draw(self.points, colour=self.colour, split=self.split, baseline=self.baseline)

    def html(self) -> str:
        """The interactive triangle as a page that works offline."""
        from weka_plugins.page.triangle import triangle_page

        return triangle_page(
            self.points, colour=self.colour, split=self.split, baseline=self.baseline
        )

    def save(self, path: Pathish) -> None:
        """Write a figure (.png, .svg, .pdf), a page (.html) or the points (.arff, .csv, .json)."""
        format = choose(Path(path).suffix[1:], FORMATS, "file extension for a triangle named")
        outputs.check(Path(path), self.inputs)
        if format == "html":
            write(path, self.html())
        elif format in ("arff", "csv", "json"):
            write(path, str(points.exports(self.points)[format]))
        else:
            save_figure(self.figure(), path)

    def __repr__(self) -> str:
        return f"<Entropy Triangle of {len(self.points)} points>"

    def _repr_html_(self) -> str:
        from weka_plugins.page.templating import framed

        return framed(self.html())


def triangle(
    *sources: Result | Pathish,
    colour: str | None = None,
    split: bool = False,
    baseline: bool = True,
) -> Graph:
    """Merge results, saved runs, graph files and Experimenter result files into one triangle.

    `colour` is "classifier", "dataset" or a metric; `split` adds the input and output sides.
    """
    with outputs.recording_inputs() as files:
        merged = points.merged(point for source in sources for point in _points(source))
    colouring.chosen(merged, colour)
    return Graph(merged, colour, split, baseline, frozenset(files))


def save_figure(figure: Figure, path: Pathish) -> None:
    """Write a figure in the format of its file's extension."""
    from weka_plugins.figures.canvas import image

    write(path, image(figure, image_format(path)))


def image_format(path: Pathish) -> str:
    if (format := Path(path).suffix[1:].lower()) not in _IMAGE_FORMATS:
        raise InputError(f"A figure cannot be saved as '{format}'. Use .png, .svg or .pdf.")
    return format


def _points(source: Result | Pathish) -> list[Point]:
    if isinstance(source, Result):
        return points.from_run(source.analysis)
    path = Path(source)
    if path.is_dir() or runfile.is_run(path):
        return _points(load(path))
    return points.from_records(_records(path), str(path))


def _records(path: Path) -> list[Record]:
    """The rows of a graph file, with names and numbers as `points` knows them."""
    columns = {*points.TEXT_COLUMNS, *points.NUMBER_COLUMNS}
    known = {name.casefold(): name for name in sorted(columns)}  # Ours, in lower case, win.
    records = []
    for row in _rows(path):
        own = {n if n in columns else known.get(n.casefold(), n): v for n, v in row.items()}
        records.append({name: _value(name, value) for name, value in own.items()})
    return records


def _value(column: str, value: Any) -> Any:
    if not isinstance(value, str) or column not in points.NUMBER_COLUMNS:
        return value
    found = number(value)
    return found if found is not None or means_no_number(value.strip()) else value


def _rows(path: Path) -> list[Record]:
    if uncompressed_name(path).suffix.lower() == ".json":
        text = decode(read_bytes(path), str(path))
        try:
            stored = json.loads(text)
            return [{**each} for each in (stored["scores"] if isinstance(stored, dict) else stored)]
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"Cannot read points from {path}: {error}") from None
    raw = unguarded(read_file(path, Preparation(header=True), Session()))
    columns: list[list[Any]] = []
    for column in raw.columns:
        codes, texts = column.factorized()
        columns.append([texts[code] for code in codes])
    return [dict(zip(raw.names, row, strict=True)) for row in zip(*columns, strict=True)]
