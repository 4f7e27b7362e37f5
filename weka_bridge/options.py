"""Every option, declared once: Python keywords, command-line flags and study keys all come here."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any, TypeVar

from weka_metrics.errors import InputError, suggestion

T = TypeVar("T")
DEFAULT_CLASSIFIERS = ("J48", "NaiveBayes", "IBk", "JRip", "KStar")
SCORE_READING = (
    "target",
    "ignore",
    "keep",
    "skip_lines",
    "separator",
    "decimal",
    "encoding",
    "sheet",
    "missing",
    "nominal",
)
TWO_THIRDS = 200 / 3


def _whole(least: int, most: int = 2**62) -> Callable[[Any], int]:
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
    except (TypeError, ValueError):
        pass
    raise ValueError("a number above 0")


def switch(value: Any) -> bool:
    """True or false, and nothing that merely converts to them."""
    if value not in (True, False):
        raise ValueError("true or false")
    return bool(value)


def text(value: Any) -> str:
    """A word, a path, or a number that stands for a name."""
    if not isinstance(value, str | PathLike | Real) or isinstance(value, bool):
        raise ValueError("text")
    return str(fspath(value) if isinstance(value, PathLike) else value)


def several(value: Any) -> list[Any]:
    """One value or many, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(text, several(value)))


def _column(value: Any) -> str | int:
    return int(value) if isinstance(value, Integral) else text(value)


def _columns(value: Any) -> tuple[str | int, ...]:
    return tuple(map(_column, several(value)))


def listed(value: Any) -> list[Any]:
    """Like `several`, where text may also hold many values between commas."""
    return [part for v in several(value) for part in (v.split(",") if isinstance(v, str) else [v])]


def _percentages(value: Any) -> tuple[float, ...]:
    if isinstance(value, bool):
        return (TWO_THIRDS,) * value
    shares = tuple(dict.fromkeys(map(above_zero, listed(value))))
    if not all(1 <= share < 100 for share in shares):
        raise ValueError("a percentage from 1 to below 100, such as 66")
    return shares


def _lines(value: Any) -> tuple[int, ...]:
    spans = [[*map(_whole(1, 10**6), str(span).split("-"))] for span in listed(value)]
    if any(len(span) > 2 or span[0] > span[-1] for span in spans):
        raise ValueError("lines and rising ranges, such as 1-3,5")
    return tuple(line for span in spans for line in range(span[0], span[-1] + 1))


def _decimal(value: Any) -> str:
    if value not in (".", ","):
        raise ValueError("'.' or ','")
    return str(value)


def _separator(value: Any) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(text(value), value)
    if len(text(character)) != 1 or character in '"\r\n':
        raise ValueError("one character, 'tab' or 'space'")
    return str(character)


def _merges(value: Any) -> dict[str, tuple[str, ...]]:
    if isinstance(value, Mapping):
        rules = [(text(new), _texts(old)) for new, old in value.items()]
    else:
        parts = [text(rule).partition("=") for rule in several(value)]
        if not all(new and old for new, _, old in parts):
            raise ValueError("NEW=OLD,OLD")
        rules = [(new, tuple(old.split(","))) for new, _, old in parts]
    merges: dict[str, tuple[str, ...]] = {}
    for new, olds in rules:
        if any(old in taken for name, taken in merges.items() if name != new for old in olds):
            raise ValueError("rules that merge each label into one class")
        merges[new] = merges.get(new, ()) + olds
    return merges


def _heap(value: Any) -> int:
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])b?", str(value).strip().lower())
    megabytes = size and int(float(size[1]) * (1024 if size[2] == "g" else 1))
    if not megabytes or not 64 <= megabytes <= 2**22:
        raise ValueError("a size from 64m to 4096g, such as 512m or 4g")
    return megabytes


def _as_given(value: T) -> T:
    return value


def option(default: Any, read: Callable[[Any], Any], help: str = "", **cli: Any) -> Any:
    """A field with its check, its help, and how the command line takes it (no help: not at all)."""
    return field(default=default, metadata={"read": read, "help": help, **cli})


def _column_list(help: str) -> Any:
    return option((), _columns, help, metavar="COLUMNS", action="append")


@dataclass(frozen=True)
class Preparation:
    """Reading the data."""

    target: str | int | None = option(
        None,
        _column,
        "the class column: a name, a 1-based index, first or last (the default)",
        flags=("-c", "--class", "--target"),
        metavar="COLUMN",
    )
    ignore: tuple[str | int, ...] = _column_list("leave out columns: names, indices or ranges")
    keep: tuple[str | int, ...] = _column_list("keep columns that look like identifiers")
    nominal: tuple[str | int, ...] = _column_list("read columns as labels, exactly as typed")
    numeric: tuple[str | int, ...] = _column_list("read columns as numbers; other text is missing")
    string: tuple[str | int, ...] = _column_list("read columns as Weka string attributes")
    date: tuple[str | int, ...] = _column_list("read columns as dates")
    bins: int | None = option(None, _whole(2), "cut a numeric class into N quantiles", metavar="N")
    merge: Mapping[str, tuple[str, ...]] | None = option(
        None,
        _merges,
        "merge class labels; * stands for all the rest",
        metavar="NEW=OLD,OLD",
        action="append",
    )
    labels: tuple[str, ...] = option(
        (),
        _texts,
        "the order of the classes, which decides ties and what a cost matrix means",
        metavar="A,B",
        action="append",
    )
    first_rows: int | None = option(None, _whole(1), "use only the first N rows", metavar="N")
    distinct: bool | None = option(None, switch, "drop rows that repeat an earlier one")
    fold_case: bool | None = option(None, switch, "read all labels in lower case")
    missing: tuple[str, ...] = option(
        (), _texts, "text that marks a missing value", metavar="TEXT", action="append"
    )
    header: bool | None = option(None, switch, "whether the first row names the columns")
    skip_lines: tuple[int, ...] = option(
        (), _lines, "lines to pass over: 1-3,5", metavar="LINES", action="append"
    )
    separator: str | None = option(None, _separator, "what divides the cells", metavar="CHAR")
    decimal: str | None = option(None, _decimal, "the decimal mark: . or ,", metavar="MARK")
    encoding: str | None = option(None, text, "the text encoding, such as cp1252", metavar="NAME")
    date_format: str | None = option(None, text, "such as %%d/%%m/%%Y", metavar="FORMAT")
    sheet: str | None = option(None, text, "the sheet of a workbook", metavar="NAME")


