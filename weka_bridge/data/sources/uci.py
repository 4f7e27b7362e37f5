"""The UCI Machine Learning Repository: the named sets of `uci.toml`, and any other by its id."""

import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np

from weka_bridge.data.raw import RawData, tidy
from weka_bridge.data.reading.delimited import read_delimited
from weka_bridge.data.reading.text import decode
from weka_bridge.data.sources.catalogues import described, with_roles
from weka_bridge.data.sources.download import fetch, json_object, members, web_address
from weka_bridge.options import Preparation
from weka_bridge.storage.cache import Json
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError, Unavailable, choose

SITE = "https://archive.ics.uci.edu"
_ADVICE = ", or set WEKA_BRIDGE_MIRROR to a folder or URL that holds {}"


@cache
def catalogue() -> dict[str, Json]:
    return tomllib.loads(Path(__file__).with_name("uci.toml").read_text("utf-8"))


def read_uci(wanted: str, *, fresh: bool = False) -> RawData:
    """The set with this name or id."""
    by_id = {entry["zip"].partition("/")[0]: name for name, entry in catalogue().items()}
    if wanted.isdecimal() and wanted not in by_id:
        return _read_by_id(wanted, fresh=fresh)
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
        fresh=fresh,
    )


def _fetch[T](
    path: str,
    addresses: list[str],
    read: Callable[[bytes], T],
    sha256: str | None = None,
    *,
    fresh: bool,
) -> T:
    if mirror := os.environ.get("WEKA_BRIDGE_MIRROR"):
        addresses = [f"{mirror.rstrip('/')}/{path}"]
    digest = sha256 and f"sha256:{sha256}"
    return fetch(
        f"uci/{path}", addresses, read, digest=digest, advice=_ADVICE.format(path), fresh=fresh
    )


def _read_named(name: str, content: bytes) -> RawData:
    entry, where = catalogue()[name], f"uci:{name}"
    defaults = entry.get("read", {})
    text = _AS_CSV.get(name, lambda plain: plain.decode("latin-1"))(content)
    layout = pick(Preparation, {"header": False, "separator": ","} | defaults)
    raw = read_delimited(text, where, layout)
    if [len(raw), len(raw.columns)] != entry["shape"]:
        raise InputError(f"it has shape {[len(raw), len(raw.columns)]}, not {entry['shape']}")
    names = entry["columns"].split() if "columns" in entry else raw.names
    columns = [replace(c, name=n) for c, n in zip(raw.columns, names, strict=True)]
    return replace(
        raw, columns=columns, name=name, defaults=defaults, has_names=True, layout_options=()
    )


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


def _read_by_id(number: str, *, fresh: bool) -> RawData:
    where, api = f"uci:{number}", [f"{SITE}/api/dataset?id={number}"]

    def rows(about: Json) -> RawData:
        if not about.get("data_url"):
            raise Unavailable(f"UCI has no standard CSV for {where}. Download and name the file.")
        layout = Preparation(header=True, separator=",")
        return _fetch(
            f"{number}/data.csv",
            [web_address(about["data_url"])],
            lambda content: read_delimited(decode(content, where), where, layout),
            fresh=fresh,
        )

    about, raw = described(
        lambda anew: _fetch(f"{number}/dataset.json", api, _description, fresh=fresh or anew), rows
    )
    listed = (each for each in about.get("variables") or [] if isinstance(each, dict))
    variables = {tidy(str(each.get("name"))): each for each in listed}
    roles = {name: variables.get(name, {}).get("role") for name in raw.names}
    targets = [name for name in variables if roles.get(name) == "Target"]
    features = [name for name, role in roles.items() if role == "Feature"]
    labelled = [n for n in features if variables[n].get("type") in ("Categorical", "Binary")]
    defaults = {"nominal": labelled, "missing": ["NaN"]}
    raw = replace(raw, name=str(about.get("name") or where), defaults=defaults)
    # As in UCI's own client, only features are inputs. A list with none says nothing of the rest.
    others = [n for n, role in roles.items() if n not in features + targets and (role or features)]
    return with_roles(raw, targets, others, "UCI")


def _description(content: bytes) -> Json:
    reply = json_object(content)
    if reply.get("status") != 200 or not isinstance(reply.get("data"), dict):
        raise InputError(f"UCI answers: {reply.get('message') or reply.get('status')}")
    return dict(reply["data"])
