"""OpenML data sets by id, and the CC18 suite."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from weka_bridge.data.raw import RawData
from weka_bridge.data.reading.readers import read_parquet
from weka_bridge.data.reading.weka_formats import read_arff
from weka_bridge.data.sources.catalogues import described, with_roles
from weka_bridge.data.sources.download import fetch, is_kept, json_object, web_address
from weka_bridge.data.workspace import Workspace
from weka_bridge.storage.cache import Json
from weka_metrics.declaring import listed, several
from weka_metrics.errors import InputError, Unavailable

API = "https://www.openml.org/api/v1/json"


def cc18(*, fresh: bool = False) -> list[str]:
    """The sources that make up the OpenML-CC18 benchmark suite."""
    read = _field("study", "data", "data_id")
    ids = fetch("openml/cc18.json", [f"{API}/study/99"], read, fresh=fresh)
    return [f"openml:{number}" for number in several(ids)]


def read_openml(number: str, workspace: Workspace, *, fresh: bool = False) -> RawData:
    """The set with this id, with the class and the left-out columns that OpenML gives it."""
    if not number.isdecimal():
        raise InputError(f"'openml:{number}' must be a data set's id, such as openml:61, or cc18.")
    about, raw = described(
        lambda anew: _description(number, fresh=fresh or anew),
        lambda about: _rows(number, about, workspace, fresh=fresh),
    )
    targets, *left_out = (
        [str(each).strip("\"' ") for each in listed(about.get(key) or [])]
        for key in ("default_target_attribute", "row_id_attribute", "ignore_attribute")
    )
    raw = with_roles(raw, targets, [*names for names in left_out], "OpenML")
    notes = list(raw.notes)
    if (status := about.get("status", "active")) != "active":
        notes.append(f"OpenML lists it as '{status}', so it may have known faults.")
    return replace(raw, name=str(about.get("name") or raw.where), notes=notes)


def _description(number: str, *, fresh: bool) -> Json:
    def read(content: bytes) -> Json:
        if not isinstance(about := _field("data_set_description")(content), dict):
            raise InputError("the reply holds no description")
        return about

    return fetch(f"openml/{number}.json", [f"{API}/data/{number}"], read, fresh=fresh)


def _rows(number: str, about: Json, workspace: Workspace, *, fresh: bool) -> RawData:
    """From the ARFF file, which has a checksum, or else from the Parquet file."""
    where, parquet = f"openml:{number}", about.get("parquet_url")
    only_parquet = not about.get("url") or is_kept(f"openml/{number}.pq")
    if not (parquet and only_parquet):
        digest = about.get("md5_checksum") and f"md5:{about['md5_checksum']}"
        try:
            address = web_address(about.get("url"))
            content = fetch(f"openml/{number}.arff", [address], bytes, digest=digest)
        except Unavailable:
            if not parquet:
                raise
        else:
            return read_arff(content, where, workspace)
    read = partial(read_parquet, where=where)
    return fetch(f"openml/{number}.pq", [web_address(parquet)], read, fresh=fresh)


def _field(*path: str) -> Callable[[bytes], Any]:
    def read(content: bytes) -> Any:
        value: Any = json_object(content)
        for step in path:
            if not isinstance(value, dict) or step not in value:
                raise InputError(f"the reply has no '{step}'")
            value = value[step]
        return value

    return read
