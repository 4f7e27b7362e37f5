"""`profile`: how classifiers hold up under noise and gaps, and how they scale."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from weka_bridge.api.comparison import finish, named_specs
from weka_bridge.data.sources import locating
from weka_bridge.engine.running import Sweep
from weka_bridge.jvm.session import Session
from weka_bridge.options import Execution, Preparation, ProfileProtocol, Protocol
from weka_bridge.resampling import stress
from weka_bridge.resampling.inputs import Input, build_trials
from weka_bridge.resampling.trials import Trial
from weka_bridge.results.result import Result
from weka_metrics.declaring import above_zero, check_names, listed, names_of, pick
from weka_metrics.errors import InputError
from weka_metrics.options import AnalysisOptions, MetricOptions
from weka_metrics.run import Problem
from weka_metrics.spelling import as_typed
from weka_plugins.formats.data_formats import by_column
from weka_plugins.formats.rendering import single_table
from weka_plugins.tables import profiles
from weka_plugins.tables.profiles import ProfileRow

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

LEVELS = (10, 20, 30, 40)
SIZES = (10, 25, 50, 75)


@dataclass(frozen=True, repr=False)
class Profile:
    """Scores and times at each level of each stress."""

    rows: list[ProfileRow]
    result: Result
    """The run behind the curves, with each level as a data set of its own."""

    def table(self) -> pd.DataFrame:
        """One row per classifier, stress and level."""
        import pandas as pd

        return pd.DataFrame(map(by_column, self.rows))

    def figure(self) -> Figure:
        """The robustness and the scalability curves."""
        from weka_plugins.figures.curves import profile as draw

        return draw(self.rows, self.result.analysis)

    def render(self, format: str = "text") -> str:
        """The curves as text, json, csv, markdown or latex."""
        run = self.result.run
        elements = profiles.curves(self.rows, self.result.analysis)
        failures = [*map(by_column, run.failures)]
        return single_table(
            format, "profile", self.rows, elements, notes=run.notes, failures=failures
        )

    def __repr__(self) -> str:
        return self.render().rstrip()


def profile(
    data: Any, classifiers: Any = None, *, levels: Any = LEVELS, sizes: Any = SIZES, **options: Any
) -> Profile:
    """Robustness curves at these `levels` of damage, and scalability at these training `sizes`.

    Both are percentages; the clean, whole data is always included. Every classifier meets the
    same damage, and test labels are never touched. The rest is as for `compare`.
    """
    check_names(options, names_of(Preparation, Execution, ProfileProtocol, MetricOptions))
    session, analysis_options = Session(pick(Execution, options)), pick(AnalysisOptions, options)
    protocol, damage = pick(Protocol, options), _shares(levels, "levels")
    steps = dict.fromkeys(
        (stress.label_noise, stress.attribute_noise, stress.missing_values), damage
    )
    steps[stress.training_size] = [share for share in _shares(sizes, "sizes") if share < 1]
    sweep = Sweep(session, {n: session.spec(line) for n, line in named_specs(classifiers).items()})
    given = (
        Input(each.given, pick(Preparation, options), protocol)
        for each in locating.expand(data, session)
    )
    trials = list(islice((trial for each in given for trial in build_trials(each, session)), 2))
    if len(trials) != 1:
        raise InputError("profile takes one data set and one training proportion.")
    clean, problems = trials[0], list[tuple[str, float, Problem]]()

    def variants() -> Iterator[Trial]:
        yield clean
        for apply, shares in steps.items():
            kind = apply.__name__
            problems.append((kind, float(apply is stress.training_size), clean.problem))
            for share in shares:
                name = f"{clean.problem.name} ({kind.replace('_', ' ')} {100 * share:g}%)"
                problems.append((kind, share, replace(clean.problem, name=name, evaluations={})))
                yield replace(
                    apply(clean, share, protocol.seed), problem=problems[-1][2], whole=None
                )

    sweep.add(variants())
    result = finish(sweep, analysis_options)
    order = [apply.__name__ for apply in steps]
    problems.sort(key=lambda entry: (order.index(entry[0]), entry[1]))
    return Profile(
        [r for entry in problems for r in _rows(result, clean.problem.name, *entry)], result
    )


def _shares(percentages: Any, name: str) -> list[float]:
    try:
        shares = {above_zero(each) / 100 for each in listed(percentages) if str(each) != "0"}
        if all(0.01 <= share <= 1 for share in shares):
            return sorted(shares)
    except ValueError:
        pass
    raise InputError(f"{as_typed(name)} must be percentages from 1 to 100, such as 10,20,30.")


def _rows(
    result: Result, dataset: str, kind: str, level: float, problem: Problem
) -> Iterator[ProfileRow]:
    metrics = ("accuracy", "kappa", "ema", "nit", result.analysis.metric)
    for name, evaluation in problem.evaluations.items():
        sizes, model = evaluation.repeats[0].train_sizes, evaluation.model
        yield ProfileRow(
            dataset,
            name,
            kind,
            level,
            float(np.mean(sizes if sizes is not None else np.nan)),
            {metric: result.analysis.comparable(evaluation, metric) for metric in metrics},
            model.train_seconds,
            model.test_seconds,
            model.cached,
        )
