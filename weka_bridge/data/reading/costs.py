"""Cost matrices: in Weka's files, or given in Python."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from weka_bridge.data.reading.text import decode, read_bytes
from weka_bridge.data.workspace import Workspace
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError
from weka_plugins.formats.elements import quoted


def cost_matrix(given: Any, labels: Sequence[str], workspace: Workspace) -> Floats:
    """From the option's value, with the true classes in rows."""
    if isinstance(given, str):
        return read_cost(given, len(labels), workspace)[0]
    if isinstance(given, dict):
        given = [_in_order(row, labels) for row in _in_order(given, labels)]
    if any(len(row) != len(given) for row in given):
        raise InputError("The cost matrix must be square.")
    return _checked(np.array(given, np.float64), len(labels), "The cost matrix")


def _in_order(by_name: dict[str, Any], labels: Sequence[str]) -> list[Any]:
    if {*by_name} != {*labels}:
        raise InputError(
            f"The cost matrix must name the classes {quoted(labels)} along both sides, not "
            f"{quoted([*by_name])}."
        )
    return [by_name[label] for label in labels]


def read_cost(file: str, classes: int, workspace: Workspace) -> tuple[Floats, str]:
    """A cost matrix, and how Weka prints it."""
    text = decode(read_bytes(workspace.path(file)), file)
    matrix, shown = workspace.cost_matrix(text, classes, file)
    return _checked(matrix, classes, file), shown


def _checked(matrix: Floats, classes: int, where: str) -> Floats:
    if not np.isfinite(matrix).all():
        raise InputError(f"{where} holds a cost that is not a finite number.")
    if len(matrix) != classes:
        raise InputError(f"{where} has costs for {len(matrix)} classes, not {classes}.")
    return matrix
