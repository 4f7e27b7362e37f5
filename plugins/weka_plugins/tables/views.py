"""Every table by name, as records for programs and as elements for people."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from weka_metrics import claims, thesis
from weka_metrics.errors import InputError, choose
from weka_metrics.inference import across, cautions, experimenter, pairs
from weka_metrics.inference.intervals import Interval, intervals
from weka_metrics.inference.verdicts import Verdict, verdicts
from weka_metrics.run import Problem, Record
from weka_metrics.scores import analysis as cell_records
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS
from weka_plugins import thesis_blocks
from weka_plugins.formats import rendering
from weka_plugins.formats.data_formats import as_csv, as_json
from weka_plugins.formats.elements import Element, Heading, Table
from weka_plugins.tables import comparison, details, differences, sweep
from weka_plugins.tables.verdict import verdict


@dataclass(frozen=True)
class View:
    records: Callable[[Analysis], list[Record]]
    elements: Callable[[Analysis], list[Element]]
    columns: tuple[str, ...] = ("dataset", "classifier")
    """The main columns, which even an empty table has."""


def _each(rows: Callable[[Analysis, Problem], Sequence[Any]]) -> Callable[[Analysis], list[Record]]:
    return lambda analysis: _plain(r for p in analysis.run.problems for r in rows(analysis, p))


def _plain(rows: Iterable[Any]) -> list[Record]:
    return [row if isinstance(row, dict) else dict(vars(row)) for row in rows]


def _columns(row: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(row))


def _sections(
    *parts: Callable[[Analysis, Problem], list[Element]],
) -> Callable[[Analysis], list[Element]]:
    return lambda analysis: [
        element
        for problem in analysis.run.problems
        for element in [
            comparison.heading(problem),
            *(b for part in parts for b in part(analysis, problem)),
        ]
    ]


def _datasets(analysis: Analysis) -> list[Record]:
    return [
        {
            "dataset": p.name,
            "group": p.dataset_group,
            "reading": p.reading,
            "protocol": p.design.description,
        }
        | {
            "k": len(p.labels),
            "source": p.recipe and p.recipe.source,
            "sha256": p.recipe and p.recipe.sha256,
        }
        | {"positive": analysis.options_on(p).positive, "verdict": verdict(analysis, p)}
        for p in analysis.run.problems
    ]


def _dataset_elements(analysis: Analysis) -> list[Element]:
    rows = [[p.name, p.reading, p.design.description] for p in analysis.run.problems]
    return [
        Heading("Data sets"),
        Table(["Data set", "Read as", "Protocol"], rows, numeric=slice(0)),
    ]


_SCORE_COLUMNS = ("dataset", "classifier", "n", "unclassified", *METRICS)
_MCNEMAR_COLUMNS = (
    "dataset",
    "a",
    "b",
    "n_ss",
    "n_sf",
    "n_fs",
    "n_ff",
    "z",
    "p_exact",
    "p_holm",
    "better",
)
VIEWS = {
    "scores": View(_each(cell_records.scores), _sections(comparison.scores), _SCORE_COLUMNS),
    "mcnemar": View(
        _each(pairs.mcnemar),
        _sections(comparison.z_matrix, details.disagreements),
        _MCNEMAR_COLUMNS,
    ),
    "cochran": View(_each(pairs.cochran), _sections(details.cochran)),
    "verdicts": View(_each(verdicts), _sections(differences.every_pair), _columns(Verdict)),
    "measures": View(_each(cell_records.scores), _sections(details.measures)),
    "classes": View(_each(cell_records.per_class), _sections(details.classes)),
    "confusion": View(_each(cell_records.confusion), _sections(details.confusion)),
    "intervals": View(_each(intervals), _sections(details.intervals), _columns(Interval)),
    "models": View(_each(cell_records.models), _sections(details.models)),
    "folds": View(_each(cell_records.fold_scores), _sections(details.folds)),
    "by_dataset": View(_each(cell_records.scores), sweep.by_dataset),
    "experimenter": View(_each(experimenter.split_scores), sweep.experimenter),
    "ranks": View(lambda analysis: across.standings(analysis).ranks, sweep.ranks),
    "friedman": View(lambda analysis: across.standings(analysis).friedman, sweep.ranks),
    "posthoc": View(lambda analysis: _plain(across.standings(analysis).posthoc), sweep.ranks),
    "datasets": View(_datasets, _dataset_elements),
    "printed": View(thesis.printed_beside_ours, thesis_blocks.printed),
    "agreement": View(thesis.agreement, thesis_blocks.agreement),
    "claims": View(claims.judge, thesis_blocks.claims),
}
_THESIS_VIEWS = ("printed", "agreement", "claims")
_RENDERERS = {
    "text": rendering.as_text,
    "markdown": rendering.as_markdown,
    "latex": rendering.as_latex,
}
FORMATS = (*_RENDERERS, "json", "csv")


def view(analysis: Analysis, name: str) -> View:
    name = choose(name, VIEWS, "table")
    if name in _THESIS_VIEWS and not thesis.is_thesis(analysis.run):
        raise InputError(f"Only a run of the thesis has the table '{name}'.")
    return VIEWS[name]


def overview(analysis: Analysis) -> list[Element]:
    """What follows the single data sets: whatever tables over all of them apply."""
    problems = analysis.run.problems
    elements = sweep.by_dataset(analysis) if len(problems) > 1 else []
    if len(problems) > 1 and len(analysis.run.classifiers) > 1:
        elements += sweep.ranks(analysis)
    groups = dict.fromkeys(problem.dataset_group for problem in problems)
    for group in filter(None, groups if len(groups) > 1 else ()):
        members = [problem for problem in problems if problem.dataset_group == group]
        elements += sweep.ranks(analysis, members, f"Across the group {group}")
    return elements


def summary(analysis: Analysis) -> list[Element]:
    """The report that is shown when no table is named."""
    if thesis.is_thesis(analysis.run):
        return thesis_blocks.report(analysis)
    each = _sections(comparison.scores, comparison.z_matrix, differences.answer)
    return each(analysis) + overview(analysis)


def check_request(format: str, tables: Sequence[str]) -> None:
    """Refuse a format or a table that cannot be given, before any work is done for it."""
    for name in tables:
        choose(name, VIEWS, "table")
    if choose(format, FORMATS, "format") == "csv" and len(tables) > 1:
        raise InputError("A CSV file holds one table. Name only one, or choose the format json.")


def render(analysis: Analysis, format: str = "text", tables: Sequence[str] = ()) -> str:
    """The named tables, or the summary. For CSV the summary is the scores."""
    check_request(format, tables)
    format, names = format.lower(), [name.lower() for name in tables]
    if format == "csv":
        only = view(analysis, names[0] if names else "scores")
        return as_csv(only.records(analysis)) or ",".join(only.columns) + "\n"
    if format == "json":
        return as_json(_document(analysis, names)) + "\n"
    makers = dict.fromkeys(view(analysis, name).elements for name in names)
    elements = [element for make in makers for element in make(analysis)]
    return _RENDERERS[format](elements if names else summary(analysis))


def render_table(
    format: str,
    name: str,
    records: list[Record],
    elements: list[Element],
    more: Record | None = None,
) -> str:
    """A table that is not one of a run's views, in the same formats. `more` joins it in JSON."""
    format = choose(format, FORMATS, "format")
    if format == "json":
        return as_json({name: records} | (more or {})) + "\n"
    return as_csv(records) if format == "csv" else _RENDERERS[format](elements)


def _document(analysis: Analysis, extra: list[str]) -> Record:
    run = analysis.run
    names = ["datasets", "scores", "mcnemar", "cochran", "verdicts", "ranks", "friedman", "posthoc"]
    names += [*_THESIS_VIEWS] * thesis.is_thesis(run) + extra
    models = {evaluation.classifier: evaluation.model for _, evaluation in run.evaluations()}
    return {name: view(analysis, name).records(analysis) for name in dict.fromkeys(names)} | {
        "classifiers": [
            {"classifier": name, "scheme": model.scheme, "options": model.options}
            for name, model in models.items()
        ],
        "notes": cautions.notes(analysis),
        "failures": [asdict(failure) for failure in run.failures],
        "versions": run.provenance.versions,
    }
