"""What each figure shows, and that its file holds that."""

import io

import numpy as np
import pytest
from matplotlib.image import imread
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

import weka_bridge as wb
from weka_plugins.figures.canvas import image

NAMES = ["J48", "NaiveBayes"]


@pytest.fixture(scope="module")
def result(private_folders):
    return wb.compare(["iris", "credit-g"], NAMES)


def answers(result, classifier):
    return result.predictions().query(f"dataset == 'credit-g' and classifier == '{classifier}'")


def test_confusion_has_counts_on_shares(result):
    own, axes = answers(result, "J48"), result.figure("confusion", "J48", "credit-g").axes[0]
    counts = confusion_matrix(own["actual"], own["predicted"], labels=["good", "bad"])
    assert [text.get_text() for text in axes.texts] == [*map(str, counts.ravel())]
    np.testing.assert_allclose(axes.images[0].get_array(), counts / counts.sum(1, keepdims=True))
    assert [label.get_text() for label in axes.get_yticklabels()] == ["good", "bad"]


def test_mcnemar_is_positive_where_the_row_is_better(result):
    z = result.figure("mcnemar", dataset="credit-g").axes[0].images[0].get_array()
    assert (z[1, 0], z[0, 1]) == pytest.approx((3.32, -3.32), abs=0.005)


@pytest.mark.parametrize("classifier", NAMES)
def test_the_curves_enclose_scikit_learns_areas(result, classifier):
    own, bad = answers(result, classifier), result.using(positive="bad")
    truth = (own["actual"] == "bad", own["p_bad"])
    (x, y), (recall, precision) = (
        bad.figure(kind, dataset="credit-g").axes[0].lines[NAMES.index(classifier)].get_data()
        for kind in ("roc", "pr")
    )
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(*truth))
    assert np.diff(recall) @ precision[1:] == pytest.approx(average_precision_score(*truth))


def test_profile_draws_its_table():
    curves = wb.profile("iris", NAMES, levels=[40], sizes=[20], metric="kappa")
    panels = {axes.get_title(): axes for axes in curves.figure().axes}
    for title, stress, x, y in [
        ("Label noise", "label_noise", "level", "kappa"),
        ("Learning curve", "training_size", "n_train", "kappa"),
        ("Prediction time", "training_size", "n_train", "test_seconds"),
    ]:
        own = curves.table().query(f"classifier == 'NaiveBayes' and stress == '{stress}'")
        np.testing.assert_array_equal(panels[title].lines[1].get_xydata(), own[[x, y]])


@pytest.mark.parametrize(
    ("kind", "which"),
    [
        ("confusion", {"classifier": "NaiveBayes", "dataset": "credit-g"}),
        *((kind, {"dataset": "credit-g"}) for kind in ("mcnemar", "roc", "pr")),
        ("cd", {}),
    ],
)
def test_show_writes_the_figure_that_was_asked_for(result, cli, tmp_path, kind, which):
    result.save(tmp_path)
    flags = [f"--{name}={value}" for name, value in which.items()]
    assert cli("show", tmp_path, "--figure", kind, *flags, "-o", tmp_path / "f.png").status == 0
    drawn = imread(io.BytesIO(image(result.figure(kind, **which), "png")))
    np.testing.assert_array_equal(imread(tmp_path / "f.png"), drawn)


def test_the_extension_chooses_the_format(result, cli, tmp_path):
    result.save(tmp_path)
    for suffix, start in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        assert cli("triangle", tmp_path, "-o", tmp_path / f"t.{suffix}").status == 0
        assert (tmp_path / f"t.{suffix}").read_bytes().startswith(start)
    assert all(f"<!-- {name} -->" in (tmp_path / "t.svg").read_text() for name in NAMES)
