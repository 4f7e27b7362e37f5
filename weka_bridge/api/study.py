"""Study files: a whole sweep in one TOML file."""

import itertools
import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any

lazy import pandas as pd

from weka_bridge.api.arguments import Names
from weka_bridge.api.classifiers import Named, learners_for
from weka_bridge.api.loading import marked
from weka_bridge.api.planning import check_analysis, plan_for, result_of
from weka_bridge.compat import setup_files, setups
from weka_bridge.data.reading.text import decode, read_bytes
from weka_bridge.data.sources import locating
from weka_bridge.engine.plan import Plan, PlanRow, log
from weka_bridge.jvm import packages
from weka_bridge.jvm.session import Session
from weka_bridge.keywords import keywords_of
from weka_bridge.learners.grids import at_point
from weka_bridge.options import (
    DEFAULT_CLASSIFIERS,
    DEFAULT_REGRESSORS,
    Execution,
    Filtering,
    Pathish,
    Preparation,
    Protocol,
)
from weka_bridge.resampling.inputs import Input
from weka_bridge.resampling.protocols import on_top_of, way_of
from weka_bridge.results.result import Result
from weka_bridge.storage import outputs
from weka_bridge.storage.cache import Json
from weka_metrics.declaring import check_names, names_of, pick, several
from weka_metrics.errors import InputError, choose
from weka_metrics.options import AnalysisOptions
from weka_metrics.spelling import current_spelling, spelling_options

_SECTIONS = {"protocol": Protocol, "execution": Execution, "analysis": AnalysisOptions}
_DATASET_KEYS = ("source", "name", "group", "about", "protocol", "positive")


@dataclass(frozen=True)
class Study:
    """Checked, with its data read."""

    plan: Plan
    options: AnalysisOptions
    session: Session

    def rows(self) -> list[PlanRow]:
        return self.plan.rows(self.session.cache)


@dataclass
class _Arguments(Protocol, Filtering, Execution, AnalysisOptions):
    study: Pathish | Mapping[str, Any]
    _: KW_ONLY
    only: Names = ()


@keywords_of(_Arguments)
def run(study: Pathish | Mapping[str, Any], *, only: Names = (), **options: Any) -> Result:
    """Run a study. An option that is given here overrides the study's own.

    Example:
        >>> study = {"datasets": ["iris", "credit-g"], "classifiers": ["J48", "OneR"]}
        >>> wb.run(study, only="iris").scores()["accuracy"].round(2).tolist()
        [0.96, 0.92]

    Args:
        study: A TOML file, a dict of the same shape, or a setup that Weka's Experimenter saved
            as .xml or .exp. A setup can run any code, so name only one whose source you trust.
        only: The names or the groups of the data sets to run, if not all.
    """
    with _as_study_has_them(study, options):
        with outputs.recording_inputs() as files:
            opened = _open(study, only, options, install=True)
        result = result_of(opened.plan, opened.options, opened.session, files)
    return marked(result, "experimenter") if is_setup(study) else result


@keywords_of(_Arguments)
def plan(study: Pathish | Mapping[str, Any], *, only: Names = (), **options: Any) -> pd.DataFrame:
    """Count the tasks that `run` would do, and how many of them are cached.

    It takes the same arguments and reads the data, but trains nothing and installs no package.

    Example:
        >>> wb.plan({"datasets": "iris", "classifiers": "J48"}, repeats=3)["tasks"].tolist()
        [30]
    """
    return pd.DataFrame(open_study(study, only, options).rows())


def read_study(path: Path) -> Json:
    try:
        return tomllib.loads(
            decode(read_bytes(path), str(path)).replace("\r\n", "\n").replace("\r", "\n")
        )
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def is_setup(study: Pathish | Mapping[str, Any]) -> bool:
    return not isinstance(study, Mapping) and Path(study).suffix.lower() in setup_files.SUFFIXES


def setup_as_toml(path: Pathish, given: Mapping[str, Any]) -> str:
    """A study file that does what a setup does, if it is saved beside that."""
    translated = _translated(Path(path).expanduser(), given)
    return setups.as_toml(translated, _from_here(given, {}))


def _translated(path: Path, given: Mapping[str, Any]) -> setups.Translated:
    return setups.as_study(path, Session(pick(Execution, _from_here(given, {})), path.parent))


def open_study(study: Pathish | Mapping[str, Any], only: Any, given: Mapping[str, Any]) -> Study:
    """Check a study and read its data, but install nothing."""
    with _as_study_has_them(study, given):
        opened = _open(study, only, given, install=False)
        check_analysis(opened.plan, opened.options)
        return opened


