"""No output takes the place of an input, of another output, or of a file that is not ours."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import combinations
from pathlib import Path

from weka_metrics.errors import InputError

Watcher = Callable[[Path], None]
_watchers: ContextVar[tuple[Watcher, ...]] = ContextVar("watchers", default=())


def reading(path: Path) -> None:
    """Every reader of a user's file says so here."""
    for watcher in _watchers.get():
        watcher(path.absolute())


@contextmanager
def recording_inputs() -> Iterator[set[Path]]:
    """The files that are read meanwhile."""
    found: set[Path] = set()
    with _watching(found.add):
        yield found


@contextmanager
def reserved(outputs: Sequence[Path]) -> Iterator[None]:
    """Check the outputs now, and refuse each as soon as it turns out to be an input too.

    All inputs are read before any training, so that is still before the work.
    """
    for path in outputs:
        check(path)
    for one, other in combinations(outputs, 2):
        if _same(one, other):
            raise InputError(f"Two outputs would both be written to {one}. Name another file.")
        if _inside(one, other) or _inside(other, one):
            raise InputError(f"{one} and {other} cannot both be files. Name another file.")

    def refuse(read: Path) -> None:
        for path in outputs:
            _refuse_input(path, [read])

    with _watching(refuse):
        yield


def check(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a file that cannot be written, or that is one of these inputs."""
    _refuse_input(path, inputs)
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path's, these take any name
        raise InputError(f"Cannot write {path}: it is a folder.")
    if os.path.exists(path) and not os.access(path, os.W_OK):  # noqa: PTH110
        raise InputError(f"Cannot write {path}: it is read-only.")
    if not _is_stream(path):
        folder = next(each for each in path.absolute().parents if os.path.exists(each))  # noqa: PTH110
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: {folder.name} is a file, not a folder.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise InputError(f"Cannot write {path}: the folder {folder} is read-only.")


def _refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    if any(_same(path, each) for each in inputs):
        raise InputError(f"{path} is also an input. Write to another file.")


def _is_stream(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113


def _same(one: Path, other: Path) -> bool:
    if _is_stream(one):
        return False
    try:
        return one.samefile(other)
    except OSError:
        return _plain(one) == _plain(other)


def _inside(one: Path, other: Path) -> bool:
    return _plain(one).is_relative_to(_plain(other)) and not _is_stream(other)


def _plain(path: Path) -> Path:
    return Path(os.path.normcase(os.path.realpath(path)))


@contextmanager
def _watching(watcher: Watcher) -> Iterator[None]:
    token = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)
