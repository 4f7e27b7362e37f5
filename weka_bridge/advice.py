"""Names and remedies, as messages spell them."""

import re
import shlex
from collections.abc import Sequence


def quoted(names: Sequence[str], most: int = 6) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f"'{name}'" for name in names[:most]) + rest


def pasted(flag: str, value: str) -> str:
    """An option as it can be pasted into a shell. Let no punctuation follow it."""
    word = value
    if not re.fullmatch(r"[\w.,:/+@%=-]+", value):
        # Windows knows only double quotes, which a Unix shell looks inside.
        word = shlex.quote(value) if re.search(r'["$`\\!]', value) else f'"{value}"'
    return f"{flag}={word}" if value.startswith("-") else f"{flag} {word}"
