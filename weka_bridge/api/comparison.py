"""`compare`: the front door to the engine."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from weka_bridge.data.raw import unique_names
from weka_bridge.data.sources import locating
from weka_bridge.engine.running import Sweep, log
from weka_bridge.jvm.messages import Spec
from weka_bridge.jvm.session import Session
from weka_bridge.options import DEFAULT_CLASSIFIERS, Execution, Preparation, Protocol
from weka_bridge.resampling.inputs import Input, build_trials
from weka_bridge.resampling.protocols import is_seeded, way_of
from weka_bridge.results.result import Result
from weka_bridge.storage.outputs import recording_inputs
from weka_metrics.declaring import check_names, chosen, names_of, pick, several
from weka_metrics.errors import InputError, Unavailable
from weka_metrics.options import AnalysisOptions
from weka_metrics.run import Failure, Run
from weka_metrics.scores.analysis import resolved
from weka_metrics.spelling import as_typed


def compare(data: Any, classifiers: Any = None, **options: Any) -> Result:
    """Run Weka classifiers on the same splits of each data set, and test their differences.

    Args:
        data: One source or a list: a file, a folder, a catalogue name such as "iris" or
            "uci:zoo", a DataFrame, `(X, y)`, or the wrapper's `Instances`. A dict names them.
        classifiers: Specs such as "J48" or "IBk -K 3", or the wrapper's `Classifier` objects.
            A dict names them. By default J48, NaiveBayes, IBk, JRip and KStar.
        **options: Any option of `weka-bridge compare`, with underscores: `target="class"`,
            `folds=10`, `seed=1`, `repeats=10`, `test="test.csv"`, `ignore=["id"]`, `jobs=2`,
            `cache=False`. Also `cv=`, scikit-learn's splits, and a Dask client as `scheduler=`.

    Raises:
        InputError: before any training, if the data, a spec or an option cannot be used.
            A classifier that fails while training is listed in the result's `failures`.
    """
    check_names(options, names_of(Preparation, Protocol, Execution, AnalysisOptions))
    analysis_options = pick(AnalysisOptions, options)
    preparation, protocol = pick(Preparation, options), pick(Protocol, options)
    named = data.items() if isinstance(data, Mapping) else [(None, data)]
    with recording_inputs() as files:
        session = Session(pick(Execution, options))
        inputs = [
            Input(source.given, preparation, protocol, name and str(name), suite_note=source.note)
            for name, given in named
            for source in locating.expand(given, session)
        ]
        sweep = prepare_sweep(inputs, named_specs(classifiers), session)
    return finish(sweep, analysis_options, files)


def named_specs(classifiers: Any) -> dict[str, str]:
    """Each classifier's name in the tables, and its line for Weka."""
    if classifiers is None:
        classifiers = DEFAULT_CLASSIFIERS
    if isinstance(classifiers, Mapping):
        return {str(name): _line(given) for name, given in classifiers.items()}
    lines = [_line(given) for given in several(classifiers)]
    return dict(zip(unique_names(lines), lines, strict=True))


def _line(classifier: Any) -> str:
    if hasattr(classifier, "to_commandline"):
        classifier = str(classifier.to_commandline())
    if not isinstance(classifier, str):
        raise InputError(f"A classifier is a Weka spec such as 'J48', not {classifier!r}.")
    return classifier.strip()


def prepare_sweep(
    inputs: list[Input], lines: Mapping[str, str], session: Session, *, lacks_packages: bool = False
) -> Sweep:
    """Check every spec and read every data set, so that a mistake shows before any training.

    A sweep that lacks its packages can only be planned, and takes unknown classifiers on trust.
    """
    if not inputs or not lines:
        raise InputError(f"Name at least one {'classifier' if inputs else 'data set'}.")
    for given in inputs:
        way_of(given.protocol)
    if not any(is_seeded(g.protocol) or "seed" not in chosen(g.protocol) for g in inputs):
        raise InputError(
            f"{as_typed('seed')} has no use here, since no rows are shuffled. A classifier's own "
            f"seed is among its options, as in {as_typed(classifiers='RandomForest -S 2')}"
        )

    def spec(line: str) -> Spec:
        try:
            return session.spec(line)
        except InputError:
            if lacks_packages:
                return Spec(line, (), line, "", "not installed", ())
            raise

    sweep = Sweep(session, {name: spec(line) for name, line in lines.items()})
    sweep.notes += dict.fromkeys(filter(None, (given.suite_note for given in inputs)))
    for given in inputs:
        try:
            shared = sum(other.preparation is given.preparation for other in inputs) > 1
            sweep.add(build_trials(replace(given, among_others=shared), session))
        except Unavailable as error:
            sweep.failures.append(Failure(given.name or str(given.source), None, str(error)))
    if not sweep.problems:
        raise Unavailable(sweep.failures[0].cause)
    return sweep


def finish(sweep: Sweep, analysis_options: AnalysisOptions, inputs: Iterable[Path] = ()) -> Result:
    """Run a sweep, once the analysis options are known to fit it."""
    costs = [
        bool(problem.recipe and "cost" in problem.recipe.protocol) for problem in sweep.problems
    ]
    metric = resolved(
        analysis_options, Run(sweep.problems, list(sweep.specs)), costs=all(costs)
    ).metric
    if metric in ("total_cost", "average_cost") and not any(costs):
        raise InputError(
            f"{as_typed(metric=metric)} needs a cost matrix. Name one with {as_typed('cost')}."
        )
    run = sweep.run()
    for failure in run.failures:
        log.warning("%s", failure)
    return Result(run, analysis_options, frozenset(inputs))
