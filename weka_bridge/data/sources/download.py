"""Downloads that are verified, bounded in time and size, and appear whole or not at all."""

import hashlib
import io
import json
import logging
import re
import sys
import tarfile
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from weka_bridge import limits
from weka_bridge.data.reading.text import ARCHIVE_ERRORS, read_limited
from weka_bridge.storage import cache, outputs
from weka_bridge.storage.files import write
from weka_metrics.errors import InputError, Unavailable

T = TypeVar("T")
STALL_SECONDS = 30.0
TOTAL_SECONDS = 1800.0
BUSY_PAUSES = (2.0, 5.0, 15.0)
_BUSY = re.compile(r"HTTP (408|429|5\d\d)|code 107\b")
_UNUSABLE = (InputError, tarfile.TarError, *ARCHIVE_ERRORS)


class _Passing(InputError):
    """A fault that may be gone at the next try."""


def fetch(
    name: str,
    addresses: Sequence[str],
    read: Callable[[bytes], T],
    *,
    digest: str | None = None,
    advice: str = "",
    fresh: bool = False,
) -> T:
    """What `read` makes of the file `name` in the cache, or else at the first address that works.

    An address may be a local path, or a zip that holds the file. `digest` is like `md5:…`.
    Only a file that has the digest and that `read` accepts is kept. `fresh` skips the cache.
    """
    kept, troubles = cache.folder() / "downloads" / name, []

    def accept(address: str, content: bytes) -> T:
        if address.endswith(".zip"):
            content = _member(content, kept.name)
        _verify(content, digest)
        result = read(content)
        if address != str(kept):
            write(kept, content)
        return result

    for address in [str(kept), *addresses] if kept.is_file() and not fresh else addresses:
        try:
            if re.match(r"https?://", address):
                return _download(address, partial(accept, address))
            return accept(address, _plain_bytes(Path(address)))
        except _UNUSABLE as error:
            troubles.append(f"{address}: {str(error).rstrip('.')}")
    raise Unavailable(
        f"Cannot get {kept.name} ({'; '.join(troubles)}). "
        f"To work offline, put the file at {kept}{advice}."
    )


def is_kept(name: str) -> bool:
    return (cache.folder() / "downloads" / name).is_file()


def json_object(content: bytes) -> dict[str, Any]:
    """A server's reply, which must be a JSON object."""
    with suppress(ValueError):
        if isinstance(reply := json.loads(content), dict):
            return reply
    raise InputError("the reply is not a JSON object")


def web_address(given: object) -> str:
    """An address that a server named, which may not point at a local file."""
    if not re.match(r"https?://", str(given)):
        raise Unavailable(f"The server points to '{given}', which is not a web address.")
    return str(given)


def _plain_bytes(path: Path) -> bytes:
    outputs.reading(path)
    with path.open("rb") as file:
        return read_limited(file, str(path))


def _verify(content: bytes, digest: str | None) -> None:
    if digest:
        algorithm, _, expected = digest.partition(":")
        found = hashlib.new(algorithm, content, usedforsecurity=False).hexdigest()
        if found != expected.lower():
            raise InputError(f"wrong checksum, expected {algorithm} {expected} but found {found}")


def _download(url: str, accept: Callable[[bytes], T]) -> T:
    """Try again after a busy server, or a cut or corrupt reply. The same reply twice is final."""
    rejected = None
    for pause in BUSY_PAUSES:
        with suppress(_Passing):
            content = _download_once(url)
            try:
                return accept(content)
            except _UNUSABLE:
                if content == rejected:
                    raise
                rejected = content
        time.sleep(pause)
    return accept(_download_once(url))


def _download_once(url: str) -> bytes:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch, closing(_Watch(url)) as watch:
        downloader = pooch.HTTPDownloader(
            progressbar=watch,
            chunk_size=2**16,
            timeout=STALL_SECONDS,
            hooks={"response": watch.follow},
        )
        try:
            file = pooch.retrieve(url, None, "file", scratch, downloader=downloader)
        except requests.HTTPError as error:
            refusal = _refusal(error.response)
            raise (_Passing if _BUSY.search(refusal) else InputError)(refusal) from None
        except requests.RequestException as error:
            watch.check_time()
            if isinstance(error, requests.exceptions.ContentDecodingError):
                raise _Passing("the reply is corrupt") from None
            cut = isinstance(error, requests.exceptions.ChunkedEncodingError)
            if cut or "Connection aborted" in str(error):
                raise _Passing("the reply was cut short") from None
            stalled = "timed out" in str(error).lower()
            reason = f"no answer for {STALL_SECONDS:g} seconds" if stalled else "cannot connect"
            raise InputError(reason) from None
        watch.check_time()
        return _plain_bytes(Path(file))


def _refusal(response: Any) -> str:
    """The status, with OpenML's own code and message, which come as JSON or as XML."""
    body = response.raw.read(4096, decode_content=True).decode(errors="replace")
    code = re.search(r'code(?:>|"\s*:\s*"?)(\d+)', body)
    message = re.search(r'message(?:>|"\s*:\s*")([^"<]+)', body)
    detail = f", code {code[1]}: {message[1]}" if code and message else ""
    return f"HTTP {response.status_code}{detail}"


class _Watch:
    """pooch's progress bar, which also ends a download that is too slow or too large."""

    def __init__(self, url: str) -> None:
        from tqdm import tqdm

        self.total, self._received, self._late = 0, 0, False
        self._response: Any = None
        name, hidden = url.rpartition("/")[2], not sys.stderr.isatty()
        self._bar = tqdm(desc=name, unit="B", unit_scale=True, leave=False, disable=hidden)
        # A server that sends a byte now and then never trips the timeout of a single read.
        self._alarm = threading.Timer(TOTAL_SECONDS, self._cut_off)
        self._alarm.start()

    def follow(self, response: Any, **_: Any) -> None:
        self._response = response

    def check_time(self) -> None:
        if self._late:
            raise InputError(f"not finished after {TOTAL_SECONDS:g} seconds")

    def update(self, size: int) -> None:
        self._received += size
        limits.check("it", max(self.total, self._received), limits.FILE_BYTES, "bytes")
        self._bar.total = self.total or None
        self._bar.update(size)

    def reset(self) -> None:
        """pooch calls this at the end, and then counts the whole file again."""
        self._received = 0
        self._bar.reset()

    def close(self) -> None:
        self._alarm.cancel()
        self._bar.close()

    def _cut_off(self) -> None:
        self._late = True
        with suppress(AttributeError, OSError, RuntimeError, ValueError):
            self._response.raw.shutdown()


def members(archive: bytes, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """Paths and contents in a zip or tar. They stay in memory, so no path can escape anywhere."""
    if zipfile.is_zipfile(io.BytesIO(archive)):
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            for name in filter(wanted, zipped.namelist()):
                yield name, read_limited(zipped.open(name), name, measure_first=True)
    else:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tarred:
            for entry in tarred:
                if entry.isfile() and wanted(entry.name) and (file := tarred.extractfile(entry)):
                    yield entry.name, read_limited(file, entry.name, measure_first=True)


def _member(archive: bytes, name: str, depth: int = 2) -> bytes:
    for _, content in members(archive, lambda path: PurePosixPath(path).name == name):
        return content
    nested = members(archive, lambda path: depth > 0 and path.endswith((".zip", ".tar", ".gz")))
    for _, inner in nested:
        try:
            return _member(inner, name, depth - 1)
        except (InputError, tarfile.TarError):
            continue
    raise InputError(f"the archive holds no {name}")
