"""From a file to its bytes, and from bytes to text."""

import bz2
import gzip
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

lazy from charset_normalizer import from_bytes

from weka_bridge import limits
from weka_bridge.storage import outputs
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed

ARCHIVE_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, RuntimeError)
_UNMEASURED_BYTES = 2**27
# A few accents are too little to choose among code pages by, so there is only one.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]


def _only_member(path: Path) -> IO[bytes]:
    archive = zipfile.ZipFile(path)
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names)} files. Unpack it and name the one to read.")
    limits.check(str(path), archive.getinfo(names[0]).file_size, limits.FILE_BYTES, "bytes")
    return archive.open(names[0])


COMPRESSIONS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def uncompressed_name(path: Path) -> Path:
    """`iris.arff` for `iris.arff.gz`."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def read_bytes(path: Path) -> bytes:
    """A file's content, decompressed if its name says so."""
    outputs.reading(path)
    opener = COMPRESSIONS.get(path.suffix.lower())
    try:
        limits.check(str(path), path.stat().st_size, limits.FILE_BYTES, "bytes")
        with opener(path) if opener else path.open("rb") as file:
            return read_limited(file, str(path), measure_first=bool(opener))
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except ARCHIVE_ERRORS as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', 0) or error}.") from None


def read_limited(file: IO[bytes], where: str, *, measure_first: bool = False) -> bytes:
    """All of a stream, which is given up as soon as it passes the size limit.

    What is unpacked can be of any size, so a large one is measured before it is kept.
    """
    blocks, kept, size = [], 0, 0
    while block := file.read(2**24 if measure_first else _UNMEASURED_BYTES):
        size += len(block)
        limits.check(where, size, limits.FILE_BYTES, "bytes")
        if not measure_first or size <= _UNMEASURED_BYTES:
            blocks.append(block)
            kept = size
    if kept < size:
        file.seek(kept)
        blocks.append(file.read())
    return b"".join(blocks)


def decode(content: bytes, where: str, encoding: str | None = None) -> str:
    """Text in the given encoding or the detected one, with no byte-order mark."""
    found, remedy = encoding or _detected(content), f"name its encoding with {as_typed('encoding')}"
    if not found:
        raise InputError(
            f"{where} is not Unicode or Western European text. If it is text, {remedy}"
        )
    try:
        return content.decode(found).removeprefix("\ufeff")
    except (LookupError, UnicodeDecodeError) as error:
        raise InputError(
            f"Cannot read {where} as {found}: {error}. To mend that, {remedy}"
        ) from None


def plain_xml(text: str, where: str) -> str:
    """XML without its declaration, which may name another encoding. Entities are refused."""
    if re.search(r"<!ENTITY|<!DOCTYPE[^\[>]*\b(SYSTEM|PUBLIC)\b", text):
        raise InputError(f"{where} refers to other XML entities, which are not read. Remove them.")
    return re.sub(r"^\s*<\?xml.*?\?>", "", text).strip()


def _detected(content: bytes) -> str | None:
    # Its statistics are made for prose, and take some tables in UTF-8 for a code page. With a
    # sample of one byte and no threshold, it goes by the byte-order mark and by what decodes.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    return match.encoding if match else None
