"""Numbers as people write them: 1.5, 1,5, 1,234.5, 12 %, and the ways to say "none"."""

import re
from collections.abc import Collection, Iterable
from itertools import filterfalse, islice

import numpy as np

from weka_bridge.data.raw import Column, RawData
from weka_bridge.data.texts import among, as_floats, distinct, holds
from weka_metrics.arrays import Bools, Floats
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed

ALWAYS_MISSING = ("", "?")
_USUAL_GAPS = (*ALWAYS_MISSING, "NA")
_SAMPLE_CELLS = 5000
GAP_MARKS = r"n/?a|n\.a\.|<na>|nan|null|\\n|#n/?[av]|#[a-z/0]+[!?]"
"""What programs write for a missing value, with the error codes of spreadsheets."""
_NO_NUMBER = re.compile(rf"\??|none|nil|missing|[-–—.]+|{GAP_MARKS}", re.IGNORECASE)
_SIGNS = str.maketrans({"−": "-"} | dict.fromkeys("%$€£¥"))


def _notation(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} '’\u00a0\u202f]\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?")


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
_PLAIN = re.compile(r"-?[0-9]+\.?[0-9]*")
_LEDGER_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_INFINITY = re.compile(r"[-+]?(inf(inity)?|∞)", re.IGNORECASE)


def means_no_number(text: str) -> bool:
    """Whether this marks a missing value in a column of numbers."""
    return bool(_NO_NUMBER.fullmatch(text))


def number(text: str, mark: str = ".") -> float | None:
    """The value of a text, read with this decimal mark if it can be, else with the other."""
    if mark == "." and _PLAIN.fullmatch(text):
        return float(text)
    bare = text.translate(_SIGNS).strip()
    for point in (mark, "," if mark == "." else "."):
        if _NOTATIONS[point].fullmatch(bare):
            return float(re.sub(rf"[^-+\deE{point}]", "", bare).replace(",", "."))
    return np.inf if _INFINITY.fullmatch(bare) else None


def ledger_amount(text: str) -> float | None:
    """The 1.5 of `(1.5)` or `1.5-`, as ledgers write negatives. Codes and grades look the same."""
    found = _LEDGER_NEGATIVE.fullmatch(text.translate(_SIGNS).strip())
    return number(found[1] or found[2]) if found else None


def read_numbers(column: Column, mark: str, missing: Collection[str]) -> tuple[Floats, Bools]:
    """A text column's values, NaN where there is none, and which cells hold other text."""
    if (plain := _plain_numbers(column, mark, missing)) is not None:
        return plain, np.zeros(len(plain), bool)
    absent = among(column.cells, (*_USUAL_GAPS, *missing))
    codes, texts = column.factorized()
    found = [number(text, mark) for text in texts]
    other = [n is None and not means_no_number(t) for n, t in zip(found, texts, strict=True)]
    values = np.array(found, np.float64)[codes]
    return np.where(absent, np.nan, values), np.array(other, bool)[codes] & ~absent


def _plain_numbers(column: Column, mark: str, missing: Collection[str] = ()) -> Floats | None:
    """The values, if every cell is a gap or a number with no mark but this one."""
    if mark != "." and holds(column.cells, "."):
        return None
    values = as_floats(column.cells, mark, missing)  # Most have no gap, and looking takes time.
    return as_floats(column.cells, mark, (*_USUAL_GAPS, *missing)) if values is None else values


def decimal_mark(raw: RawData, columns: Iterable[Column]) -> str:
    """The mark that these columns' own numbers prove. `1,234` with no such proof is refused.

    So is `1.234` beside whole numbers, where reading it wrongly would change their order.
    """
    numeric = [
        c for c in columns if c.attribute is None and mostly_numbers(c.cells[:_SAMPLE_CELLS])
    ]
    commas = any(holds(column.cells, ",") for column in numeric)
    cannot_be_points = commas and all(_plain_numbers(c, ",") is not None for c in numeric)
    proven, doubt = set(), None
    for column in numeric:
        _, texts = distinct(column.cells[: None if commas else _SAMPLE_CELLS])
        matters = commas or any(text.isdecimal() and len(text) > 1 for text in texts)
        for text in texts:
            marks = [m for m in ".," if _NOTATIONS[m].fullmatch(text.translate(_SIGNS).strip())]
            if marks == ["."] and not commas:
                return "."
            if marks == [","] and cannot_be_points:
                return ","
            if len(marks) == 1:
                proven.add(marks[0])
            elif marks and matters and not doubt and ("," in text or "." in text):
                doubt = column, text
    if doubt and len(proven) != 1:
        column, text = doubt
        raise InputError(
            f"{raw.place(int(np.argmax(column.cells == text)), column.name)}: '{text}' could be "
            f"{number(text, '.'):g} or {number(text, ','):g}. "
            f"Say which with {as_typed(decimal='.')} or {as_typed(decimal=',')}"
        )
    return "," if proven == {","} else "."


def mostly_numbers(texts: Iterable[str]) -> bool:
    """Whether most of the first texts that are not missing are numbers."""
    given = [number(text) is not None for text in islice(filterfalse(means_no_number, texts), 31)]
    return 2 * sum(given) > len(given)
