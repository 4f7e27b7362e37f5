"""Weka's cost files."""

import numpy as np

from weka_bridge.data.reading.text import decode, read_bytes
from weka_bridge.data.workspace import Workspace
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError


def read_cost(file: str, classes: int, workspace: Workspace) -> tuple[Floats, str]:
    """A cost matrix, and how Weka prints it."""
    text = decode(read_bytes(workspace.path(file)), file)
    matrix, shown = workspace.cost_matrix(text, classes, file)
    if not np.isfinite(matrix).all():
        raise InputError(f"{file} holds a cost that is not a finite number.")
    if len(matrix) != classes:
        raise InputError(f"{file} has costs for {len(matrix)} classes, not {classes}.")
    return matrix, shown
