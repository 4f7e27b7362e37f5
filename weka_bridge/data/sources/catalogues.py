"""What UCI and OpenML have in common: a description that points to the rows, and gives roles."""

from collections.abc import Callable
from dataclasses import replace

from weka_bridge.data.raw import RawData
from weka_bridge.storage.cache import Json
from weka_metrics.errors import Unavailable
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import quoted


def described(
    describe: Callable[[bool], Json], rows: Callable[[Json], RawData]
) -> tuple[Json, RawData]:
    """The description and the rows. If these cannot be had, a kept description may be stale."""
    about = describe(False)
    try:
        return about, rows(about)
    except Unavailable as error:
        try:
            newer = describe(True)
        except Unavailable:
            raise error from None
        if newer == about:
            raise
    return newer, rows(newer)


def with_roles(raw: RawData, targets: list[str], left_out: list[str], site: str) -> RawData:
    """The first target is the class. No other target is an input, whichever is chosen."""
    targets, left_out = ([n for n in each if n in raw.names] for each in (targets, left_out))
    notes = list(raw.notes)
    if len(targets) > 1:
        left_out += targets
        notes.append(
            f"{site} lists several targets ({quoted(targets)}). The first is the class unless "
            f"{as_typed('target')} names another, and none is an input."
        )
    defaults = {**raw.defaults, "target": next(iter(targets), None), "ignore": left_out}
    return replace(
        raw, defaults=defaults, notes=notes, names_no_class=not targets, layout_options=()
    )
