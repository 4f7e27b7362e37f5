"""Files that appear whole or not at all, and their digests."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from weka_metrics.errors import InputError, WekaBridgeError

Pathish = str | os.PathLike[str]


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A scratch path to write, which takes the place of `path` once the block has succeeded."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # A pipe or a device cannot be replaced.
        return
    target = path.resolve() if path.is_symlink() else path
    scratch = target.with_name(f".{os.urandom(6).hex()}-{target.name[-100:]}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(target)
    except BaseException as error:
        with suppress(OSError):
            scratch.unlink()
        if isinstance(error, OSError):
            raise WekaBridgeError(f"Cannot write {path}: {error.strerror or error}.") from error
        raise


def write(path: Pathish, content: str | bytes) -> None:
    """Write a whole file atomically; text as UTF-8."""
    with staged(Path(path)) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def check_output(path: Pathish, inputs: Iterable[object], *, folder: bool = False) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    target = Path(path)
    if target.exists():
        if target.is_dir() != folder:
            raise InputError(f"Cannot write {path}: it is {'a file' if folder else 'a folder'}.")
        read = (each for each in inputs if isinstance(each, str) and os.path.isfile(each))  # noqa: PTH113
        if any(target.samefile(each) for each in read):
            raise InputError(f"{path} is also an input. Write to another file.")
    elif not next(parent for parent in target.absolute().parents if parent.exists()).is_dir():
        raise InputError(f"Cannot write {path}: a file is in the way.")


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's content."""
    status = path.stat()
    return _digest(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=1024)
def _digest(path: Path, _version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
