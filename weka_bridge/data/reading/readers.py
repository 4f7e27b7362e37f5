"""From a file to its table."""

import io
from dataclasses import replace
from pathlib import Path

from weka_bridge import limits
from weka_bridge.data.raw import RawData
from weka_bridge.data.reading import weka_formats
from weka_bridge.data.reading.delimited import read_delimited
from weka_bridge.data.reading.formats import format_of
from weka_bridge.data.reading.libsvm import read_libsvm
from weka_bridge.data.reading.text import decode, read_bytes, uncompressed_name
from weka_bridge.data.reading.workbooks import read_workbook
from weka_bridge.data.workspace import Workspace
from weka_bridge.options import Preparation
from weka_metrics.errors import InputError
lazy from weka_bridge.data.reading.objects import read_frame


def read_file(path: Path, preparation: Preparation, workspace: Workspace) -> RawData:
    """The table in a file of any format."""
    content, where, encoding = read_bytes(path), str(path), preparation.encoding
    match format_of(path, content):
        case "text":
            raw = read_delimited(decode(content, where, encoding), where, preparation)
        case "workbook":
            raw = read_workbook(content, where, preparation)
        case "parquet":
            raw = read_parquet(content, where)
        case "arff":
            raw = weka_formats.read_arff(content, where, workspace, encoding)
        case "xrff":
            raw = weka_formats.read_xrff(content, where, workspace, encoding)
        case "json":
            raw = weka_formats.read_json(content, where, workspace, encoding)
        case "libsvm":
            raw = read_libsvm(decode(content, where, encoding), where)
        case "c45":
            raw = weka_formats.read_c45(path, workspace, encoding)
    return replace(raw, name=uncompressed_name(path).stem)


def read_parquet(content: bytes, where: str) -> RawData:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            f"{where} is Parquet, which needs pyarrow. Install it, or save the data as CSV."
        ) from None

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        limits.check(where, file.metadata.num_rows * len(file.schema), limits.CELLS, "cells")
        return read_frame(file.read(use_pandas_metadata=True).to_pandas(), where)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"Cannot read {where} as Parquet: {error}") from None
