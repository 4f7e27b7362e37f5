"""Every table by name, as rows for programs and as elements for people."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

from weka_metrics.inference import across, experimenter, pairs
from weka_metrics.inference.intervals import Interval, intervals
from weka_metrics.inference.verdicts import Verdict, verdicts
from weka_metrics.run import Problem
from weka_metrics.scores import reported, rows
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import CLASS_VALUES
from weka_plugins.formats.data_formats import by_column
from weka_plugins.formats.elements import Element, Table
from weka_plugins.formats.rendering import in_plain_text
from weka_plugins.tables import comparison, datasets, details, differences, methods, paper, sweep

RowsOf = Callable[[Analysis], Iterable[object]]
Elements = Callable[[Analysis], list[Element]]


@dataclass(frozen=True)
class View:
    row: Any
    """The dataclass of its rows."""
    rows: RowsOf
    elements: Elements
    metrics: tuple[str, ...] = ()
    """The columns of the rows' field `metrics`, unless they are all that apply."""

    def columns(self, analysis: Analysis) -> list[str]:
        """Even an empty table has these."""
        names: list[str] = []
        for each in fields(self.row):
            names += (self.metrics or analysis.metrics) if each.name == "metrics" else [each.name]
        return names

    def by_column(self, analysis: Analysis) -> list[dict[str, object]]:
        return [*map(by_column, self.rows(analysis))]


class WideView(View):
    """One whose rows are the texts of its table, followed by the caption."""

    def columns(self, analysis: Analysis) -> list[str]:
        return self._names(self._table(analysis))

    @staticmethod
    def _names(table: Table) -> list[str]:
        first, *names = table.header
        return [first if "dataset" in names else "dataset", *names]

    def _table(self, analysis: Analysis) -> Table:
        [table] = (each for each in self.elements(analysis) if isinstance(each, Table))
        return in_plain_text(table)

    def by_column(self, analysis: Analysis) -> list[dict[str, object]]:
        table = self._table(analysis)
        names = self._names(table)
        rows = ([name, *(" ".join(cell.split()) for cell in cells)] for name, *cells in table.rows)
        lines = [*rows, [table.caption, *[""] * (len(names) - 1)]]
        return [dict(zip(names, line, strict=True)) for line in lines]


def sections(*parts: Callable[[Analysis, Problem], list[Element]]) -> Elements:
    """These parts under the heading of each data set."""

    def elements(analysis: Analysis) -> list[Element]:
        found: list[Element] = []
        for problem in analysis.run.problems:
            found.append(comparison.heading(problem))
            for part in parts:
                found += part(analysis, problem)
        return found

    return elements


def _each(of_problem: Callable[[Analysis, Problem], Iterable[object]]) -> RowsOf:
    return lambda analysis: (*of_problem(analysis, p) for p in analysis.run.problems)


VIEWS = {
    "scores": View(rows.ScoreRow, _each(rows.scores), sections(comparison.scores)),
    "mcnemar": View(
        pairs.McNemarRow, _each(pairs.mcnemar), sections(comparison.z_matrix, details.disagreements)
    ),
    "cochran": View(pairs.CochranRow, _each(pairs.cochran), sections(details.cochran)),
    "verdicts": View(Verdict, _each(verdicts), sections(differences.every_pair)),
    "measures": View(rows.ScoreRow, _each(rows.scores), sections(details.measures)),
    "classes": View(
        rows.ClassRow, _each(rows.classes), sections(details.classes), tuple(CLASS_VALUES)
    ),
    "confusion": View(rows.ConfusionRow, _each(rows.confusion), sections(details.confusion)),
    "intervals": View(Interval, _each(intervals), sections(details.intervals)),
    "models": View(rows.ModelRow, _each(rows.models), sections(details.models)),
    "folds": View(rows.FoldRow, _each(rows.folds), sections(details.folds)),
    "by_dataset": View(rows.ScoreRow, _each(rows.scores), sweep.by_dataset),
    "experimenter": View(
        experimenter.SplitScores, _each(experimenter.split_scores), sweep.experimenter
    ),
    "ranks": View(across.Rank, lambda each: across.standings(each).ranks, sweep.ranks_with_groups),
    "friedman": View(
        across.Friedman, lambda each: across.standings(each).friedman, sweep.ranks_with_groups
    ),
    "posthoc": View(
        across.Posthoc, lambda each: across.standings(each).posthoc, sweep.ranks_with_groups
    ),
    "datasets": View(datasets.DatasetRow, datasets.rows, datasets.table),
    "paper": WideView(None, lambda _: (), paper.table),
    "methods": View(methods.MethodsRow, methods.rows, methods.elements),
}


_NUMERIC_SCORES = View(rows.NumericScoreRow, _each(rows.numeric_scores), VIEWS["scores"].elements)
NUMERIC_VIEWS = {
    name: view
    for name, view in VIEWS.items()
    if name not in ("mcnemar", "cochran", "classes", "confusion")
} | {
    "scores": _NUMERIC_SCORES,
    "measures": _NUMERIC_SCORES,
    "by_dataset": replace(_NUMERIC_SCORES, elements=sweep.by_dataset),
}


_REPORTED_SCORES = View(reported.ReportedRow, _each(reported.rows), sweep.by_dataset)
REPORTED_VIEWS = {
    name: VIEWS[name]
    for name in ("experimenter", "ranks", "friedman", "posthoc", "paper", "methods")
} | {
    "scores": _REPORTED_SCORES,
    "by_dataset": _REPORTED_SCORES,
}
