"""Parts of a run: some of its data sets and classifiers, or the rows on which two disagree."""

from dataclasses import replace
from typing import Any

import numpy as np
lazy import pandas as pd

from weka_metrics.arrays import Ints
from weka_metrics.declaring import several
from weka_metrics.errors import InputError, choose
from weka_metrics.run import Problem, Provenance, Run
from weka_metrics.scores.analysis import only_for_labels


def selected(run: Run, datasets: object, classifiers: object) -> Run:
    """None stands for all."""
    every = [problem.name for problem in run.problems]
    kept = _chosen(datasets, every, "data set")
    names = _chosen(classifiers, run.classifiers, "classifier")
    # A note starts with the data set that it is about, and then with any classifier.
    gone = [f"{name}: " for name in every if name not in kept]
    gone += [f"{d}: {name} " for d in kept for name in run.classifiers if name not in names]
    own = [f"{d}: {name} " for d in kept for name in names]

    def is_kept(note: str) -> bool:
        subject = max(
            (each for each in (*gone, *own) if note.startswith(each)), key=len, default=""
        )
        return subject not in gone

    failures = [
        each
        for each in run.failures
        if (datasets is None or each.dataset in kept) and each.classifier in (None, *names)
    ]
    provenance = Provenance(
        run.provenance.versions, run.provenance.finished, joined=[run.provenance]
    )
    notes = list(filter(is_kept, run.notes))
    return replace(run.narrowed(kept, names), notes=notes, failures=failures, provenance=provenance)


def _chosen(given: object, known: list[str], what: str) -> list[str]:
    if given is None:
        return known
    if not (names := [choose(str(each), known, what) for each in several(given)]):
        raise InputError(f"Select at least one {what}.")
    return list(dict.fromkeys(names))


def disagreements(run: Run, problem: Problem, a: str, b: str, repeat: int) -> pd.DataFrame:
    run.require_predictions("Finding disagreements")
    if problem.numeric:
        raise only_for_labels("Counting rows as right or wrong")
    if problem.design.tested == "unpaired":
        raise InputError(f"The classifiers on {problem.name} did not answer the same rows.")
    both = [run.evaluation(problem, name) for name in (a, b)]
    if both[0] is both[1]:
        raise InputError("Name two different classifiers.")
    one, other = (each.repeat(repeat).labelled().in_row_order() for each in both)
    names, differ = [each.classifier for each in both], one.correct != other.correct
    labels, rows = np.array([*problem.labels, None], object), one.row[differ]
    columns = [
        one.fold[differ],
        *(labels[classes[differ]] for classes in (one.actual, one.predicted, other.predicted)),
        np.where(one.correct[differ], *names),
    ]
    frame = pd.DataFrame(dict(enumerate(columns)), _index(problem, rows))
    return frame.set_axis(["fold", "actual", *names, "right"], axis=1)


def _index(problem: Problem, rows: Ints) -> Any:
    if isinstance(problem.index, pd.Index):
        return problem.index.take(rows)
    if problem.index is not None:
        return pd.Index([problem.index[row] for row in rows.tolist()])
    return pd.Index(rows.tolist(), name="row")
