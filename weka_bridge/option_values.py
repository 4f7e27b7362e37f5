"""How the values of options are checked and converted."""

import re
from collections.abc import Mapping
from numbers import Integral
from os import PathLike, fspath
from typing import Any

from weka_metrics.declaring import above_zero, listed, several, text, whole

TWO_THIRDS = 200 / 3


def texts(value: Any) -> tuple[str, ...]:
    return tuple(map(text, several(value)))


def path(value: Any) -> str:
    return text(fspath(value) if isinstance(value, PathLike) else value)


def paths(value: Any) -> tuple[str, ...]:
    return tuple(map(path, several(value)))


def column(value: Any) -> str | int:
    if hasattr(value, "__len__") and not isinstance(value, str):
        raise ValueError("the name or the number of a column in the data")
    return int(value) if isinstance(value, Integral) else text(value)


def columns(value: Any) -> tuple[str | int, ...]:
    return tuple(map(column, several(value)))


def percentages(value: Any) -> tuple[float, ...]:
    if isinstance(value, bool):
        return (TWO_THIRDS,) if value else ()
    shares = tuple(dict.fromkeys(map(above_zero, listed(value))))
    if not all(1 <= share < 100 for share in shares):
        raise ValueError("a percentage from 1 to below 100, such as 66")
    return shares


def lines(value: Any) -> tuple[int, ...]:
    spans = [[*map(whole(1, 10**6), str(span).split("-"))] for span in listed(value)]
    if any(len(span) > 2 or span[0] > span[-1] for span in spans):
        raise ValueError("lines and rising ranges, such as 1-3,5")
    return tuple(*range(span[0], span[-1] + 1) for span in spans)


def decimal_mark(value: Any) -> str:
    if value not in (".", ","):
        raise ValueError("'.' or ','")
    return str(value)


def separator(value: Any) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(text(value), value)
    if len(text(character)) != 1 or character in '"\r\n':
        raise ValueError("one character, 'tab' or 'space'")
    return str(character)


def merges(value: Any) -> dict[str, tuple[str, ...]]:
    if isinstance(value, Mapping):
        rules = [(text(new), texts(old)) for new, old in value.items()]
    else:
        parts = [text(rule).partition("=") for rule in several(value)]
        if not all(new and old for new, _, old in parts):
            raise ValueError("NEW=OLD,OLD")
        rules = [(new, tuple(old.split(","))) for new, _, old in parts]
    merged: dict[str, tuple[str, ...]] = {}
    for new, olds in rules:
        if any(old in taken for name, taken in merged.items() if name != new for old in olds):
            raise ValueError("rules that merge each label into one class")
        merged[new] = merged.get(new, ()) + olds
    return merged


def megabytes(value: Any) -> int:
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])b?", str(value).strip().lower())
    amount = size and int(float(size[1]) * (1024 if size[2] == "g" else 1))
    if not amount or not 64 <= amount <= 2**22:
        raise ValueError("a size from 64m to 4096g, such as 512m or 4g")
    return amount


def data_set(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError("a data set (a holdout tests on a share of the rows)")
    return value


def splits(value: Any) -> Any:
    return whole(2)(value) if isinstance(value, Integral) else value


def costs(value: Any) -> str | list[list[float]] | dict[str, dict[str, float]]:
    """A file, rows by position, or by name: the true class, and then the predicted one."""
    if isinstance(value, str | PathLike):
        return path(value)
    if hasattr(value, "columns"):
        unnamed = all(type(axis).__name__ == "RangeIndex" for axis in value.axes)
        value = value.to_numpy() if unnamed else value.to_dict("index")
    try:
        if isinstance(value, Mapping):
            return {str(a): {str(p): float(c) for p, c in row.items()} for a, row in value.items()}
        return [[float(cost) for cost in row] for row in value]
    except AttributeError, TypeError, ValueError:
        raise ValueError("a file, or a square of numbers") from None


def as_given(value: object) -> object:
    return value
