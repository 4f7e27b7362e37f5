"""Weka's own command-line flags, as `evaluate` takes them."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from weka_metrics.errors import InputError
from weka_metrics.spelling import Spelling
from weka_plugins.weka_text.predictions import Layout

_VALUED = ("t", "T", "c", "x", "s", "l", "d", "m", "p", "classifications", "split-percentage")
_SWITCHES = (
    *("no-cv", "preserve-order", "v", "o", "k", "distribution", "force-batch-training"),
    *("do-not-output-per-class-statistics", "h", "help"),
)
_UNSUPPORTED = (
    *("r", "g", "z", "xml", "toggle", "threshold-file", "threshold-label", "no-predictions"),
    *("output-models-for-training-splits", "continue-iterating", "clean-up", "synopsis", "info"),
)
_CLASHES = (
    *(("split-percentage", other) for other in ("x", "T", "l")),
    *(("l", other) for other in ("t", "x", "k", "d")),
    ("no-cv", "T"),
    ("p", "classifications"),
)
_PROTOCOL_FLAGS = {"folds": "-x", "seed": "-s", "split_percentage": "-split-percentage"}
_NEEDS = (("preserve-order", "split-percentage"), ("distribution", "p"), ("l", "T"))


@dataclass(frozen=True)
class Output:
    """How to print predictions."""

    layout: Layout
    attributes: str | None


def parse(words: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The general flags, and the classifier with its options."""
    flags, scheme = _take(words, _VALUED, _SWITCHES + _UNSUPPORTED)
    if unsupported := [name for name in flags if name in _UNSUPPORTED]:
        raise InputError(f"Weka's flag -{unsupported[0]} is not supported.")
    for one, other in _CLASHES:
        if one in flags and other in flags:
            raise InputError(f"-{one} cannot be combined with -{other}.")
    for one, other in _NEEDS:
        if one in flags and other not in flags:
            raise InputError(f"-{one} needs -{other}.")
    if flags.get("d", "").lower().endswith((".xml", ".koml")):
        raise InputError(f"-d {flags['d']}: only Weka's binary format is supported. Name it .model")
    return flags, scheme


def prediction_output(flags: dict[str, str]) -> Output | None:
    """What `-classifications` or `-p` asks for."""
    if "classifications" not in flags:
        if "p" not in flags:
            return None
        layout = Layout(distribution="distribution" in flags)
        return Output(layout, None if flags["p"] == "0" else flags["p"])
    writer, *words = split_line(flags["classifications"]) or [""]
    name = writer.rpartition(".")[2]
    if name not in ("PlainText", "CSV"):
        raise InputError(f"-classifications {writer} is not supported. Use PlainText or CSV.")
    switches = ("distribution", "use-tab") if name == "CSV" else ("distribution",)
    own, rest = _take(words, ("p", "decimals"), switches)
    if rest or not own.get("decimals", "3").isdecimal():
        raise InputError(
            f"{name}'s option {' '.join(rest) or '-decimals'} is not supported as given."
        )
    delimiter = None
    if name == "CSV":
        delimiter = "\t" if "use-tab" in own else ","
    return Output(
        Layout(delimiter, "distribution" in own, int(own.get("decimals", 3))), own.get("p")
    )


def spelled(options: Mapping[str, object], otherwise: Spelling) -> str:
    """Options in a message. Those of the protocol are given with Weka's flags."""
    name = next(iter(options))
    return _PROTOCOL_FLAGS.get(name) or otherwise(options)


def split_line(line: str) -> list[str]:
    """Words as a shell would pass them, but a backslash outside quotes is part of a path."""
    protected = re.sub(
        r'"(?:\\.|[^"\\])*"|\'[^\']*\'|(\\)', lambda found: "\\\\" if found[1] else found[0], line
    )
    try:
        return shlex.split(protected)
    except ValueError as error:
        raise InputError(f"Cannot split '{line}' into words: {error}.") from None


def _take(
    words: Sequence[str], valued: Sequence[str], switches: Sequence[str]
) -> tuple[dict[str, str], list[str]]:
    """Take flags out of the words as Weka does: the first of each, and none after `--`."""
    flags: dict[str, str] = {}
    rest, remaining = [], iter(words)
    for word in remaining:
        name = word[1:] if word.startswith("-") and word[1:] not in flags else None
        if word == "--":
            rest += [word, *remaining]
        elif name in valued:
            if (value := next(remaining, None)) is None:
                raise InputError(f"{word} needs a value.")
            flags[word[1:]] = value
        elif name in switches:
            flags[word[1:]] = ""
        else:
            rest.append(word)
    return flags, rest
