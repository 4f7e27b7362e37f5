"""Large delimited text, divided and converted by pyarrow. It decides nothing about the data."""

import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from weka_bridge.data import texts
from weka_bridge.data.reading.dialect import Dialect
from weka_bridge.data.texts import PADDING, TEXT
from weka_metrics.arrays import Bools, Floats, Ints

_BLOCK_BYTES = 2**22
_FEW_CELLS = 10_000


class ArrowTexts:
    """It stands in for an array of NumPy's texts, and becomes one only where that is needed."""

    def __init__(self, chunks: Any) -> None:
        self.chunks = chunks

    def __len__(self) -> int:
        return len(self.chunks)

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, int):
            return self.chunks[rows].as_py()
        if isinstance(rows, slice) and rows.step in (None, 1):
            chosen = self.chunks[rows]
        elif isinstance(rows, slice):
            chosen = self.chunks.take(_places(np.arange(*rows.indices(len(self)))))
        elif rows.dtype == bool:
            flags = [None, pa.py_buffer(np.packbits(rows, bitorder="little"))]
            chosen = self.chunks.filter(pa.Array.from_buffers(pa.bool_(), len(rows), flags))
        else:
            chosen = self.chunks.take(_places(rows))
        return (
            ArrowTexts(chosen) if len(chosen) > _FEW_CELLS else np.array(chosen.to_pylist(), TEXT)
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        codes, found = self.distinct
        return np.asarray(np.array(found, TEXT)[codes], dtype)

    def __eq__(self, text: Any) -> Any:
        return texts.among(self, [text])

    def __ne__(self, text: Any) -> Any:
        return ~texts.among(self, [text])

    def tolist(self) -> list[str]:
        return list(self.chunks.to_pylist())

    @cached_property
    def distinct(self) -> tuple[Ints, list[str]]:
        encoded = self.chunks.dictionary_encode().combine_chunks()
        return np.from_dlpack(encoded.indices).astype(np.intp), encoded.dictionary.to_pylist()


@texts.distinct.register
def _distinct(cells: ArrowTexts) -> tuple[Ints, list[str]]:
    return cells.distinct


@texts.holds.register
def _holds(cells: ArrowTexts, part: str) -> bool:
    # The bytes of a whole chunk, which may have more cells, are far quicker to search.
    wanted = part.encode()
    suspects = (each for each in cells.chunks.chunks if wanted in bytes(each.buffers()[2] or b""))
    return any(pc.any(pc.match_substring(each, part)).as_py() for each in suspects)


@texts.among.register
def _among(cells: ArrowTexts, wanted: Collection[str]) -> Bools:
    found = pc.is_in(cells.chunks, _strings(wanted)).cast(pa.uint8()).combine_chunks()
    return np.from_dlpack(found).astype(bool)


def _strings(given: Collection[str]) -> Any:
    """`pa.array` would import pandas, which takes as long as reading a million cells."""
    parts = [each.encode(errors="surrogatepass") for each in given]
    ends = np.cumsum([0, *map(len, parts)], dtype=np.int32)
    return pa.StringArray.from_buffers(
        len(parts), pa.py_buffer(ends), pa.py_buffer(b"".join(parts))
    )


def _places(rows: Ints) -> Any:
    """Made without `pa.array` too."""
    return pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype(np.int64))])


@texts.as_floats.register
def _as_floats(cells: ArrowTexts, mark: str, gaps: Collection[str]) -> Floats | None:
    convert = partial(_converted, mark=mark, gaps=gaps)
    try:
        convert(cells.chunks[:100].combine_chunks())  # To fail on every cell takes long.
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            each = pool.map if len(cells) > _FEW_CELLS else map
            values = np.concatenate([*each(convert, cells.chunks.chunks)])
    except pa.ArrowInvalid:
        return None
    # As in C, Arrow reads nan(anything) as a number.
    return None if np.isnan(values).any() and texts.holds(cells, "(") else values


def _converted(chunk: Any, mark: str, gaps: Collection[str]) -> Floats:
    if gaps:
        chunk = pc.if_else(pc.is_in(chunk, _strings(gaps)), _strings(["nan"])[0], chunk)
    if mark != ".":
        chunk = pc.replace_substring(chunk, mark, ".")
    return np.asarray(np.from_dlpack(chunk.cast(pa.float64())), np.float64)


def columns_of(text: str, dialect: Dialect, line: int, width: int) -> list[ArrowTexts] | None:
    """The trimmed cells from this line on, with a row for each line.

    None unless the text is so regular that every reader of CSV must find the same cells.
    """
    if dialect.escape or dialect.separator == " " or not dialect.separator.isascii():
        return None
    content = text.encode()
    above = re.compile(rb"(?:[^\r\n]*+(?:\r\n?+|\n)){%d}" % (line - 1)).match(content)
    assert above is not None
    body, names = pa.py_buffer(content)[above.end() :], [*map(str, range(width))]
    has_quotes = content.find(dialect.quote.encode(), above.end()) >= 0
    if has_quotes and not _is_well_quoted(body, dialect):
        return None
    try:
        table = csv.read_csv(
            pa.BufferReader(body),
            csv.ReadOptions(column_names=names, block_size=max(_BLOCK_BYTES, 2000 * width)),
            csv.ParseOptions(
                delimiter=dialect.separator, quote_char=dialect.quote, ignore_empty_lines=False
            ),
            csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    never_in_a_cell = {"\r", "\n", "" if has_quotes else dialect.separator}
    if any(each in text for each in {*PADDING} - never_in_a_cell):
        return [ArrowTexts(pc.utf8_trim(column, PADDING)) for column in table.columns]
    return [*map(ArrowTexts, table.columns)]


def _is_well_quoted(body: Any, dialect: Dialect) -> bool:
    """Whether quotes enclose only whole cells, and none of more than one line."""
    separator, quote = (f"\\x{ord(each):02x}" for each in (dialect.separator, dialect.quote))
    cell = rf"({quote}([^{quote}\r\n]|{quote}{quote})*{quote}|[^{quote}{separator}\r\n]*)"
    ends = pa.py_buffer(np.array([0, body.size], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, body])
    return bool(pc.match_substring_regex(whole, rf"^{cell}([{separator}\r\n]{cell})*$")[0].as_py())
