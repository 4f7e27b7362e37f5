"""`profile`: how classifiers hold up under noise and gaps, and how they scale."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from matplotlib.figure import Figure

from weka_bridge.api.arguments import Classifiers, Data
from weka_bridge.api.classifiers import learners_for, named
from weka_bridge.api.planning import result_of
from weka_bridge.data.sources import locating
from weka_bridge.engine.plan import make_plan
from weka_bridge.jvm.session import Session
from weka_bridge.keywords import keywords_of
from weka_bridge.learners.learner import abilities_of
from weka_bridge.options import Execution, Filtering, Preparation, Protocol, Splitting
from weka_bridge.resampling.inputs import Input, build_trials
from weka_bridge.resampling.stress import STRESSES
from weka_bridge.resampling.trials import Trial
from weka_bridge.results.result import Result
from weka_bridge.storage.outputs import recording_inputs
from weka_metrics.declaring import above_zero, listed, pick
from weka_metrics.errors import InputError
from weka_metrics.options import AnalysisOptions, MetricOptions
from weka_metrics.spelling import as_typed
from weka_plugins.formats.data_formats import by_column
from weka_plugins.formats.rendering import single_table
from weka_plugins.tables import profiles
from weka_plugins.tables.profiles import ProfileRow
lazy from weka_plugins.figures.curves import profile as draw

Levels = float | str | Iterable[float]

LEVELS = (10, 20, 30, 40)
SIZES = (10, 25, 50, 75)


@dataclass(frozen=True, repr=False)
class Profile:
    """Scores and times at each level of each stress.

    Example:
        >>> curves = wb.profile("iris", "J48", levels=[30], sizes=[50])
        >>> print(curves)
        === Label noise ===
        ...
    """

    rows: list[ProfileRow]
    result: Result
    """The run behind the curves, with each level as a data set of its own."""

    def table(self) -> pd.DataFrame:
        """One row per classifier, stress and level.

        Example:
            >>> curves = wb.profile("iris", "J48", levels=[30], sizes=[50])
            >>> curves.table()["n_train"].tolist()[-2:]
            [68.0, 135.0]
        """
        return pd.DataFrame(map(by_column, self.rows))

    def figure(self, *, ax: Any = None) -> Figure:
        """The robustness and the scalability curves. `ax` is six axes to draw them on.

        Example:
            >>> curves = wb.profile("iris", "J48", levels=[30], sizes=[50])
            >>> curves.figure().savefig("curves.pdf")
        """
        return draw(self.rows, self.result.analysis, ax)

    def render(self, format: str = "text") -> str:
        """The curves as text, json, csv, markdown or latex.

        Example:
            >>> curves = wb.profile("iris", "J48", levels=[30], sizes=[50])
            >>> print(curves.render("csv"))
            dataset,classifier,stress,level,n_train,accuracy,...
        """
        run = self.result.run
        elements = profiles.curves(self.rows, self.result.analysis)
        failures = [*map(by_column, run.failures)]
        return single_table(
            format, "profile", self.rows, elements, notes=run.notes, failures=failures
        )

    def __repr__(self) -> str:
        return self.render().rstrip()


@dataclass
class _Arguments(Preparation, Splitting, Filtering, Execution, MetricOptions):
    data: Data
    classifiers: Classifiers = None
    _: KW_ONLY
    levels: Levels = LEVELS
    sizes: Levels = SIZES


@keywords_of(_Arguments)
def profile(
    data: Data,
    classifiers: Classifiers = None,
    *,
    levels: Levels = LEVELS,
    sizes: Levels = SIZES,
    **options: Any,
) -> Profile:
    """Measure how classifiers hold up under noise and gaps, and with fewer training rows.

    Every classifier meets the same damage, and the test rows' classes are never touched. The
    clean, whole data is always included.

    Example:
        >>> curves = wb.profile("iris", "J48", levels=[30], sizes=[50]).table()
        >>> curves.query("stress == 'label_noise'")["level"].tolist()
        [0.0, 0.3]

    Args:
        data: One data set, as for `compare`.
        classifiers: As for `compare`.
        levels: The percentages of the labels or the cells that are damaged.
        sizes: The percentages of the training rows that are used.
    """
    protocol, analysis_options = pick(Protocol, options), pick(AnalysisOptions, options)
    preparation = pick(Preparation, options)
    damage, smaller = _shares(levels, "levels"), [s for s in _shares(sizes, "sizes") if s < 1]
    with recording_inputs() as files:
        session = Session(pick(Execution, options))
        learners, notes = learners_for(
            named(classifiers, regression=preparation.regression), options, session
        )
        clean = _only_trial(
            Input(data, preparation, protocol, abilities=abilities_of(learners)), session
        )
    steps = [
        (kind, level)
        for kind in STRESSES
        for level in ([*smaller, 1.0] if kind == "training_size" else [0.0, *damage])
    ]
    harder = (_stressed(clean, *step, protocol.seed) for step in steps if not _is_clean(*step))
    plan = make_plan(learners, chain([clean], harder), notes)
    result = result_of(plan, analysis_options, session, files)
    return Profile([*_rows(result, clean, *step) for step in steps], result)


def _only_trial(given: Input, session: Session) -> Trial:
    inputs = (replace(given, source=each.given) for each in locating.expand(given.source, session))
    trials = list(islice((*build_trials(each, session) for each in inputs), 2))
    if len(trials) != 1:
        raise InputError("profile takes one data set and one training proportion.")
    return trials[0]


def _is_clean(kind: str, level: float) -> bool:
    return level == (1 if kind == "training_size" else 0)


def _name(clean: Trial, kind: str, level: float) -> str:
    """Of the data set at this level of a stress."""
    if _is_clean(kind, level):
        return clean.problem.name
    return f"{clean.problem.name} ({kind.replace('_', ' ')} {100 * level:g}%)"


def _stressed(clean: Trial, kind: str, level: float, seed: int) -> Trial:
    problem = replace(clean.problem, name=_name(clean, kind, level))
    return replace(STRESSES[kind](clean, level, seed), problem=problem, is_variant=True)


def _shares(percentages: Any, name: str) -> list[float]:
    try:
        shares = {above_zero(each) / 100 for each in listed(percentages) if str(each) != "0"}
        if all(0.01 <= share <= 1 for share in shares):
            return sorted(shares)
    except ValueError:
        pass
    raise InputError(f"{as_typed(name)} must be percentages from 1 to 100, such as 10,20,30.")


def _rows(result: Result, clean: Trial, kind: str, level: float) -> Iterator[ProfileRow]:
    problem = result.run.problem(_name(clean, kind, level))
    metrics = result.analysis.metrics
    if not problem.numeric:
        metrics = ("accuracy", "kappa", "ema", "nit", result.analysis.metric)
    for name, evaluation in problem.evaluations.items():
        sizes, model = evaluation.repeats[0].train_sizes, evaluation.model
        yield ProfileRow(
            clean.problem.name,
            name,
            kind,
            level,
            float(np.mean(sizes if sizes is not None else np.nan)),
            {metric: result.analysis.comparable(evaluation, metric) for metric in metrics},
            model.train_seconds,
            model.test_seconds,
            model.cached,
        )
