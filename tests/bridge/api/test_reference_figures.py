"""Figures from Weka with the original Entropy Triangle package."""

import csv

import weka_bridge as wb


def agrees_as_printed(value, printed):
    digits = len(printed.partition("e")[0].replace(".", "").lstrip("-0"))
    return (
        float(f"{value:.{max(digits, 1)}g}") == float(printed)
        or abs(value - float(printed)) < 1e-12
    )


def test_every_reference_figure(shared):
    data = shared / "data" / "arff"
    scores, pairs = (
        list(csv.DictReader((shared / "reference" / name).read_text().splitlines()))
        for name in ("scores.csv", "mcnemar.csv")
    )
    names = dict.fromkeys(row["dataset"] for row in scores)
    on_test = [row["classifier"] for row in scores if row["protocol"].startswith("test")]
    folded = wb.compare([data / f"{name}.arff" for name in names])
    tested = wb.compare(data / "segment-challenge.arff", on_test, test=data / "segment-test.arff")
    tables = {
        "10-fold seed 1": folded.scores().set_index(["dataset", "classifier"]),
        "test segment-test": tested.scores().set_index(["dataset", "classifier"]),
    }
    assert (len(scores), len(pairs)) == (64, 120)
    for row in scores:
        ours = tables[row.pop("protocol")].loc[row.pop("dataset"), row.pop("classifier")]
        assert [name for name in row if not agrees_as_printed(ours[name], row[name])] == []
    mcnemar = folded.mcnemar().set_index(["dataset", "a", "b"])
    for row in pairs:
        ours = mcnemar.loc[row.pop("dataset"), row.pop("a"), row.pop("b")]
        assert f"{ours['z']:.6f}" == row.pop("z")
        assert [name for name in row if not agrees_as_printed(ours[name], row[name])] == []
