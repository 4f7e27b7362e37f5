"""Graph files."""

import pandas as pd
import pytest

import weka_bridge as wb
from samples import SIX


def test_the_original_packages_graph(shared, weka, tmp_path):
    file, data = shared / "reference" / "plugin-graph.arff", shared / "data" / "arff"
    theirs = wb.triangle(file).points
    assert [point.classifier for point in theirs] == ["J48", "NaiveBayes", "ZeroR", "OneR"]
    assert theirs[3].entropies.joint == pytest.approx((0.0136, 0.5476, 0.4388), abs=5e-5)
    fresh = wb.compare(
        {"segment": data / "segment-challenge.arff"},
        [p.classifier for p in theirs],
        test=data / "segment-test.arff",
    )
    for old, new in zip(theirs, fresh.graph().points, strict=True):
        assert [round(new.score(name), 6) for name in SIX] == [old.score(name) for name in SIX]
        assert (new.scheme, new.options, new.version_uid) == (
            old.scheme,
            old.options,
            old.version_uid,
        )
    assert len(wb.triangle(fresh, file, file).points) == 4
    fresh.graph().save(tmp_path / "ours.arff")
    assert weka.instances(tmp_path / "ours.arff").equalHeaders(weka.instances(file))


def test_a_graph_file_as_a_spreadsheet_saves_it(iris, tmp_path):
    iris.graph().save(file := tmp_path / "graph.csv")
    frame = pd.read_csv(file, keep_default_na=False, na_values=[""])
    frame.rename(columns=str.upper).to_csv(
        tmp_path / "saved.csv", sep=";", decimal=",", index=False
    )
    for ours, read in zip(
        iris.graph().points, wb.triangle(tmp_path / "saved.csv").points, strict=True
    ):
        assert (read.classifier, read.options) == (ours.classifier, ours.options)
        assert read.score("nit") == pytest.approx(ours.score("nit"))
