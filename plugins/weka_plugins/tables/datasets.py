"""How each data set was read and split."""

from collections.abc import Iterator
from dataclasses import dataclass

from weka_metrics.scores.analysis import Analysis
from weka_plugins.formats.elements import Element, Heading, Table
from weka_plugins.tables.verdict import verdict


@dataclass(frozen=True)
class DatasetRow:
    dataset: str
    group: str
    reading: str
    protocol: str
    k: int
    source: str | None
    sha256: str | None
    positive: str | None
    verdict: str


def rows(analysis: Analysis) -> Iterator[DatasetRow]:
    for problem in analysis.run.problems:
        yield DatasetRow(
            problem.name,
            problem.dataset_group,
            problem.reading,
            problem.design.description,
            len(problem.labels),
            problem.recipe.source if problem.recipe else None,
            problem.recipe.sha256 if problem.recipe else None,
            analysis.options_on(problem).positive,
            verdict(analysis, problem),
        )


def table(analysis: Analysis) -> list[Element]:
    lines = [[p.name, p.reading, p.design.description] for p in analysis.run.problems]
    header = ["Data set", "Read as", "Protocol"]
    return [Heading("Data sets"), Table(header, lines, numeric=slice(0))]
