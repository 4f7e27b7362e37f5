"""What UCI and OpenML have in common: a description that points to the rows, and gives roles."""

from collections.abc import Callable

from weka_bridge.advice import quoted
from weka_bridge.data.table import Table
from weka_metrics.errors import Unavailable
from weka_metrics.run import Record


def described(
    describe: Callable[[bool], Record], rows: Callable[[Record], Table]
) -> tuple[Record, Table]:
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


def set_roles(table: Table, targets: list[str], left_out: list[str], site: str) -> None:
    """Make the first target the class. No other target is an input, whichever is chosen."""
    targets, left_out = ([n for n in each if n in table.names] for each in (targets, left_out))
    table.defaults |= {"target": next(iter(targets), None), "ignore": left_out}
    table.names_no_class, table.layout_options = not targets, ()
    if len(targets) > 1:
        table.defaults["ignore"] += targets
        table.notes.append(
            f"{site} lists several targets ({quoted(targets)}). The first is the class unless "
            "--class names another, and none is an input."
        )
