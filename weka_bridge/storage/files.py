"""Files that appear whole or not at all, and their digests."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from weka_bridge.options import Pathish
from weka_bridge.storage import outputs
from weka_metrics.errors import WekaBridgeError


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
        if mode := target.is_file() and stat.S_IMODE(target.stat().st_mode):
            scratch.touch(mode & 0o700 | 0o600)  # Never more open than the old file, even briefly.
        yield scratch
        if mode:
            scratch.chmod(mode)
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


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's content."""
    outputs.reading(path)
    status = path.stat()
    return _digest(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=1024)
def _digest(path: Path, _version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
