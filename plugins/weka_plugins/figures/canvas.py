"""A matplotlib figure that needs no pyplot, and so no window or global state."""

import io

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure


class _Canvas(Figure):
    def _repr_png_(self) -> bytes:
        return image(self, "png", dpi=110)


def canvas(
    width: float, height: float, ax: Axes | None = None, *, constrained: bool = True
) -> tuple[Figure, Axes]:
    """The user's axes, or else a figure of so many inches, which a notebook shows by itself."""
    if ax is not None:
        return ax.figure.figure, ax
    figure = _Canvas(figsize=(width, height), layout="constrained" if constrained else None)
    return figure, figure.add_subplot()


def image(figure: Figure, format: str, dpi: int = 200) -> bytes:
    """The figure as a file's content."""
    content = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}):  # Publishers refuse the default Type 3 fonts.
        figure.savefig(content, format=format, dpi=dpi, bbox_inches="tight", pad_inches=0.1)
    return content.getvalue()
