"""The errors that users see. They live in the innermost package so that all three share them."""

import difflib
from collections.abc import Iterable


class WekaBridgeError(Exception):
    """Base class of every error that weka-bridge raises on purpose.

    Example:
        >>> issubclass(wb.InputError, wb.WekaBridgeError)
        True
    """


class InputError(WekaBridgeError, ValueError):
    """The data, a classifier spec or an option cannot be used as given.

    Example:
        >>> try:
        ...     wb.compare("iris", folds=1)
        ... except wb.InputError as error:
        ...     print(error)
        `folds=` must be at least 2, not 1.
    """


class Unavailable(InputError):
    """A data set could not be fetched. A sweep goes on without it."""


_OUR_WORD = {
    "recall": "sensitivity",
    "auc": "roc_area",
    "roc_auc": "roc_area",
    "random_state": "seed",
    "n_jobs": "jobs",
    "class": "target",
}


def suggestion(word: str, known: Iterable[str], *, otherwise: str = "") -> str:
    """A sentence that offers the known words closest to a wrong one, or else lists them."""
    by_folded = {name.casefold(): name for name in known}
    if (ours := _OUR_WORD.get(word.casefold())) in by_folded:
        return f"Did you mean {ours}?"
    if close := difflib.get_close_matches(word.casefold(), by_folded):
        return f"Did you mean {' or '.join(by_folded[name] for name in close)}?"
    names = list(by_folded.values())
    return otherwise or f"Choose from {', '.join(names[:35])}{', …' if len(names) > 35 else '.'}"


def choose(word: str, known: Iterable[str], what: str) -> str:
    """The known name that a user means, in any letter case where that is unambiguous."""
    names = list(known)
    if word in names:
        return word
    alike = [name for name in names if name.casefold() == word.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    hint = f"It could be {' or '.join(alike)}." if alike else suggestion(word, names)
    raise InputError(f"There is no {what} '{word}'. {hint}")
