"""What users name as data: files, folders, catalogue names and Python objects."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from weka_bridge.data.raw import RawData
from weka_bridge.data.reading.formats import SUFFIXES
from weka_bridge.data.reading.readers import read_file
from weka_bridge.data.reading.text import uncompressed_name
from weka_bridge.data.reading.weka_formats import read_arff
from weka_bridge.data.workspace import Workspace
from weka_bridge.options import Preparation
from weka_metrics.errors import InputError, suggestion
from weka_metrics.spelling import as_typed
lazy from weka_bridge.data.reading.objects import read_object
lazy from weka_bridge.data.sources import openml, uci

BUILT_IN = {
    "iris": ((150, 5), "R. A. Fisher; UCI, as Weka ships it"),
    "credit-g": ((1000, 21), "Hans Hofmann, Universität Hamburg; UCI, as Weka ships it"),
}


class Source(NamedTuple):
    """One data set, as a path, a name or a Python object."""

    given: Any
    note: str = ""
    """On the suite that it is part of."""


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def expand(given: Any, workspace: Workspace, *, fresh: bool = False) -> list[Source]:
    """One source per data set: lists, folders and suites are opened up."""
    if isinstance(given, list) or (isinstance(given, tuple) and all(map(is_path, given))):
        return [*expand(each, workspace, fresh=fresh) for each in given]
    if not is_path(given):
        return [Source(given)]
    if str(given).lower() == "openml:cc18":
        note = (
            "openml:cc18 gives the suite's data sets, but the folds are Weka's and not the "
            "suite's own. Scores therefore differ from those on OpenML."
        )
        return [Source(name, note) for name in openml.cc18(fresh=fresh)]
    if given in BUILT_IN or not os.path.isdir(folder := workspace.path(given)):  # noqa: PTH112
        return [Source(given)]
    files = [
        Path(given, file.name)
        for file in sorted(folder.iterdir())
        if uncompressed_name(file).suffix.lower() in SUFFIXES and file.name[0] not in ".~"
    ]
    if not files:
        raise InputError(f"The folder {folder} holds no data file ({', '.join(SUFFIXES)}).")
    return [*map(Source, files)]


def read(
    source: Any, preparation: Preparation, workspace: Workspace, *, fresh: bool = False
) -> RawData:
    """The table of one source. `fresh` asks a catalogue again for what is already downloaded."""
    if not is_path(source):
        return read_object(source, workspace)
    if site := re.fullmatch(r"(uci|openml):(.*)", str(source), re.IGNORECASE):
        if site[1].lower() == "uci":
            return uci.read_uci(site[2], fresh=fresh)
        return openml.read_openml(site[2], workspace, fresh=fresh)
    path = workspace.path(source)
    if source in BUILT_IN and not path.is_file():
        raw = read_arff(workspace.built_in(source), source, workspace)
        return replace(raw, name=source, layout_options=())
    if not os.path.exists(path):  # noqa: PTH110
        raise InputError(f"There is no file or data set '{source}'. {_near(path)}")
    return read_file(path, preparation, workspace)


def _near(path: Path) -> str:
    neighbours = [file.name for file in path.parent.glob("*.*")]
    known = [*neighbours, *BUILT_IN, *(f"uci:{name}" for name in uci.catalogue())]
    if path.name in uci.catalogue():
        return f"Did you mean uci:{path.name}?"
    hint = "`weka-bridge datasets` lists the catalogue."
    if path.name[:1].isupper() and not path.suffix:
        hint += f" If it is a classifier, write {as_typed(classifiers=path.name)}"
    return suggestion(path.name, known, otherwise=hint)
