"""Seeded damage to every kind of file that we read ourselves: a result or a message, never more."""

import gzip
import io
import json
import os
import re
import zipfile
from contextlib import suppress

import numpy as np
import pytest

import loopback
import samples
import weka_bridge as wb
from weka_bridge.data.preparing.prepare import prepare
from weka_bridge.data.sources import locating
from weka_bridge.jvm.session import Session
from weka_bridge.options import Preparation
from weka_plugins.tables import views

ROUNDS = int(os.environ.get("WEKA_BRIDGE_TEST_DAMAGES", 40))
TOKENS = [b"", b"NA", b"?", b"-1", b"0", b"1e400", b"1e300", b"nan", b'"', b"\n", b",", b"x", b"\0"]
TOKENS += [b"99999999999999999999", b"0.5", "é²".encode(), b"\xff", b"[", b"null", b"true"]
TABLES = [name for name in views.VIEWS if name not in ("printed", "agreement", "claims")]


def damaged(content, random):
    parts = re.split(rb"([^\w.]+)", content)
    for _ in range(random.integers(1, 4)):
        place = int(random.random() ** 3 * len(parts))  # Mostly near the start, among the names.
        match random.integers(8):
            case 0:
                parts = parts[: place + 1]
            case 1:
                parts[place] = parts[random.integers(len(parts))]
            case _:
                parts[place] = TOKENS[random.integers(len(TOKENS))]
    return b"".join(parts)


def read_data(path):
    prepare(locating.read(path, Preparation(), Session()), Preparation())


def analyse(result):
    repr(result)
    result.render("text", TABLES)
    result.render("json")
    result.graph().html()
    for problem, cell in result.run.evaluations():
        result.report(cell.classifier, problem.name)


@pytest.fixture(scope="module")
def originals(tmp_path_factory, arffs):
    folder, frame = tmp_path_factory.mktemp("originals"), samples.frame(rows=12)
    frame.insert(0, "day", "2024-01-15")
    (folder / "c.cost").write_text("4 4\n" + "0 1 2 3\n" * 4)
    options = {"folds": 2, "repeats": 2, "first_rows": 12, "cost": folder / "c.cost"}
    result = wb.compare(arffs["weighted"], ["J48", "ZeroR"], **options)
    result.save(folder)
    result.save_predictions(folder / "p.csv")
    frame.to_excel(folder / "d.xlsx")
    for kind in ("csv", "json"):
        result.graph().save(folder / f"graph.{kind}")
    texts = {
        "d.csv": frame.to_csv(index=False),
        "listing.txt": wb.evaluate(["J48", "-t", arffs["test"], "-p", "0", "-distribution"]),
        "report.txt": result.report("J48").partition("=== Confusion")[2],
        "matrix.csv": ",a,b\na,5,1\nb,2,7\n",
        "s.toml": 'classifiers = [{spec = "ZeroR", grid = {}}]\nprotocol = {folds = 2}\n'
        'datasets = [{source = "iris", ignore = [1], protocol = {seed = 2}}]\npackages = []\n',
    }
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    files |= {"d.parquet": frame.to_parquet(), "d.csv.gz": gzip.compress(texts["d.csv"].encode())}
    return files | {name: text.encode() for name, text in texts.items()}


READERS = {
    **dict.fromkeys(("d.csv", "d.csv.gz", "d.xlsx", "d.parquet"), read_data),
    **dict.fromkeys(
        ("p.csv", "listing.txt", "report.txt", "matrix.csv"), lambda path: analyse(wb.score(path))
    ),
    **dict.fromkeys(("graph.csv", "graph.json"), lambda path: wb.triangle(path).html()),
    "s.toml": wb.plan,
    "run.zip": lambda path: analyse(wb.load(path)),
}


@pytest.mark.parametrize("name", READERS)
def test_damaged_bytes(originals, tmp_path, name):
    (path := tmp_path / name).write_bytes(originals[name])
    READERS[name](path)
    for seed in range(ROUNDS):
        path.write_bytes(damaged(originals[name], np.random.default_rng(seed)))
        with suppress(wb.InputError):
            READERS[name](path)


def leaves(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from leaves(value[key])


def test_a_run_file_that_was_edited(originals, tmp_path):
    archive, refused = zipfile.ZipFile(io.BytesIO(originals["run.zip"])), 0
    for seed in range(3 * ROUNDS):
        random, members = (
            np.random.default_rng(seed),
            {n: archive.read(n) for n in archive.namelist()},
        )
        if seed % 3:
            manifest = json.loads(members["run.json"])
            places = list(leaves(manifest))
            holder, key = places[random.integers(len(places))]
            holder[key] = [None, "x", -1, 1.5, [], {}, [1], True][random.integers(8)]
            if seed % 5 == 0:
                del holder[key]
            members["run.json"] = json.dumps(manifest)
        else:
            name = random.choice([n for n in members if n.endswith(".npy")])
            array, content = np.load(io.BytesIO(members[name])), io.BytesIO()
            others = [array[1:], array + 99, -array, array * np.nan, array.astype(str), array[None]]
            np.save(content, others[random.integers(len(others))])
            members[name] = content.getvalue()
        (tmp_path / "run.zip").write_bytes(loopback.zipped(members))
        try:
            analyse(wb.load(tmp_path))
        except wb.InputError:
            refused += 1
    assert refused > ROUNDS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weights", [(1e30, 1e30), (1e-30, 1e-30), (1e30, 1e-30), (0, 1), (0, 0)])
def test_extreme_weights(tmp_path, weights):
    rows = [f"{n % 2 + n / 50},{'ab'[n % 2]},{{{weights[n % 3 > 0]}}}" for n in range(30)]
    header = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
    (file := tmp_path / "w.arff").write_text(header + "\n".join(rows))
    with suppress(wb.InputError):
        analyse(wb.compare(file, ["ZeroR", "IBk"]))
    file.write_text(header + "\n".join([*rows, "1,a,{1e308}"]))
    with pytest.raises(wb.InputError, match="row 31: 1e\\+308 cannot be a weight"):
        wb.compare(file)
