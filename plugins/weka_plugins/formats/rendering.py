"""Elements as text, Markdown or LaTeX, and a single table in any format."""

import textwrap
import unicodedata
from collections.abc import Callable, Iterable

from weka_metrics.errors import choose
from weka_plugins.formats import escaping
from weka_plugins.formats.data_formats import as_csv, as_json, by_column
from weka_plugins.formats.elements import Element, Heading, Paragraph, Table

_TEXT_WIDTH = 96


def as_text(elements: Iterable[Element]) -> str:
    return _render(elements, _text_heading, _wrapped, _text_table)


def as_markdown(elements: Iterable[Element]) -> str:
    escape = escaping.for_markdown
    return _render(elements, lambda text: f"## {escape(text)}", escape, _markdown_table)


def as_latex(elements: Iterable[Element]) -> str:
    """A fragment to `\\input`, which needs no package."""
    escape = escaping.for_latex
    return _render(elements, lambda text: rf"\subsection*{{{escape(text)}}}", escape, _latex_table)


_PROSE = {"text": as_text, "markdown": as_markdown, "latex": as_latex}
FORMATS = (*_PROSE, "json", "csv")


def known_format(format: str) -> str:
    return choose(format, FORMATS, "format")


def as_prose(format: str, elements: Iterable[Element]) -> str:
    """In one of the formats that are for people."""
    return _PROSE[format](elements)


def single_table(
    format: str, name: str, rows: Iterable[object], elements: list[Element], **more: object
) -> str:
    """Typed rows for programs, or else their elements for people. `more` joins them in JSON."""
    format, columns = known_format(format), [*map(by_column, rows)]
    if format == "json":
        return as_json({name: columns, **more}) + "\n"
    return as_csv(columns) if format == "csv" else as_prose(format, elements)


def _render(
    elements: Iterable[Element],
    heading: Callable[[str], str],
    paragraph: Callable[[str], str],
    table: Callable[[Table], str],
) -> str:
    parts = []
    for element in elements:
        match element:
            case Heading(text):
                parts.append(heading(text))
            case Paragraph(text):
                parts.append(paragraph(text))
            case Table():
                parts += [table(element), paragraph(element.caption)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        (unicodedata.east_asian_width(c) in "WF") + (not unicodedata.combining(c)) for c in text
    )


def _aligned(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    rows = [[escape(cell) for cell in row] for row in (table.header, *table.rows)]
    for index in range(len(table.header)):
        width, right = max(_width(row[index]) for row in rows), table.is_numeric(index)
        for row in rows:
            gap = " " * (width - _width(row[index]))
            row[index] = gap + row[index] if right else row[index] + gap
    return rows


def _wrapped(text: str) -> str:
    return textwrap.fill(escaping.printable(text), _TEXT_WIDTH, break_on_hyphens=False)


def _text_heading(text: str) -> str:
    return f"=== {escaping.printable(text)} ==="


def _text_table(table: Table) -> str:
    header, *rows = _aligned(table, escaping.printable)
    rule = ["-" * _width(cell) for cell in header]
    return "\n".join("  ".join(row).rstrip() for row in (header, rule, *rows))


def _markdown_table(table: Table) -> str:
    header, *rows = _aligned(table, escaping.for_markdown)
    rule = [
        "-" * max(_width(cell) - 1, 2) + (":" if table.is_numeric(index) else "-")
        for index, cell in enumerate(header)
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _latex_table(table: Table) -> str:
    header, *rows = (" & ".join(row) + r" \\" for row in _aligned(table, escaping.for_latex))
    columns = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.header)))
    body = [r"\hline", header, r"\hline", *rows, r"\hline"]
    opening = [
        r"\begin{center}\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{{columns}}}",
    ]
    return "\n".join([*opening, *body, r"\end{tabular}", r"\end{center}"])
