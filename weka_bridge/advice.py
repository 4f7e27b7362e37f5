"""Names and remedies, as messages spell them."""

import json
import re
import shlex
from collections.abc import Sequence

_REMEDY = re.compile(
    r"--(?P<switch>(?:no-)?header|fold-case|distinct)\b"
    r"|--(?P<flag>class|ignore|keep|nominal|numeric|labels|missing|bins|skip-lines|decimal|sheet"
    r"""|date-format)[ =](?P<value>"[^"]*"|'[^']*'(?:"'"'[^']*')*|[\w.,:/+@%=-]+)"""
)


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


def as_study_keys(message: str) -> str:
    """The message with its remedies for reading data spelled as a study's [[datasets]] has them."""

    def key(found: re.Match[str]) -> str:
        flag, value = found["flag"] or found["switch"], found["value"]
        name = "target" if flag == "class" else flag.removeprefix("no-").replace("-", "_")
        plain = shlex.split(value)[0] if value else not flag.startswith("no-")
        return f"{name} = {json.dumps(plain, ensure_ascii=False)}"

    return _REMEDY.sub(key, message)
