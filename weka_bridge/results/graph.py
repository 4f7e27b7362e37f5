"""An Entropy Triangle to show or save, and the saving of any figure."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from weka_bridge.options import Pathish
from weka_bridge.storage import outputs
from weka_bridge.storage.files import write
from weka_metrics.errors import InputError, choose
from weka_plugins.formats.elements import plural
from weka_plugins.triangle import colouring, graph_files, points
from weka_plugins.triangle.points import Point
lazy from weka_plugins.figures.canvas import image
lazy from weka_plugins.figures.triangle import triangle as draw
lazy from weka_plugins.page.templating import framed
lazy from weka_plugins.page.triangle import triangle_page

_IMAGE_FORMATS = ("png", "svg", "pdf")
FORMATS = (*_IMAGE_FORMATS, "html", "arff", "csv", "json")


@dataclass(frozen=True, repr=False)
class Graph:
    """An Entropy Triangle's points, and how to draw them. A notebook shows it interactively.

    Example:
        >>> graph = wb.compare("iris", "J48").graph()
        >>> [(point.classifier, round(point.score("nit"), 3)) for point in graph.points]
        [('J48', 0.848)]
    """

    points: list[Point]
    colour: str | None = None
    split: bool = False
    baseline: bool = True
    inputs: frozenset[Path] = frozenset()

    def figure(self, *, ax: Axes | None = None) -> Figure:
        """The triangle as a matplotlib figure, or drawn on `ax`.

        Example:
            >>> graph = wb.compare("iris", "J48").graph()
            >>> graph.figure().savefig("triangle.png")
        """
        return draw(
            self.points, colour=self.colour, split=self.split, baseline=self.baseline, ax=ax
        )

    def html(self) -> str:
        """The interactive triangle as a page that works offline.

        Example:
            >>> graph = wb.compare("iris", "J48").graph()
            >>> graph.html()
            '<!doctype html>...'
        """
        return triangle_page(
            self.points, colour=self.colour, split=self.split, baseline=self.baseline
        )

    def save(self, path: Pathish) -> None:
        """Write a figure (.png, .svg, .pdf), a page (.html) or the points (.arff, .csv, .json).

        Example:
            >>> graph = wb.compare("iris", "J48").graph()
            >>> graph.save("points.csv")
            >>> wb.triangle("points.csv")
            <Entropy Triangle of 1 point>
        """
        format = choose(Path(path).suffix[1:], FORMATS, "file extension for a triangle named")
        outputs.check(Path(path), self.inputs)
        if format == "html":
            write(path, self.html())
        elif format in ("arff", "csv", "json"):
            write(path, str(graph_files.exports(self.points)[format]))
        else:
            save_figure(self.figure(), path)

    def __repr__(self) -> str:
        return f"<Entropy Triangle of {plural(len(self.points), 'point')}>"

    def _repr_html_(self) -> str:
        return framed(self.html())


def graph_of(found: Iterable[Point], colour: str | None = None) -> Graph:
    """Each point once. A colouring that they have no values for is refused."""
    merged = points.merged(found)
    colouring.chosen(merged, colour)
    return Graph(merged, colour)


def save_figure(figure: Figure, path: Pathish) -> None:
    """Write a figure in the format of its file's extension."""
    write(path, image(figure, image_format(path)))


def image_format(path: Pathish) -> str:
    if (format := Path(path).suffix[1:].lower()) not in _IMAGE_FORMATS:
        raise InputError(f"A figure cannot be saved as '{format}'. Use .png, .svg or .pdf.")
    return format
