"""What the user's options, on top of the source's own, say of each column."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from weka_bridge.data.dataset import Kind
from weka_bridge.data.raw import RawData
from weka_bridge.options import Preparation
from weka_metrics.declaring import chosen, pick
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed

_TYPES: tuple[Kind, ...] = ("nominal", "numeric", "string", "date")


@dataclass(frozen=True)
class ColumnOptions:
    preparation: Preparation
    target: str
    group: str | None
    left_out: set[str]
    kept: set[str]
    forced: dict[str, Kind]

    @classmethod
    def of(cls, raw: RawData, asked: Preparation, group: str | int | None) -> Self:
        """Options that contradict each other are refused."""
        preparation, kept = _with_defaults(raw, asked), set(raw.select(asked.keep))
        grouping = None if group is None else raw.one(group)
        left_out = set(raw.select(preparation.ignore)) - kept | ({grouping} if grouping else set())
        remaining = [name for name in raw.names if name not in left_out]
        if not remaining:
            raise InputError(f"{raw.where}: {as_typed('ignore')} leaves no column.")
        target = remaining[-1] if preparation.target is None else raw.one(preparation.target)
        forced = {
            name: kind
            for options in (preparation, asked)
            for kind in _TYPES
            for name in raw.select(getattr(options, kind))
        }
        found = cls(preparation, target, grouping, left_out, kept, forced)
        found._refuse_contradictions(raw, asked)
        typed = {*_named_alone(raw, getattr(asked, kind)) for kind in _TYPES}
        return replace(found, kept=kept | typed)  # Whoever types a column means to learn from it.

    def _refuse_contradictions(self, raw: RawData, asked: Preparation) -> None:
        def refuse(name: str, one: str, other: str) -> None:
            raise InputError(f"{raw.where}: '{name}' cannot be both {one} and {other}.")

        for one, other in combinations(_TYPES, 2):
            both = {*raw.select(getattr(asked, one))} & {*raw.select(getattr(asked, other))}
            if both:
                refuse(min(both), f"in {as_typed(one)}", f"in {as_typed(other)}")
        if both := _named_alone(raw, asked.ignore) & self.kept:
            refuse(min(both), f"in {as_typed('ignore')}", f"in {as_typed('keep')}")
        if self.group in self.kept:
            refuse(str(self.group), f"in {as_typed('group')}", f"in {as_typed('keep')}")
        if self.group == self.target:
            refuse(self.target, f"in {as_typed('group')}", "the class")
        given = chosen(asked)
        if asked.regression and (clash := {"bins", "merge", "labels"} & given.keys()):
            raise InputError(
                f"{as_typed(min(clash))} cannot be combined with {as_typed('regression')}."
            )
        by_number = [name for name in ("regression", "bins") if getattr(self.preparation, name)]
        role = f"the class in {as_typed(by_number[0])}" if by_number else "the class"
        unfit = ("ignore", "string", "date", "nominal" if by_number else "numeric")
        for option in unfit:
            if self.target in _named_alone(raw, getattr(asked, option)):
                refuse(self.target, role, f"in {as_typed(option)}")


def _named_alone(raw: RawData, wanted: tuple[str | int, ...]) -> set[str]:
    """A range may pass over an exception, but a column that is named by itself is meant."""
    return {names[0] for each in wanted for names in raw.parts(each) if len(names) == 1}


def _with_defaults(raw: RawData, asked: Preparation) -> Preparation:
    """Lists of columns add to the source's own; any other choice replaces the source's."""
    options = chosen(pick(Preparation, raw.defaults))
    if asked.regression:
        options = {name: value for name, value in options.items() if name not in ("bins", "merge")}
    for name, value in chosen(asked).items():
        options[name] = options.get(name, ()) + value if isinstance(value, tuple) else value
    return Preparation(**options)