def _open(
    study: Pathish | Mapping[str, Any], only: Any, given: Mapping[str, Any], *, install: bool
) -> Study:
    """Check a study, install the packages that it lacks, and read its data."""
    remarks: list[str] = []
    if isinstance(study, Mapping):
        content, folder = study, Path()
    elif is_setup(study):
        translated = _translated(Path(study).expanduser(), given)
        content, remarks, folder = (
            translated.study,
            translated.notes,
            Path(study).expanduser().parent,
        )
    else:
        content, folder = read_study(Path(study).expanduser()), Path(study).expanduser().parent
    _table(content, ["datasets", "classifiers", "filters", "packages", *_SECTIONS], "the study")
    own: Json = {"filters": content.get("filters")}
    for section, kind in _SECTIONS.items():
        own |= _table(content.get(section, {}), names_of(kind), f"[{section}]")
    overrides = _from_here(given, own)
    if "scheduler" in overrides:
        own.pop("jobs", None)
    options = on_top_of(own, overrides)
    entries = [_entry(each, "source") for each in _entries(content, "datasets", [])]
    for entry in entries:
        _table(entry, [*_DATASET_KEYS, *names_of(Preparation)], "[[datasets]]", needs="source")
    regression = any(entry.get("regression") for entry in entries)
    usual = DEFAULT_REGRESSORS if regression else DEFAULT_CLASSIFIERS
    classifiers = _classifiers(_entries(content, "classifiers", usual))
    analysis_options, wanted = (
        pick(AnalysisOptions, options),
        map(str, several(content.get("packages", []))),
    )
    lacking = packages.require(wanted, folder, install=install)
    for package in lacking:
        log.warning("A run would install the package %s. Its classifiers are not checked.", package)
    session = Session(pick(Execution, options), folder)
    inputs = [*_inputs(entry, options, overrides, session) for entry in entries]
    for each in inputs:  # Those that --only passes over are the study's too.
        for source in filter(
            locating.is_path, (each.source, each.protocol.test, each.protocol.cost)
        ):
            outputs.reading(session.path(str(source)))
    chosen = _only(inputs, [*map(str, several(only))])
    for each in chosen:
        try:
            way_of(each.protocol)
        except InputError as error:
            raise InputError(f"The protocol of {each.name or each.source}: {error}") from None
    learners, notes = learners_for(classifiers, options, session, lacks_packages=bool(lacking))
    return Study(plan_for(chosen, learners, [*remarks, *notes], session), analysis_options, session)


def _as_study_has_them(
    study: Pathish | Mapping[str, Any], given: Mapping[str, Any]
) -> AbstractContextManager[None]:
    """Messages spell an option as a key, unless the user overrode it."""
    if is_setup(study):
        return nullcontext()
    typed, outside = {name for name in given if given[name] is not None}, current_spelling()
    return spelling_options(lambda each: outside(each) if typed >= {*each} else _as_keys(each))


def _as_keys(options: Mapping[str, object]) -> str:
    """Options as a study file has them."""
    keys = {"spec" if name == "classifiers" else name: value for name, value in options.items()}
    return ", ".join(
        f"'{name}'" if value is None else f"{name} = {json.dumps(value, ensure_ascii=False)}"
        for name, value in keys.items()
    )


def _from_here(given: Mapping[str, Any], own: Json) -> Json:
    """The overrides. Paths among them were typed from here, not from the study's folder."""
    overrides = {name: value for name, value in given.items() if value is not None}
    if "jars" in overrides:
        typed = (Path(jar).expanduser().absolute() for jar in several(overrides["jars"]))
        overrides["jars"] = [*several(own.get("jars", [])), *typed]
    for name in ("test", "cost", "weka_jar"):
        if locating.is_path(path := overrides.get(name)) and Path(str(path)).exists():
            overrides[name] = Path(str(path)).absolute()
    return overrides


def _table(given: Any, known: Sequence[str], where: str, needs: str | None = None) -> Json:
    if not isinstance(given, Mapping):
        raise InputError(f"{where} must be a table of options, not {given!r}.")
    for section, kind in _SECTIONS.items():
        if astray := {*given} & {*names_of(kind)} - {*known}:
            own = where == "[[datasets]]" and kind is Protocol
            place = "protocol = { ... }" if own else f"[{section}]"
            raise InputError(f"'{min(astray)}' belongs in {place}, and not directly in {where}.")
    check_names(given, known, f" in {where}")
    if needs and needs not in given:
        raise InputError(f"An entry of {where} lacks its '{needs}'.")
    return dict(given)


def _entries(content: Mapping[str, Any], key: str, default: Sequence[str]) -> list[Any]:
    given = content.get(key, default)
    if isinstance(given, Mapping):
        raise InputError(f"'{key}' is a list. Start each entry with [[{key}]], in double brackets.")
    return list(given) if isinstance(given, list | tuple) else [given]


def _entry(given: Any, main_key: str) -> Mapping[str, Any]:
    return given if isinstance(given, Mapping) else {main_key: given}


def _inputs(
    entry: Mapping[str, Any], options: Json, overrides: Json, session: Session
) -> Iterator[Input]:
    """A data set's own options win over the study's, and the overrides over both."""
    own = _table(entry.get("protocol", {}), names_of(Protocol), "a data set's protocol")
    template = Input(
        None,
        pick(Preparation, entry),
        pick(Protocol, on_top_of(options, own) | overrides),
        str(entry["name"]) if "name" in entry else None,
        str(entry.get("group", "")),
        str(entry.get("about", "")),
        None if "positive" in overrides else pick(AnalysisOptions, entry).positive,
    )
    return (
        replace(template, source=each.given, suite_note=each.note)
        for each in locating.expand(entry["source"], session)
    )


def _only(inputs: list[Input], wanted: list[str]) -> list[Input]:
    def names(given: Input) -> set[str]:
        own = given.name or Path(str(given.source).removeprefix("uci:")).name.partition(".")[0]
        return {own, given.dataset_group} - {""}

    known = sorted({*names(given) for given in inputs})
    kept = {choose(name, known, "data set or group") for name in wanted}
    return [given for given in inputs if not kept or kept & names(given)]


def _classifiers(entries: list[Any]) -> list[Named]:
    found = []
    for given in entries:
        entry = _table(_entry(given, "spec"), ("spec", "name", "grid"), "[[classifiers]]", "spec")
        grid = entry.get("grid", {})
        if not isinstance(grid, Mapping) or not all(map(several, grid.values())):
            raise InputError('A grid gives each option its values, as in grid = { "-K" = [1, 3] }.')
        for values in itertools.product(*map(several, grid.values())):
            own, told = at_point(entry["spec"], dict(zip(grid, values, strict=True)))
            found.append(Named(f"{entry['name']} {told}".strip() if "name" in entry else None, own))
    return found
