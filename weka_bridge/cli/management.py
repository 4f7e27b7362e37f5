"""The commands that list and manage. Each takes the output format and returns the status."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from weka_bridge.cli.console import say, show
from weka_bridge.options import Execution, Preparation
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError, Unavailable
from weka_plugins.formats.data_formats import by_column
from weka_plugins.formats.elements import Table
from weka_plugins.formats.rendering import single_table
lazy from weka_bridge.cli.doctor import checks
lazy from weka_bridge.data.sources import locating
lazy from weka_bridge.data.sources.uci import catalogue
lazy from weka_bridge.jvm import packages as manager
lazy from weka_bridge.jvm.session import Session
lazy from weka_bridge.learners.schemes import Scheme
lazy from weka_bridge.storage import cache as store
lazy from weka_bridge.storage.files import write


def print_table(format: str, name: str, rows: Sequence[object], caption: str = "") -> None:
    """Typed rows, whose numbers stand next to each other."""
    first = by_column(rows[0]) if rows else {name: ""}
    numbers = [place for place, value in enumerate(first.values()) if not isinstance(value, str)]
    numeric = slice(numbers[0], numbers[-1] + 1) if numbers else slice(0)
    lines = [[*map(_shown, by_column(row).values())] for row in rows]
    table = Table([title.capitalize() for title in first], lines, caption, numeric)
    show(single_table(format, name, rows, [table]))


def _shown(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class _Fetched:
    name: str
    rows: int


@dataclass(frozen=True)
class _Listed(_Fetched):
    columns: int
    credit: str


@dataclass(frozen=True)
class _Package:
    package: str
    version: str
    state: str


def datasets(format: str, fetch: list[str] | None = None, refresh: bool = False) -> int:
    named = {
        f"uci:{name}": (entry["shape"], entry["credit"]) for name, entry in catalogue().items()
    }
    if fetch is None:
        if refresh:
            raise InputError("--refresh needs --fetch.")
        listed = [
            _Listed(name, rows, columns, credit)
            for name, ((rows, columns), credit) in (locating.BUILT_IN | named).items()
        ]
        caption = (
            "All are from the UCI Machine Learning Repository, under CC BY 4.0: credit them when "
            "you publish. Also uci:ID, openml:ID and openml:cc18."
        )
        print_table(format, "datasets", listed, caption)
        return 0
    session, fetched, status = Session(), [], 0
    wanted = [f"uci:{name}" if name in catalogue() else name for name in fetch] or list(named)
    for source, _ in locating.expand(wanted, session, fresh=refresh):
        try:
            rows = len(locating.read(source, Preparation(), session, fresh=refresh))
        except Unavailable as error:
            say(f"Failed: {source}: {error}")
            status = 1
        else:
            say(f"{source}: {rows} rows, ready offline")
            fetched.append(_Fetched(str(source), rows))
    if format != "text":
        print_table(format, "datasets", fetched)
    return status


def classifiers(_: str, name: str | None = None, **options: Any) -> int:
    session = Session(pick(Execution, options))
    if name:
        show(session.ask("Weka", "option_help", Scheme.checked(name, session).spec.scheme) + "\n")
    else:
        for each in session.ask("Weka", "classifiers"):
            show(each.removeprefix("weka.classifiers.") + "\n")
    return 0


def packages(format: str, action: str, names: list[str]) -> int:
    if action in ("install", "remove") and not names:
        raise InputError(f"Name the package to {action}.")
    if len(names) > {"list": 0, "into-weka": 1, "zip": 1}.get(action, len(names)):
        raise InputError(f"packages {action} has no use for {names[-1]}.")
    if action == "install":
        for name in [*map(manager.install, names)]:
            manager.refuse_unloadable(name)
            say(f"Installed {name}.")
    elif action == "remove":
        for name in names:
            manager.remove(name)
    elif action == "into-weka":
        folder = manager.install_into_weka(Path(names[0]) if names else None)
        say(f"Installed {folder}. Restart Weka.")
    elif action == "zip":
        write(target := names[0] if names else manager.OWN_ZIP.name, manager.OWN_ZIP.read_bytes())
        say(f"Wrote {target}. In Weka's package manager, choose File/URL.")
    else:
        versions, working = manager.installed(), manager.working()
        rows = [
            _Package(name, version, "works" if name in working else "Weka cannot load it")
            for name, version in versions.items()
        ]
        print_table(format, "packages", rows, "" if rows else "None is installed.")
    return 0


def cache(format: str, action: str, **options: bool) -> int:
    if action != "clear" and options.get("all"):
        raise InputError("--all goes with `cache clear`.")
    if action == "clear":
        for part in store.PARTS:
            if part != "downloads" or options.get("all"):
                store.clear(part)
    print_table(format, "cache", store.usage(), f"In {store.folder()}")
    return 0


def doctor(format: str) -> int:
    found = checks()
    print_table(format, "checks", found)
    return 0 if all(each.ok == "yes" for each in found) else 1
