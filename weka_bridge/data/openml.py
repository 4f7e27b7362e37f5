"""OpenML data sets by id, and the CC18 suite."""

from collections.abc import Callable
from typing import Any

from weka_bridge.data.download import fetch, json_object, web_address
from weka_bridge.data.readers import read_arff
from weka_bridge.data.table import Table
from weka_bridge.options import listed, several
from weka_bridge.session import Session
from weka_metrics.errors import InputError

API = "https://www.openml.org/api/v1/json"


def cc18() -> list[str]:
    """The sources that make up the OpenML-CC18 benchmark suite."""
    ids = fetch("openml/cc18.json", [f"{API}/study/99"], _field("study", "data", "data_id"))
    return [f"openml:{number}" for number in several(ids)]


def read_openml(number: str, session: Session) -> Table:
    """The set with this id, with the class and the left-out columns that OpenML gives it."""
    if not number.isdecimal():
        raise InputError(f"'openml:{number}' must be a data set's id, such as openml:61, or cc18.")
    about = fetch(f"openml/{number}.json", [f"{API}/data/{number}"], _field("data_set_description"))
    checksum = about.get("md5_checksum")
    content = fetch(
        f"openml/{number}.arff",
        [web_address(about.get("url"))],
        bytes,
        digest=checksum and f"md5:{checksum}",
    )
    table = read_arff(content, f"openml:{number}", session)
    target, *other_targets = listed(about.get("default_target_attribute") or [None])
    left_out = [
        *listed(about.get("row_id_attribute", [])),
        *listed(about.get("ignore_attribute", [])),
    ]
    names = (str(name).strip("\"' ") for name in (*left_out, *other_targets))
    table.name = about.get("name") or table.where
    table.defaults = {"target": target, "ignore": [n for n in names if n in table.names]}
    return table


def _field(*path: str) -> Callable[[bytes], Any]:
    def read(content: bytes) -> Any:
        value: Any = json_object(content)
        for step in path:
            if not isinstance(value, dict) or step not in value:
                raise InputError(f"the reply has no '{step}'")
            value = value[step]
        return value

    return read
