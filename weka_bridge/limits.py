"""The largest input that is taken. Anything larger is refused before it costs time or memory."""

from weka_metrics.errors import InputError

FILE_BYTES = 4 * 10**9
"""After decompression."""
CELLS = 500_000_000
"""Rows × columns, and rows × classes."""
CLASSES = 5_000


def check(where: str, amount: int, limit: int, unit: str) -> None:
    """Refuse an amount that is past its limit."""
    if amount > limit:
        raise InputError(f"{where} has more than the limit of {limit:,} {unit}.")
