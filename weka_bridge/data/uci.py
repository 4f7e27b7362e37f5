"""The UCI Machine Learning Repository: the named sets of `uci.toml`, and any other by its id."""

import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TypeVar

import numpy as np

from weka_bridge.data.download import fetch, json_object, members, web_address
from weka_bridge.data.readers import read_delimited
from weka_bridge.data.table import Table
from weka_bridge.data.text import decode
from weka_bridge.options import Preparation, pick
from weka_metrics.errors import InputError, Unavailable, choose
from weka_metrics.run import Record

T = TypeVar("T")
SITE = "https://archive.ics.uci.edu"
_ADVICE = ", or set WEKA_BRIDGE_MIRROR to a folder or URL that holds {}"


@cache
def catalogue() -> dict[str, Record]:
    return tomllib.loads(Path(__file__).with_name("uci.toml").read_text("utf-8"))


def read_uci(wanted: str) -> Table:
    """The set with this name or id."""
    by_id = {entry["zip"].partition("/")[0]: name for name, entry in catalogue().items()}
    if wanted.isdecimal() and wanted not in by_id:
        return _read_by_id(wanted)
    name = choose(by_id.get(wanted, wanted), catalogue(), "UCI data set named")
    entry = catalogue()[name]
    return _fetch(
        f"{name}/{entry['file']}",
        [
            f"{SITE}/static/public/{entry['zip']}",
            f"{SITE}/ml/machine-learning-databases/{entry['legacy']}",
        ],
        lambda content: _read_named(name, content),
        entry.get("sha256"),
    )


def _fetch(
    path: str, addresses: list[str], read: Callable[[bytes], T], sha256: str | None = None
) -> T:
    if mirror := os.environ.get("WEKA_BRIDGE_MIRROR"):
        addresses = [f"{mirror.rstrip('/')}/{path}"]
    digest = sha256 and f"sha256:{sha256}"
    return fetch(f"uci/{path}", addresses, read, digest=digest, advice=_ADVICE.format(path))


def _read_named(name: str, content: bytes) -> Table:
    entry, where = catalogue()[name], f"uci:{name}"
    defaults = entry.get("read", {})
    text = _AS_CSV.get(name, lambda plain: plain.decode("latin-1"))(content)
    layout = pick(Preparation, {"header": False, "separator": ","} | defaults)
    table = read_delimited(text, where, layout)
    if [len(table), len(table.columns)] != entry["shape"]:
        raise InputError(f"it has shape {[len(table), len(table.columns)]}, not {entry['shape']}")
    names = entry["columns"].split() if "columns" in entry else table.names
    table.columns = [replace(c, name=n) for c, n in zip(table.columns, names, strict=True)]
    table.name, table.defaults, table.has_names = name, defaults, True
    return table


def _rejoined_records(content: bytes) -> str:
    """One record of the cylinder bands is broken after a comma."""
    return re.sub(r",\s*\n", ",", content.decode("latin-1"))


def _network_states(content: bytes) -> str:
    """Each line of 43 bits is one state of the signalling network."""
    states = re.findall(r"(?m)^\s*([01]{43})\s*$", content.decode("latin-1"))
    return "\n".join(",".join(state) for state in states)


def _mean_signs(content: bytes) -> str:
    """One row per recording: the mean of each channel, and the sign from the file's name."""
    rows = []
    is_recording = re.compile(r"(.*/)?[^./][^/]*\.tsd").fullmatch
    for path, recording in sorted(members(content, lambda path: bool(is_recording(path)))):
        means = np.loadtxt(recording.decode("latin-1").splitlines(), ndmin=2).mean(axis=0)
        sign = PurePosixPath(path).name.rpartition("-")[0]
        rows.append(",".join([*map(repr, means.tolist()), "his_hers" if sign == "her" else sign]))
    return "\n".join(rows)


_AS_CSV = {
    "cylinder-bands": _rejoined_records,
    "abscisic-acid": _network_states,
    "auslan-hq": _mean_signs,
}


def _read_by_id(number: str) -> Table:
    where = f"uci:{number}"
    about = _fetch(f"{number}/dataset.json", [f"{SITE}/api/dataset?id={number}"], _description)
    if not about.get("data_url"):
        raise Unavailable(f"UCI has no standard CSV for {where}. Download it and name the file.")
    layout = Preparation(header=True, separator=",")
    table = _fetch(
        f"{number}/data.csv",
        [web_address(about["data_url"])],
        lambda content: read_delimited(decode(content, where), where, layout),
    )
    variables = [v for v in about.get("variables") or [] if v.get("name") in table.names]
    targets = [v["name"] for v in variables if v.get("role") == "Target"]
    table.name = about.get("name") or where
    table.defaults = {
        "target": targets[0] if targets else None,
        "ignore": [v["name"] for v in variables if v.get("role") in ("ID", "Target", "Other")],
        "nominal": [v["name"] for v in variables if v.get("type") in ("Categorical", "Binary")],
        "missing": ["NaN"],
    }
    if len(targets) > 1:
        table.notes.append(f"UCI lists several targets ({', '.join(targets)}); none is an input.")
    return table


def _description(content: bytes) -> Record:
    reply = json_object(content)
    if reply.get("status") != 200 or not isinstance(reply.get("data"), dict):
        raise InputError(f"UCI answers: {reply.get('message') or reply.get('status')}")
    return dict(reply["data"])
