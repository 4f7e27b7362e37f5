"""Downloads that are verified, bounded in time and size, and appear whole or not at all."""

import hashlib
import io
import json
import re
import sys
import tarfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

lazy import requests
lazy from requests import RequestException, Response
lazy from requests.exceptions import ContentDecodingError, Timeout
lazy from tqdm import tqdm
lazy from urllib3.exceptions import ProtocolError, ReadTimeoutError

from weka_bridge import limits
from weka_bridge.data.reading.text import ARCHIVE_ERRORS, read_limited
from weka_bridge.storage import cache, outputs
from weka_bridge.storage.files import write
from weka_metrics.errors import InputError, Unavailable

STALL_SECONDS = 30.0
TOTAL_SECONDS = 1800.0
BUSY_PAUSES = (2.0, 5.0, 15.0)
_BUSY_STATUSES = (408, 429, *range(500, 600))
_OPENML_BUSY_CODE = "107"
_UNUSABLE = (InputError, tarfile.TarError, *ARCHIVE_ERRORS)


class _Passing(InputError):
    """A fault that may be gone at the next try."""


def fetch[T](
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


def _download[T](url: str, accept: Callable[[bytes], T]) -> T:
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
    with _time_limit() as watch:
        try:
            with requests.get(
                url, stream=True, timeout=STALL_SECONDS, hooks={"response": watch}
            ) as response:
                if not response.ok:
                    raise _refusal(response)
                return _body(response, url.rpartition("/")[2])
        except requests.RequestException as error:
            raise _fault(error) from None


@contextmanager
def _time_limit() -> Iterator[Callable[..., None]]:
    """A hook for requests, which cuts off the replies that it has seen when the time is up.

    A server that sends a byte now and then never trips the timeout of a single read.
    """
    responses: list[Response] = []
    late = threading.Event()

    def cut_off() -> None:
        late.set()
        for response in responses:
            with suppress(OSError, RuntimeError, ValueError):  # It has ended already.
                response.raw.shutdown()

    def watch(response: Response, **_: object) -> None:
        responses.append(response)
        if late.is_set():
            cut_off()

    alarm = threading.Timer(TOTAL_SECONDS, cut_off)
    alarm.start()
    try:
        yield watch
    except InputError:
        if not late.is_set():
            raise
    finally:
        alarm.cancel()
    # A reply of no stated length looks whole even when it was cut off.
    if late.is_set():
        raise InputError(f"not finished after {TOTAL_SECONDS:g} seconds")


def _body(response: Response, name: str) -> bytes:
    total = response.raw.length_remaining
    limits.check("it", total or 0, limits.FILE_BYTES, "bytes")
    content, hidden = io.BytesIO(), not sys.stderr.isatty()
    with tqdm(
        desc=name, total=total, unit="B", unit_scale=True, leave=False, disable=hidden
    ) as bar:
        for block in response.iter_content(2**16):
            bar.update(content.write(block))
            limits.check("it", content.tell(), limits.FILE_BYTES, "bytes")
    return content.getvalue()


def _refusal(response: Response) -> InputError:
    """The status, with OpenML's own code and message, which come as JSON or as XML."""
    body = b"".join(islice(response.iter_content(1), 4096)).decode(errors="replace")
    code = re.search(r'code(?:>|"\s*:\s*"?)(\d+)', body)
    message = re.search(r'message(?:>|"\s*:\s*")([^"<]+)', body)
    reason = f"HTTP {response.status_code}"
    busy = response.status_code in _BUSY_STATUSES
    if code and message:
        reason += f", code {code[1]}: {message[1]}"
        busy = busy or code[1] == _OPENML_BUSY_CODE
    return _Passing(reason) if busy else InputError(reason)


def _fault(error: RequestException) -> InputError:
    # requests calls most faults a ConnectionError, and keeps urllib3's finer one inside it.
    cause = error.args[0] if error.args else None
    if isinstance(error, ContentDecodingError):
        return _Passing("the reply is corrupt")
    if isinstance(cause, ProtocolError):
        return _Passing("the reply was cut short")
    if isinstance(error, Timeout) or isinstance(cause, ReadTimeoutError):
        return InputError(f"no answer for {STALL_SECONDS:g} seconds")
    return InputError("cannot connect")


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
        except InputError, tarfile.TarError:
            continue
    raise InputError(f"the archive holds no {name}")
