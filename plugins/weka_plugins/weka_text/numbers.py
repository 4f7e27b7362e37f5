"""Numbers rounded and padded as Weka prints them."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import SupportsFloat

_CONTEXT = Context(prec=400, rounding=ROUND_HALF_UP)


def _rounded(exact: Decimal, decimals: int) -> str:
    return f"{exact.quantize(Decimal(1).scaleb(-decimals), context=_CONTEXT):f}"


def trimmed(number: SupportsFloat, decimals: int) -> str:
    """`Utils.doubleToString`: at most so many decimals, with no trailing zeros."""
    value = float(number)
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "-Infinity" if value < 0 else "Infinity"
    shortest = Decimal(repr(value))
    # Java rounds the exact binary value, but never shows more digits than identify it.
    fits = shortest == Decimal(_rounded(shortest, decimals))
    text = _rounded(shortest if fits else Decimal(value), decimals)
    return text.rstrip("0").rstrip(".") if "." in text else text


def padded(number: SupportsFloat, width: int, decimals: int) -> str:
    """The same in a field, aligned on the decimal point."""
    text = trimmed(number, decimals)
    whole = len(text.partition(".")[0])
    indent = width - whole - (decimals + 1 if decimals else 0)
    return text if indent < 0 else (" " * indent + text).ljust(width)


def three_decimals(number: SupportsFloat) -> str:
    """Java's `%.3f`, which rounds the shortest digits half up; `?` if undefined."""
    value = float(number)
    return _rounded(Decimal(repr(value)), 3) if math.isfinite(value) else "?"