@dataclass(frozen=True)
class Protocol:
    """Splitting into training and test rows (default: stratified 10-fold cross-validation)."""

    folds: int | None = option(
        None, _whole(2), "number of folds", flags=("-x", "--folds"), metavar="K"
    )
    seed: int = option(1, _whole(-(2**62)), "default 1", flags=("-s", "--seed"), metavar="SEED")
    repeats: int = option(1, _whole(1, 100_000), "repeat r uses seed + r − 1", metavar="N")
    test: Any = option(
        None, _as_given, "test on this data set", flags=("-T", "--test"), metavar="DATA"
    )
    holdout: tuple[float, ...] = option(
        (),
        _percentages,
        "stratified split, training on two thirds or these percentages; "
        "with --repeats, random subsampling",
        metavar="P,P",
        nargs="?",
        const=True,
    )
    split_percentage: tuple[float, ...] = option(
        (),
        _percentages,
        "the same, not stratified: the Explorer's percentage split",
        metavar="P,P",
        nargs="?",
        const=True,
    )
    preserve_order: bool = option(False, switch, "do not shuffle before a percentage split")
    leave_one_out: bool = option(False, switch, "one fold per row")
    five_by_two: bool = option(False, switch, "five repeats of two folds")
    training_set: bool = option(False, switch, "only test on the training rows")
    group: str | int | None = option(
        None, _column, "keep rows with the same value here in one fold", metavar="COLUMN"
    )
    cv: Any = option(None, _as_given)
    resubstitution: bool = option(
        False, switch, "also train on all rows: that model, and its optimistic accuracy"
    )
    cost: str | None = option(None, text, "a Weka cost matrix file", metavar="FILE")


@dataclass(frozen=True)
class Execution:
    """Running Weka."""

    jobs: int | None = option(
        None,
        _whole(1, 1024),
        "tasks at a time (default: all cores)",
        flags=("-j", "--jobs"),
        metavar="N",
    )
    timeout: float | None = option(None, above_zero, "limit for each task", metavar="SECONDS")
    heap: int | None = option(None, _heap, "Java's memory limit, such as 4g", metavar="SIZE")
    cache: bool = option(True, switch, "reuse and keep finished work")
    jars: tuple[str, ...] = option(
        (), _texts, "a jar with more classifiers", flags=("--jar",), metavar="JAR", action="append"
    )
    scheduler: Any = option(None, _as_given, "run on this Dask cluster", metavar="ADDRESS")


@dataclass(frozen=True)
class Judging:
    """Analysing the predictions."""

    alpha: float | None = option(None, above_zero, "significance level (default 0.05)", metavar="A")
    metric: str | None = option(
        None,
        text,
        "what to judge and rank on (default accuracy; with --cost, average_cost)",
        metavar="NAME",
    )
    baseline: str | None = option(None, text, "compare the others with it", metavar="CLASSIFIER")
    nemenyi: bool | None = option(None, switch, "Nemenyi's test in place of Wilcoxon's")
    positive: str | None = option(None, text, "the positive class", metavar="LABEL")
    rope: float | None = option(
        None,
        above_zero,
        "add the Bayesian answer, with differences up to R practically equal (0.01 is a point)",
        metavar="R",
    )
    beta: float | None = option(None, above_zero, "β of Fβ (default 1)", metavar="B")
    top_k: int | None = option(
        None, _whole(1), "guesses in top-k accuracy (default 2)", metavar="K"
    )


PROFILE_PROTOCOL = [each.name for each in fields(Protocol) if each.name != "resubstitution"]
PROFILE_JUDGING = ("metric", "positive", "beta", "top_k")


def flag(name: str) -> str:
    """An option's name as the command line spells it."""
    return "--" + name.replace("_", "-")


def check_names(given: Iterable[str], known: Iterable[str], where: str = "") -> None:
    """Refuse the first name that is not known, with a suggestion."""
    names = list(known)
    for name in given:
        if name not in names:
            raise InputError(f"Unknown option '{name}'{where}. {suggestion(name, names)}")


def names_of(*kinds: Any) -> list[str]:
    """The options of these groups."""
    return [declared.name for kind in kinds for declared in fields(kind)]


def pick(kind: type[T], given: Mapping[str, Any]) -> T:
    """One group of options from those given, checked. None stands for the default."""
    values = {}
    for declared in fields(kind):  # type: ignore[arg-type]
        if (value := given.get(declared.name)) is not None:
            try:
                values[declared.name] = declared.metadata["read"](value)
            except ValueError as error:
                raise InputError(f"{flag(declared.name)} must be {error}, not {value!r}.") from None
    return kind(**values)


def chosen(options: Any) -> dict[str, Any]:
    """The options of a group that differ from their defaults."""
    values = {f.name: (getattr(options, f.name), f.default) for f in fields(options)}
    return {
        name: value
        for name, (value, default) in values.items()
        if value is not default and (default is None or value != default)
    }
