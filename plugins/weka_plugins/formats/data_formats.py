"""Rows as CSV, JSON or ARFF, at full precision."""

import csv
import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from weka_plugins.formats.escaping import for_arff, for_spreadsheet


def by_column(row: object) -> dict[str, object]:
    """A typed row's values. A field that is a mapping gives a column for each of its keys."""
    columns: dict[str, object] = {}
    for name, value in vars(row).items():
        columns |= value if isinstance(value, dict) else {name: value}
    return columns


def _undefined(value: Any) -> bool:
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def csv_cell(value: Any) -> Any:
    if _undefined(value):
        return ""
    return for_spreadsheet(value) if isinstance(value, str) else value


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    """Rows whose cells have been through `csv_cell`, or are plain numbers."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_csv(records: Sequence[Mapping[str, object]]) -> str:
    """An undefined value is an empty cell."""
    rows: list[Iterable[Any]] = [
        *(record.keys() for record in records[:1]),
        *(record.values() for record in records),
    ]
    return csv_lines(map(csv_cell, row) for row in rows)


def as_json(value: Any, indent: int | None = 2) -> str:
    """Strict JSON, with null for what is undefined."""
    return json.dumps(_defined(value), indent=indent, ensure_ascii=False, allow_nan=False)


def _defined(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _defined(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_defined(item) for item in value]
    return None if _undefined(value) else value


def arff_header(relation: str, types: dict[str, str | list[str]]) -> str:
    """Each type is an ARFF keyword, or a list of nominal values."""
    declared = (
        f"@attribute {for_arff(name)} "
        + (kind if isinstance(kind, str) else "{" + ",".join(map(for_arff, kind)) + "}")
        for name, kind in types.items()
    )
    return "\n".join([f"@relation {for_arff(relation)}", "", *declared, "", "@data", ""])


def arff_line(values: Iterable[Any]) -> str:
    return ",".join(map(_arff_cell, values)) + "\n"


def _arff_cell(value: Any) -> str:
    if _undefined(value):
        return "?"
    return for_arff(value) if isinstance(value, str) else repr(value)
