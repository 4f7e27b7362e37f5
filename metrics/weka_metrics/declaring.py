"""How an option is declared, once, for its keyword, its flag and its key in a study."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, FrozenInstanceError, dataclass, field, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from weka_metrics.errors import InputError, suggestion
from weka_metrics.spelling import as_typed


@dataclass(frozen=True)
class Declaration:
    read: Callable[[Any], Any]
    """Checks and converts a value. Its ValueError says what the value must be."""
    help: str
    metavar: str | None = None
    """What stands for the value in --help. A switch has none."""
    flags: tuple[str, ...] | None = None
    """By default the name with dashes. Messages use the first long one."""
    repeatable: bool = False
    negatable: bool = False
    """The switch has a --no- form too."""
    value_optional: bool = False
    """The flag by itself means True."""


class Converted[Given, T]:
    """The type of an option that is given as one type and kept as another.

    Type checkers read the two from these methods. The conversion is the declaration's `read`.
    """

    if TYPE_CHECKING:

        def __set__(self, options: object, value: Given) -> None: ...
        def __get__(self, options: object, kind: type | None = None) -> T: ...


class Options:
    """A group of options. It cannot be a frozen dataclass, in which mypy misreads `Converted`."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self):
            raise FrozenInstanceError(f"The option '{name}' cannot be changed once it is set.")
        super().__setattr__(name, value)


def option(default: object, read: Callable[[Any], Any], help: str, *flag: Any, **more: Any) -> Any:
    """A field of a group of options. All but the default goes to its `Declaration`."""
    declaration = Declaration(read, help, *flag, **more)
    return field(default=default, metadata={Declaration: declaration})


def declared(*groups: Any) -> list[tuple[Field[Any], Declaration]]:
    """The options of these groups."""
    found = (*fields(group) for group in groups)
    return [(each, each.metadata[Declaration]) for each in found if Declaration in each.metadata]


def names_of(*groups: Any) -> list[str]:
    return [each.name for each, _ in declared(*groups)]


def check_names(given: Iterable[str], known: Iterable[str], where: str = "") -> None:
    """Refuse the first name that is not known, with a suggestion."""
    names = list(known)
    for name in given:
        if name not in names:
            raise InputError(f"Unknown option '{name}'{where}. {suggestion(name, names)}")


def pick[T](group: type[T], given: Mapping[str, Any]) -> T:
    """One group of options from those given, checked. None stands for the default."""
    values = {}
    for each, declaration in declared(group):
        if (value := given.get(each.name)) is not None:
            try:
                values[each.name] = declaration.read(value)
            except ValueError as error:
                raise InputError(
                    f"{as_typed(each.name)} must be {error}, not {value!r:.80}."
                ) from None
    return group(**values)


def chosen(options: object) -> dict[str, Any]:
    """The options of a group that differ from their defaults."""
    found = {}
    for each, _ in declared(options):
        value = getattr(options, each.name)
        # A DataFrame or a splitter cannot be compared with its default, None.
        if value is not None and (each.default is None or value != each.default):
            found[each.name] = value
    return found


def whole(least: int, most: int = 2**62) -> Callable[[Any], int]:
    """A reader of whole numbers in this range."""

    def read(value: Any) -> int:
        typed = isinstance(value, str) and re.fullmatch(r"\s*-?\d+\s*", value)
        if not (typed or (isinstance(value, Integral) and not isinstance(value, bool))):
            raise ValueError("a whole number")
        if not least <= int(value) <= most:
            raise ValueError(f"at least {least}" if int(value) < least else f"at most {most}")
        return int(value)

    return read


def above_zero(value: Any) -> float:
    """A number above 0."""
    try:
        if not isinstance(value, bool) and 0 < float(value) < float("inf"):
            return float(value)
    except TypeError, ValueError:
        pass
    raise ValueError("a number above 0")


def switch(value: Any) -> bool:
    """True or false, and nothing that merely converts to them."""
    if value not in (True, False):
        raise ValueError("true or false")
    return bool(value)


def text(value: Any) -> str:
    """A word, or a number that stands for a name."""
    if not isinstance(value, str | Real) or isinstance(value, bool):
        raise ValueError("text")
    return str(value)


def several(value: Any) -> list[Any]:
    """One value or many, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def listed(value: Any) -> list[Any]:
    """Like `several`, where text may also hold many values between commas."""
    return [part for v in several(value) for part in (v.split(",") if isinstance(v, str) else [v])]
