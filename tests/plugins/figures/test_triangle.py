import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection

import samples
import weka_bridge as wb
from weka_metrics.scores.entropy import Coordinates
from weka_plugins.triangle import geometry


def test_corners_and_ticks():
    corners = [geometry.place(Coordinates(*row)) for row in np.eye(3)]
    assert corners == [(1, 0), (0.5, pytest.approx(np.sqrt(3) / 2)), (0, 0)]
    ones = [label.at for label in geometry.TICK_LABELS if label.text == "1"]
    assert np.hypot(*(np.array(ones) - corners).T) == pytest.approx([0.045] * 3)


def test_points_are_drawn_at_their_coordinates(iris):
    axes = iris.triangle(colour="kappa", split=True).axes[0]
    inputs, _, joint = (
        each.get_offsets() for each in axes.collections if isinstance(each, PathCollection)
    )
    scores = iris.scores()
    assert joint[:, 0].tolist() == pytest.approx((scores["delta_h"] + scores["mi"] / 2).tolist())
    assert inputs[:, 0].tolist() == pytest.approx((scores["mi"] / 2).tolist())


@pytest.mark.parametrize(
    ("datasets", "classifiers", "colour"),
    [(1, 5, None), (60, 5, "dataset"), (15, 20, None), (15, 20, "nit")],
)
def test_legends_clear_each_other_and_the_triangle(datasets, classifiers, colour):
    figure = wb.Result(samples.synthetic_run(datasets, classifiers)).triangle(
        colour=colour, split=True
    )
    FigureCanvasAgg(figure).draw()
    [axes] = figure.axes
    boxes = [each.get_tightbbox() for each in (*figure.legends, *axes.child_axes)]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert not any(box.overlaps(text.get_window_extent()) for box in boxes for text in axes.texts)
