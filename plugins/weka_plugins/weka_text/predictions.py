"""Weka's "Output predictions", as its PlainText and CSV writers print them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weka_metrics.predictions import UNKNOWN, Predictions
from weka_plugins.formats.escaping import for_arff
from weka_plugins.weka_text.numbers import trimmed


@dataclass(frozen=True)
class Layout:
    """The options of Weka's two writers."""

    delimiter: str | None = None
    """None for PlainText."""
    distribution: bool = False
    decimals: int = 3


def predictions_text(
    predictions: Predictions,
    layout: Layout,
    attributes: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """A line per prediction, numbered within its fold, with the values of any chosen attributes."""
    p, separator = predictions, layout.delimiter
    assert p.probabilities is not None
    last = "distribution" if layout.distribution else "prediction"
    if separator:
        spare = [""] * (len(p.labels) - 1) if layout.distribution else []
        named = [] if attributes is None else [separator.join(attributes)]
        lines = [separator.join(["inst#", "actual", "predicted", "error", last, *spare, *named])]
    else:
        names = "" if attributes is None else f" ({','.join(attributes)})"
        lines = [f"    inst#     actual  predicted error {last}{names}"]
    numbers = np.arange(len(p.fold)) - np.searchsorted(p.fold, p.fold) + 1
    columns = (numbers, np.arange(len(numbers)), p.actual, p.predicted, p.probabilities)
    for number, entry, actual, predicted, given in zip(*(c.tolist() for c in columns), strict=True):
        # Weka casts a missing class to index 0, and quotes the true label but not the predicted.
        truth = "1:?" if actual == UNKNOWN else f"{actual + 1}:{for_arff(p.labels[actual])}"
        answer = "?" if predicted == UNKNOWN else f"{predicted + 1}:{p.labels[predicted]}"
        error = "+" if UNKNOWN not in (actual, predicted) and actual != predicted else ""
        chances = _chances(given, predicted, layout)
        values = [column[entry] for column in (attributes or {}).values()]
        if separator:
            extra = [] if attributes is None else [separator.join(values)]
            lines.append(separator.join([str(number), truth, answer, error, chances, *extra]))
        else:
            width, tail = 7 + layout.decimals, f"({','.join(values)})" if values else ""
            lines.append(
                f"{number:>9} {truth:>{width}} {answer:>{width}} {error:^5} {chances} {tail}"
            )
    return "\n".join(lines) + "\n"


def _chances(given: list[float], predicted: int, layout: Layout) -> str:
    if predicted == UNKNOWN:
        return "?"
    if not layout.distribution:
        return trimmed(given[predicted], layout.decimals)
    marked = [trimmed(p, layout.decimals) for p in given]
    marked[predicted] = f"*{marked[predicted]}"
    return (layout.delimiter or ",").join(marked)
