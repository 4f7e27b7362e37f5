"""Dates as people write them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed

_LOOKS_LIKE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d\d(\d\d)?|[A-Za-z]{3,9} \d\d?, \d{4})([ T]\d.*)?"
)
_DAYS = (
    "%Y-%m-%d",
    *(f"{a}-{b}-{year}" for a, b in (("%d", "%m"), ("%m", "%d")) for year in ("%Y", "%y")),
    *("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def looks_like_date(text: str) -> bool:
    return bool(_LOOKS_LIKE.fullmatch(text))


def read_dates(
    texts: Sequence[str], where: str, pattern: str | None, usual: Sequence[str] = ()
) -> tuple[list[float], tuple[str, ...]]:
    """Milliseconds since 1970 by the one reading that fits all the texts, and its formats.

    Where several readings fit, one in a `usual` format wins.
    """
    if pattern:
        candidates, spelled = [pattern], list(texts)
    else:
        candidates = list(_DAYS)
        spelled = [re.sub(r"^(\d+)[/.](\d+)[/.]", r"\1-\2-", text) for text in texts]
    readings = {}
    for candidate in candidates:
        try:
            readings[candidate] = [_milliseconds(text, candidate) for text in spelled]
        except ValueError, re.error:
            continue
        if candidate == _DAYS[0]:
            break
    if not readings:
        odd = next((text for text in texts if not looks_like_date(text)), texts[0])
        raise InputError(
            f"{where}: no one date format fits all its values, such as '{odd}'. Give its format "
            f"with {as_typed('date_format')}, or read the column with {as_typed('nominal')}."
        )
    readings = {each: readings[each] for each in usual if each in readings} or readings
    first, *others = readings.values()
    for other in others:
        for text, one, another in zip(texts, first, other, strict=True):
            if one != another:
                mark = re.findall(r"\D", text)[0]
                year = "%Y" if re.search(r"\d{4}", text) else "%y"
                day, month = (mark.join([*order, year]) for order in (("%d", "%m"), ("%m", "%d")))
                raise InputError(
                    f"{where}: '{text}' could have the day or the month first. Say which with "
                    f"{as_typed(date_format=day)} or {as_typed(date_format=month)}"
                )
    return first, tuple(readings)


def _milliseconds(text: str, day: str) -> float:
    moment = _moment(text, day)
    return 1000 * (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _moment(text: str, day: str) -> datetime:
    if day == _DAYS[0] and re.match(r"\d{4}-\d\d-\d\d($|T| \d\d:[^APap]*$)", text):
        return datetime.fromisoformat(text)
    for time in _TIMES[:-1]:
        try:
            return datetime.strptime(text, day + time)
        except ValueError:
            continue
    return datetime.strptime(text, day + _TIMES[-1])
