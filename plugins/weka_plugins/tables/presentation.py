"""What the reports of a run hold, and their text in each format."""

from collections.abc import Mapping, Sequence

from weka_metrics.errors import InputError, choose
from weka_metrics.inference import cautions
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis, only_for_labels
from weka_metrics.scores.reported import reported
from weka_plugins.formats import rendering
from weka_plugins.formats.data_formats import as_csv, as_json, by_column, csv_lines
from weka_plugins.formats.elements import Element, Paragraph, Table
from weka_plugins.tables import comparison, differences, paper, sweep
from weka_plugins.tables.views import NUMERIC_VIEWS, REPORTED_VIEWS, VIEWS, View, sections

_NEEDS_PREDICTIONS = (
    "These are scores without their predictions. A verdict on a single data set, McNemar's test, "
    "intervals, curves and further metrics need each row's prediction, and so another run."
)
_MORE_TABLES = (
    "For each data set, ask for the table scores, verdicts or mcnemar. The table ranks has each "
    "pair's test across the data sets."
)
_FEW_DATASETS = 3


def is_sweep(analysis: Analysis) -> bool:
    """Whether the data sets are too many to go through one by one."""
    return len(analysis.run.problems) > _FEW_DATASETS


class Presentation:
    """That of any run. A built-in study adds tables and a summary of its own in a subclass."""

    views: Mapping[str, View] = VIEWS
    in_json: Sequence[str] = (
        *("datasets", "scores", "mcnemar", "cochran", "verdicts"),
        *("ranks", "friedman", "posthoc"),
    )

    def summary(self, analysis: Analysis) -> list[Element]:
        """What is shown when no table is named."""
        if is_sweep(analysis):
            more = sweep.ranks(analysis) if analysis.options.rope else []
            return [*self.opening(analysis), *more, Paragraph(_MORE_TABLES)]
        each = sections(comparison.scores, comparison.z_matrix, differences.answer)
        return each(analysis) + sweep.overview(analysis)

    def opening(self, analysis: Analysis) -> list[Element]:
        """The overall answer for many data sets, and one table."""
        answers = [sweep.answer(analysis)] + [
            f"In the group {group}: {sweep.answer(analysis, members)}"
            for group, members in sweep.groups(analysis).items()
        ]
        several = len(analysis.run.classifiers) > 1
        [table] = paper.table(analysis)
        plain = Table(**vars(table))  # A summary in LaTeX needs no package.
        return [*map(Paragraph, answers if several else []), plain]

    def overview(self, analysis: Analysis) -> list[Element]:
        """What the page shows of all data sets together, besides their table."""
        return sweep.rankings(analysis)

    def z_matrix(self, analysis: Analysis, problem: Problem) -> list[Element]:
        return comparison.z_matrix(analysis, problem)

    def preface(self, analysis: Analysis) -> list[Element]:
        """What a reader of the page must know before the verdicts."""
        return []

    def tested(self, analysis: Analysis) -> Analysis:
        """The analysis of those classifiers that the page tests against each other."""
        return analysis

    def view(self, name: str, analysis: Analysis) -> View:
        """The table of this name, or an error that says why the run has none."""
        name = choose(name, self.views, "table")
        if name not in (available := self._available(analysis)):
            analysis.run.require_predictions(f"The table {name}")
            raise only_for_labels(f"The table {name}")
        return available[name]

    def _available(self, analysis: Analysis) -> Mapping[str, View]:
        if analysis.run.reported:
            return REPORTED_VIEWS
        return NUMERIC_VIEWS if analysis.run.numeric else self.views

    def check_request(self, format: str, tables: Sequence[str]) -> None:
        """Refuse a format or a table that cannot be given, before any work is done for it."""
        for name in tables:
            choose(name, self.views, "table")
        if rendering.known_format(format) == "csv" and len(tables) > 1:
            raise InputError(
                "A CSV file holds one table. Name only one, or choose the format json."
            )

    def render(self, analysis: Analysis, format: str, tables: Sequence[str]) -> str:
        """The named tables, or the summary. For CSV the summary is the scores."""
        self.check_request(format, tables)
        format, names = rendering.known_format(format), [name.strip().lower() for name in tables]
        if format == "csv":
            view = self.view(names[0] if names else "scores", analysis)
            return as_csv(view.by_column(analysis)) or csv_lines([view.columns(analysis)])
        if format == "json":
            return as_json(self._document(analysis, names)) + "\n"
        if not names:
            return rendering.as_prose(format, self.summary(analysis))
        makers = dict.fromkeys(self.view(name, analysis).elements for name in names)
        return rendering.as_prose(format, [*make(analysis) for make in makers])

    def _document(self, analysis: Analysis, extra: list[str]) -> dict[str, object]:
        usual = (name for name in self.in_json if name in self._available(analysis))
        run, names = analysis.run, dict.fromkeys([*usual, *extra])
        models = {each.classifier: each.model for _, each in run.evaluations()}
        return {
            **{name: self.view(name, analysis).by_column(analysis) for name in names},
            "classifiers": [
                {"classifier": name, "scheme": model.scheme, "options": model.options}
                for name, model in models.items()
            ],
            "notes": cautions.notes(analysis),
            "failures": [*map(by_column, run.failures)],
            "versions": run.provenance.versions,
        }


class ExperimenterPresentation(Presentation):
    """That of a rerun setup, which also has the table that its author saw in Weka."""

    in_json = (*Presentation.in_json, "experimenter")

    def summary(self, analysis: Analysis) -> list[Element]:
        return super().summary(analysis) + sweep.experimenter(analysis)

    def overview(self, analysis: Analysis) -> list[Element]:
        return super().overview(analysis) + sweep.experimenter(analysis)


class ReportedPresentation(Presentation):
    """That of scores without their predictions."""

    in_json = ExperimenterPresentation.in_json

    def overview(self, analysis: Analysis) -> list[Element]:
        run = analysis.run
        has_test = any(reported(each).test_to_train for _, each in run.evaluations())
        table = sweep.experimenter(analysis) if has_test else sweep.by_dataset(analysis)
        ranks = sweep.ranks(analysis) if len(run.problems) > 1 and len(run.classifiers) > 1 else []
        return [*table, *ranks, Paragraph(_NEEDS_PREDICTIONS)]

    def summary(self, analysis: Analysis) -> list[Element]:
        several = is_sweep(analysis) and len(analysis.run.classifiers) > 1
        return [Paragraph(sweep.answer(analysis))] * several + self.overview(analysis)
