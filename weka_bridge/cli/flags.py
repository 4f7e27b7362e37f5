"""Declared options as flags: for the parser, and in messages."""

import argparse
import re
import shlex
from collections.abc import Collection, Mapping
from typing import Any

from weka_bridge.options import Execution, Filtering, Preparation, Protocol
from weka_metrics.declaring import declared


def add_options(parser: argparse.ArgumentParser, *groups: Any, only: Collection[str] = ()) -> None:
    for group in groups:
        section = parser.add_argument_group(group.__doc__.rstrip("."))
        for each, declaration in declared(group):
            flags = [_dashed(each.name)] if declaration.flags is None else declaration.flags
            if not flags or (only and each.name not in only):
                continue
            details: dict[str, Any] = {"help": declaration.help.replace("%", "%%")}
            if declaration.metavar:
                details["metavar"] = declaration.metavar
            elif declaration.negatable:
                details["action"] = argparse.BooleanOptionalAction
            else:
                details["action"] = "store_true"
            if declaration.repeatable:
                details["action"] = "append"
            if declaration.value_optional:
                details |= {"nargs": "?", "const": True}
            section.add_argument(*flags, dest=each.name, **details)


def as_flags(options: Mapping[str, object]) -> str:
    """Options as they can be pasted into a shell."""
    words = []
    for name, value in options.items():
        flag = _flag(name)
        if value is None or value is True:
            words.append(flag)
        elif value is False:
            words.append(_dashed(f"no_{name}"))
        else:
            values = value if isinstance(value, list) else [value]
            words += [_with_value(flag, str(each)) for each in values]
    return " ".join(words)


def _flag(name: str) -> str:
    if name == "classifiers":
        return "-W"
    for each, declaration in declared(Preparation, Protocol, Filtering, Execution):
        if each.name == name and declaration.flags:
            return next(flag for flag in declaration.flags if flag.startswith("--"))
    return _dashed(name)


def _dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


def _with_value(flag: str, value: str) -> str:
    word = value
    if not re.fullmatch(r"[\w.,:/+@%=-]+", value):
        # Windows knows only double quotes, which a Unix shell looks inside.
        word = shlex.quote(value) if re.search(r'["$`\\!]', value) else f'"{value}"'
    return f"{flag}={word}" if value.startswith("-") else f"{flag} {word}"
