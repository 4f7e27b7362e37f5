"""`load`: a saved run, opened."""

from dataclasses import replace
from pathlib import Path

from weka_bridge.options import Pathish
from weka_bridge.results import runfile
from weka_bridge.results.result import Result
from weka_bridge.storage import outputs
from weka_plugins.tables.presentation import ExperimenterPresentation, Presentation
lazy from weka_bridge.api.thesis.presentation import ThesisPresentation


def load(path: Pathish) -> Result:
    """Open a run that `Result.save` or `--out` wrote. No Java is needed.

    Example:
        >>> wb.compare("iris", "J48").save("run")
        >>> wb.load("run").scores()["accuracy"].tolist()
        [0.96]
    """
    run, options, inputs = runfile.read_run(Path(path).expanduser())
    inputs = inputs or [Path(problem.recipe.source) for problem in run.problems if problem.recipe]
    for file in inputs:
        outputs.reading(file)
    return Result(run, options, frozenset(inputs), presentation_of(run.provenance.study))


def presentation_of(study: str) -> Presentation:
    """That of the built-in study of this name, or else the usual one."""
    if study == "thesis":
        return ThesisPresentation()
    return ExperimenterPresentation() if study == "experimenter" else Presentation()


def marked(result: Result, study: str) -> Result:
    """As a run of the built-in study of this name, which it stays when it is saved."""
    run = replace(result.run, provenance=replace(result.run.provenance, study=study))
    return replace(result, run=run, presentation=presentation_of(study))
