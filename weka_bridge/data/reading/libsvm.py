"""libsvm's format. Weka's own loader fills in every zero on the way, so it is not used."""

import re
from array import array

import numpy as np

from weka_bridge import limits
from weka_bridge.data import matrices
from weka_bridge.data.dataset import Attribute, Relation
from weka_bridge.data.raw import Column, RawData, SparseColumns, spelled
from weka_bridge.data.texts import TEXT
from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError

_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+"
_ROW = re.compile(rf"\s*({_NUMBER})((?:\s+\d{{1,12}}:(?:{_NUMBER}|(?i:nan)))*+)\s*")


def read_libsvm(text: str, where: str) -> RawData:
    """The format does not say whether its first number is a label, so that stays open."""
    lines, labels, starts, pairs = [], [], [0], array("d")
    for number, line in enumerate(text.splitlines(), 1):
        if content := line.partition("#")[0].strip():
            label, own = _row(content, f"{where}, line {number}")
            pairs.frombytes(own.tobytes())
            lines.append(number)
            labels.append(label)
            starts.append(len(pairs) // 2)
    if not pairs:
        raise InputError(f"{where} is empty.")
    indices, values = np.frombuffer(pairs).reshape(-1, 2).T
    # scikit-learn counts from 0. A name keeps the file's own index, by which a test set is matched.
    own_indices = range(min(int(indices.min()), 1), int(indices.max()) + 1)
    limits.check(where, len(own_indices), limits.SPARSE_COLUMNS, "columns")
    limits.check(where, len(values), limits.CELLS, "values")
    attributes = tuple(Attribute(f"att_{index}", "numeric") for index in own_indices)
    stored = (values, indices.astype(np.int32) - own_indices[0], np.array(starts, np.int32))
    matrix = matrices.sparse(stored, (len(lines), len(attributes)))
    columns = SparseColumns(attributes, matrix.tocsc(), [Column("class", np.array(labels, TEXT))])
    declared = Relation(attributes, matrix[:0], np.ones(len(lines)))
    return RawData(
        where,
        columns,
        lines=np.array(lines),
        declared=declared,
        defaults={"target": "class"},
        layout_options=("encoding",),
        omits_zeros=True,
    )


def _row(line: str, where: str) -> tuple[str, Floats]:
    """Its label, and its indices and values in turn."""
    if not _ROW.fullmatch(line):
        raise InputError(f"{where}: this is not a number followed by index:value pairs.")
    numbers = np.array(line.replace(":", " ").split(), np.float64)
    pairs = numbers[1:]
    if 2 * len({*pairs[::2].tolist()}) < len(pairs):
        raise InputError(f"{where} has the same index twice.")
    return spelled(float(numbers[0])), pairs
