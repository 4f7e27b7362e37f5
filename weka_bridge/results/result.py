"""What a comparison returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from weka_bridge.keywords import keywords_of
from weka_bridge.options import Pathish
from weka_bridge.results import narrowing, runfile
from weka_bridge.results.commands import with_options
from weka_bridge.results.graph import Graph, graph_of
from weka_bridge.storage import outputs
from weka_bridge.storage.files import staged, write
from weka_metrics.arrays import Ints
from weka_metrics.declaring import pick, several
from weka_metrics.errors import InputError
from weka_metrics.inference import cautions
from weka_metrics.options import AnalysisOptions
from weka_metrics.predictions import Predictions
from weka_metrics.run import Failure, Recipe, Run
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.reported import analysis_of
from weka_plugins.formats.elements import Element, Paragraph
from weka_plugins.formats.rendering import as_text
from weka_plugins.tables import prediction_table
from weka_plugins.tables.presentation import Presentation, ReportedPresentation, is_sweep
from weka_plugins.triangle import points
lazy from weka_plugins.figures.kinds import figure
lazy from weka_plugins.page.report import report_page
lazy from weka_plugins.page.templating import fragment
lazy from weka_plugins.weka_text.experimenter import results_arff
lazy from weka_plugins.weka_text.report import evaluation_report


@dataclass
class _Using(AnalysisOptions):
    result: Result


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A run's predictions, and every score, test, report and figure that follows from them.

    Nothing here needs Java. Printing a result shows its summary.

    Example:
        >>> result = wb.compare("iris", ["J48", "OneR"])
        >>> print(result)
        iris: 150 rows, 4 attributes, ...
    """

    run: Run
    options: AnalysisOptions = field(default_factory=AnalysisOptions)
    inputs: frozenset[Path] = frozenset()
    """The files that were read, which no output may replace."""
    presentation: Presentation = field(default_factory=Presentation)
    analysis: Analysis = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "analysis", analysis_of(self.run, self.options))
        if self.run.reported:
            object.__setattr__(self, "presentation", ReportedPresentation())

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Result, (self.run, self.options, self.inputs, self.presentation)

    @keywords_of(_Using)
    def using(self, **options: Any) -> Result:
        """The same run under other analysis options.

        An option that is left out keeps its value. None puts an option back to its default.

        Example:
            >>> result = wb.compare("iris", ["J48", "OneR"])
            >>> result.using(positive="Iris-setosa").scores()["precision"].tolist()
            [1.0, 1.0]
        """
        given = pick(AnalysisOptions, options)
        changed = replace(self.analysis.options, **{name: getattr(given, name) for name in options})
        run = self.run.without_positives() if "positive" in options else self.run
        command = with_options(run.provenance.command, {n: getattr(given, n) for n in options})
        run = replace(run, provenance=replace(run.provenance, command=command))
        return replace(self, run=run, options=changed)

    def select(
        self,
        datasets: str | Iterable[str] | None = None,
        classifiers: str | Iterable[str] | None = None,
    ) -> Result:
        """The run of these data sets and classifiers alone, in this order.

        Its tests are adjusted for fewer pairs, so choose them before you have seen the scores.

        Example:
            >>> result = wb.compare(["iris", "credit-g"], ["J48", "OneR", "ZeroR"])
            >>> result.select("iris", ["OneR", "J48"]).scores()["classifier"].tolist()
            ['OneR', 'J48']
        """
        run, options = narrowing.selected(self.run, datasets, classifiers), self.analysis.options
        if options.baseline not in run.classifiers:
            options = replace(options, baseline=None)
        if not any(options.positive in problem.labels for problem in run.problems):
            options = replace(options, positive=None)
        return Result(run, options, self.inputs)

    def disagreements(
        self, a: str, b: str, dataset: str | None = None, *, repeat: int = 1
    ) -> pd.DataFrame:
        """The rows that only one of two classifiers gets right. McNemar counts these.

        The index is that of your DataFrame. For other data, and in a run that was loaded, it is
        `row`: the position in the data, from 0.

        Example:
            >>> rows = wb.compare("iris", ["J48", "OneR"]).disagreements("J48", "OneR")
            >>> rows["right"].value_counts().to_dict()
            {'J48': 7, 'OneR': 1}
        """
        return narrowing.disagreements(self.run, self.run.problem(dataset), a, b, repeat)

    @property
    def notes(self) -> list[str]:
        """What could mislead, in the data or in the results.

        Example:
            >>> wb.compare("iris", "ZeroR").notes[-1]
            'iris: ZeroR did no better than always answering the majority class (33.33%).'
        """
        return cautions.notes(self.analysis)

    @property
    def failures(self) -> list[Failure]:
        """Each classifier that has no result on a data set, with the cause.

        Example:
            >>> [failure] = wb.compare("iris", ["J48", "SGD"]).failures
            >>> failure.classifier, failure.dataset
            ('SGD', 'iris')
        """
        return self.run.failures

    def table(self, name: str) -> pd.DataFrame:
        """Any table that `--table` takes, such as "classes", "intervals" or "ranks".

        Example:
            >>> wb.compare("iris", "J48").table("confusion")["weight"].tolist()
            [49.0, 1.0, 0.0, 0.0, 47.0, 3.0, 0.0, 2.0, 48.0]
        """
        view = self.presentation.view(name, self.analysis)
        return pd.DataFrame(view.by_column(self.analysis), columns=view.columns(self.analysis))

    def scores(self) -> pd.DataFrame:
        """One row per data set and classifier: pooled over folds, averaged over repeats.

        Example:
            >>> result = wb.compare("iris", ["J48", "OneR"])
            >>> result.scores()["kappa"].round(2).tolist()
            [0.94, 0.88]
        """
        return self.table("scores")

    def mcnemar(self) -> pd.DataFrame:
        """One row per data set and pair, from the first repeat.

        Example:
            >>> result = wb.compare("iris", ["J48", "OneR"])
            >>> result.mcnemar()[["a", "b", "n_sf", "n_fs"]].values.tolist()
            [['J48', 'OneR', 7, 1]]
        """
        return self.table("mcnemar")

    def verdicts(self) -> pd.DataFrame:
        """Each pair's difference in the metric, with its interval and p.

        `better` is empty unless the difference is significant.

        Example:
            >>> wb.compare("iris", ["J48", "ZeroR"]).verdicts()["better"].tolist()
            ['J48']
        """
        return self.table("verdicts")

    def predictions(self) -> pd.DataFrame:
        """One row per prediction, with a `p_<label>` column for each class.

        Example:
            >>> rows = wb.compare("iris", "J48").predictions()
            >>> len(rows.query("actual != predicted"))
            6
        """
        frames = [pd.DataFrame(piece) for piece in prediction_table.pieces(self.run)]
        whole = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
        return whole.reindex(columns=prediction_table.header(self.run))

    def cv(self, dataset: str | None = None) -> list[tuple[Ints, Ints]]:
        """The splits as (training rows, test rows), for scikit-learn's `cv=`.

        Example:
            >>> train, test = wb.compare("iris", "J48").cv()[0]
            >>> len(train), len(test)
            (135, 15)
        """
        self.run.require_predictions("cv()")
        problem = self.run.problem(dataset)
        if not problem.evaluations or problem.design.kind in ("test_set", "training_set"):
            raise InputError(
                f"{problem.name} has no splits of its rows: {problem.design.description}."
            )
        repeats = next(iter(problem.evaluations.values())).repeats
        return [*_splits(repeat, problem.recipe) for repeat in repeats]

    def report(self, classifier: str, dataset: str | None = None, *, repeat: int = 1) -> str:
        """Weka's report for one classifier, with the entropy lines and the model's text.

        Example:
            >>> print(wb.compare("iris", "J48").report("J48"))
            === Run information ===
            ...
            J48 pruned tree
            ...
        """
        problem = self.run.problem(dataset)
        evaluation = self.run.evaluation(problem, classifier)
        return evaluation_report(self.run, problem, evaluation, repeat)

    def render(self, format: str = "text", tables: str | list[str] | None = None) -> str:
        """The summary, or the named tables, as text, json, csv, markdown or latex.

        Example:
            >>> print(wb.compare("iris", "J48").render("markdown", "by_dataset"))
            ## Accuracy by data set
            ...
            | iris     | 96.00% |
            ...
        """
        return self.presentation.render(self.analysis, format, several(tables) if tables else [])

    def graph(self) -> Graph:
        """The triangle's points: interactive in a notebook, and to save in any format.

        Example:
            >>> result = wb.compare("iris", ["J48", "OneR"])
            >>> result.graph()
            <Entropy Triangle of 2 points>
        """
        return replace(graph_of(points.from_run(self.analysis)), inputs=self.inputs)

    def triangle(
        self,
        *,
        colour: str | None = None,
        split: bool = False,
        baseline: bool = True,
        ax: Axes | None = None,
    ) -> Figure:
        """The Entropy Triangle, coloured by "classifier", "dataset" or any metric.

        It is drawn on `ax`, if that is given.

        Example:
            >>> result = wb.compare("iris", ["J48", "OneR"])
            >>> result.triangle(colour="kappa").savefig("triangle.pdf", bbox_inches="tight")
        """
        return replace(self.graph(), colour=colour, split=split, baseline=baseline).figure(ax=ax)

    def figure(
        self,
        kind: str,
        classifier: str | None = None,
        dataset: str | None = None,
        *,
        ax: Axes | None = None,
    ) -> Figure:
        """A "confusion" or "mcnemar" heat map, "roc" or "pr" curves, or the "cd" diagram.

        "differences" has the verdict's intervals, "calibration" sets probabilities against real
        shares, and "threshold" has the metric against the threshold. For a numeric class,
        "predicted" plots predicted against true values. It is drawn on `ax`, if that is given.

        Example:
            >>> result = wb.compare("iris", ["J48", "OneR"])
            >>> result.figure("confusion", "J48").axes[0].get_title()
            'J48 on iris'
        """
        return figure(self.analysis, kind, classifier, dataset, ax)

    def save(self, folder: Pathish) -> None:
        """Write `run.zip` and `report.html` into a folder. An earlier run is replaced whole.

        Example:
            >>> wb.compare("iris", "J48").save("run")
            >>> import os
            >>> sorted(os.listdir("run"))
            ['report.html', 'run.zip']
        """
        archive, page = runfile.files_in(Path(folder).expanduser())
        outputs.check(archive, self.inputs)
        content = report_page(self.analysis, self.presentation).encode()
        with (
            staged(self._output(page)) as new_page,
            staged(archive) as new_archive,
        ):
            new_page.write_bytes(content)
            inputs = runfile.seen_from(archive.parent, self.inputs)
            runfile.write_run(new_archive, self.run, self.analysis.options, inputs)

    def save_predictions(self, path: Pathish) -> None:
        """Write the table of `predictions()` as CSV, which `score` reads back.

        Example:
            >>> wb.compare("iris", "J48").save_predictions("predictions.csv")
            >>> wb.score("predictions.csv").scores()["accuracy"].tolist()
            [0.96]
        """
        with (
            staged(self._output(path)) as scratch,
            scratch.open("w", encoding="utf-8", newline="") as file,
        ):
            file.writelines(prediction_table.csv_parts(self.run))

    def save_experimenter(self, path: Pathish) -> None:
        """Write each split's scores as ARFF for the Analyse tab of Weka's Experimenter.

        Example:
            >>> wb.compare("iris", "J48").save_experimenter("results.arff")
        """
        write(self._output(path), results_arff(self.analysis))

    def _output(self, path: Pathish) -> Path:
        target = runfile.apart_from_runs(Path(path).expanduser())
        outputs.check(target, self.inputs)
        return target

    def _overview(self) -> list[Element]:
        readings: list[Element] = [
            Paragraph(f"{p.name}: {p.reading}") for p in self.run.problems if p.reading
        ]
        remarks = [*(f"Note: {note}" for note in self.notes), *map(str, self.failures)]
        summary = self.presentation.summary(self.analysis)
        parts = summary + readings if is_sweep(self.analysis) else readings + summary
        return [*parts, *map(Paragraph, remarks)]

    def __repr__(self) -> str:
        return as_text(self._overview()).rstrip()

    def _repr_html_(self) -> str:
        return fragment(self._overview())


def _splits(repeat: Predictions, recipe: Recipe | None) -> Iterator[tuple[Ints, Ints]]:
    """A run records the test rows. Each fold trained on all the others."""
    rows = np.sort(repeat.row)
    if recipe and len(rows) != recipe.rows:
        if recipe.preparation.get("distinct"):
            raise InputError("A holdout of distinct rows does not record its training rows.")
        rows = np.arange(recipe.rows)
    for fold in repeat.folds():
        train = np.setdiff1d(rows, fold.row, assume_unique=True)
        if fold.train_sizes is not None and fold.train_sizes[fold.fold[0] - 1] != len(train):
            raise InputError(
                "cv() can only give splits that trained on each of the other rows once."
            )
        yield train, fold.row
