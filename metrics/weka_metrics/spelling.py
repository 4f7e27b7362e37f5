"""Options in messages, spelled as the reader would type them.

In Python that is a keyword. The command line and study files set their own spelling while they run.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

Spelling = Callable[[Mapping[str, object]], str]
"""From options with their values to text. A value of None stands for the option as such."""


def as_keywords(options: Mapping[str, object]) -> str:
    return ", ".join(
        f"`{name}=`" if value is None else f"{name}={value!r}" for name, value in options.items()
    )


_current: ContextVar[Spelling] = ContextVar("spelling", default=as_keywords)


def as_typed(name: str | None = None, /, **values: object) -> str:
    """An option by its name, or options with values that can be pasted.

    Let no punctuation follow a value, since a shell would take it for a part of it.

    >>> as_typed("target"), as_typed(folds=10, ignore="id")
    ('`target=`', "folds=10, ignore='id'")
    """
    return _current.get()({name: None} if name else values)


def current_spelling() -> Spelling:
    return _current.get()


@contextmanager
def spelling_options(spelling: Spelling) -> Iterator[None]:
    """Use this spelling in the messages that are made meanwhile."""
    token = _current.set(spelling)
    try:
        yield
    finally:
        _current.reset(token)
