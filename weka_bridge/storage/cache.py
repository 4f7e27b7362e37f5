"""Finished work on disk, one checksummed file per entry.

Entries appear by atomic rename and never change, so runs share the folder without locks.
"""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs

from weka_bridge import __version__
from weka_bridge.storage.files import staged
from weka_metrics.arrays import Floats
from weka_metrics.errors import WekaBridgeError

Json = dict[str, Any]
"""An object as a JSON or TOML file holds it."""

_HEX = "[0-9a-f]"
# What each part holds, and its files. The cache may be a folder that has the user's own files too.
PARTS = {
    "results": ("predictions, parsed ARFF files and checked specs", [f"{_HEX * 2}/*{_HEX * 64}"]),
    "downloads": ("UCI and OpenML files", ["uci/*/*", "openml/*"]),
    "java": ("the archive that speeds up Java's start", [f"*{_HEX * 16}.*"]),
}
_CHECKSUM_BYTES = 32


def folder() -> Path:
    """`WEKA_BRIDGE_CACHE`, or the platform's place for caches."""
    chosen = os.environ.get("WEKA_BRIDGE_CACHE") or platformdirs.user_cache_dir("weka-bridge")
    return Path(chosen).expanduser().absolute()


def key(*determinants: object) -> str:
    """The name of the entry that these plain values determine."""
    return hashlib.sha256(json.dumps([__version__, *determinants]).encode()).hexdigest()


class Cached(NamedTuple):
    """Plain facts and one array of numbers."""

    facts: Json
    numbers: Floats = np.zeros(0)


class Cache:
    """A run's access to the entries. A cache that cannot be written costs time, not the run."""

    def __init__(self, *, enabled: bool = True) -> None:
        self._root = folder() / "results" if enabled else None
        self.trouble: str | None = None

    def get(self, name: str) -> Cached | None:
        """The entry, unless it is absent or damaged."""
        if self._root is None:
            return None
        try:
            # Most probes miss, and making a Path would take longer than the miss.
            with open(f"{self._root}/{name[:2]}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                stored = file.read()
        except OSError:
            return None
        checksum = hashlib.sha256(name.encode())
        checksum.update(memoryview(stored)[_CHECKSUM_BYTES:])
        if checksum.digest() != stored[:_CHECKSUM_BYTES]:
            return None
        end = stored.index(b"\n", _CHECKSUM_BYTES)
        facts, shape = json.loads(stored[_CHECKSUM_BYTES:end])
        return Cached(facts, np.frombuffer(stored, "<f8", offset=end + 1).reshape(shape).copy())

    def put(self, name: str, cached: Cached) -> None:
        if self._root is None:
            return
        head = json.dumps([cached.facts, cached.numbers.shape]).encode() + b"\n"
        numbers = np.ascontiguousarray(cached.numbers, "<f8").data
        checksum = hashlib.sha256(name.encode() + head)
        checksum.update(numbers)
        try:
            with staged(self._root / name[:2] / name) as scratch, scratch.open("wb") as file:
                file.writelines([checksum.digest(), head, numbers])
        except WekaBridgeError as error:
            self.trouble = (
                f"Some work was not cached in {self._root} and will be done again next time: "
                f"{getattr(error.__cause__, 'strerror', error)}."
            )


def _files(part: str) -> list[Path]:
    found = (*(folder() / part).glob(pattern) for pattern in PARTS[part][1])
    return [path for path in found if path.is_file()]


@dataclass(frozen=True)
class Usage:
    part: str
    files: int
    megabytes: float
    holds: str


def usage() -> list[Usage]:
    sizes = {part: [file.stat().st_size for file in _files(part)] for part in PARTS}
    return [Usage(part, len(each), sum(each) / 1e6, PARTS[part][0]) for part, each in sizes.items()]


def clear(part: str) -> None:
    """Delete the files of one of `PARTS`."""
    for file in _files(part):
        file.chmod(0o600)  # Java makes its archive read-only, which stops Windows from deleting it.
        file.unlink(missing_ok=True)


def as_tuples(value: Any) -> Any:
    """A fact as it was before JSON made lists of its tuples."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value
