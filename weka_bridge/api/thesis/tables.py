"""The thesis's tables, rerun."""

from weka_bridge.api.thesis import claims as judged
from weka_bridge.api.thesis import printed
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS
from weka_plugins.formats.elements import (
    Element,
    Heading,
    Paragraph,
    Table,
    fixed,
    listing,
    percent,
)
from weka_plugins.tables import comparison

_OUR_READING = (
    "The thesis gives only counts, so each preparation is this project's reading, and the "
    "figures here differ from the printed ones."
)


def report(analysis: Analysis) -> list[Element]:
    five, elements = printed.untuned(analysis), datasets(analysis)
    for problem in five.run.problems:
        elements += [comparison.heading(problem), *comparison.scores(five, problem)]
        elements += comparison.z_matrix(five, problem, confidence=True)
    return elements + conclusions(analysis)


def conclusions(analysis: Analysis) -> list[Element]:
    five = printed.untuned(analysis)
    return [*rankings(five), *agreement(five), *z_scores(five), *claims(five), *tuning(analysis)]


def datasets(analysis: Analysis) -> list[Element]:
    rows = [
        [
            p.name,
            p.dataset_group,
            " / ".join(map(str, printed.PRINTED[p.name].shape)),
            f"{p.recipe.rows} / {p.recipe.attributes} / {len(p.labels)}",
            p.recipe.about,
        ]
        for p in analysis.run.problems
        if p.recipe
    ]
    absent = [name for name in printed.PRINTED if name not in (row[0] for row in rows)]
    caption = f"Rows / attributes / classes; our attributes leave out the class. {_OUR_READING}"
    caption += f" Not in this run: {listing(absent)}." if absent else ""
    header = ["Data set", "Group", "Thesis", "Ours", "Preparation"]
    return [Heading("The thesis's data sets"), Table(header, rows, caption, slice(2, 4))]


def _ranking(analysis: Analysis, group: str) -> str:
    members = [problem for problem in analysis.run.problems if problem.dataset_group == group]
    net = printed.mcnemar_ranking(analysis, members)
    plain = dict(zip(analysis.run.classifiers, printed.CLASSIFIERS, strict=True))
    return ", ".join(f"{plain[name]} ({value:+d})" for name, value in net.items())


def _groups(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys(problem.dataset_group for problem in analysis.run.problems))


def rankings(analysis: Analysis) -> list[Element]:
    rows = [[group, _ranking(analysis, group)] for group in _groups(analysis)]
    caption = "Best first, by McNemar arrows won minus lost on the group's data sets in this run."
    return [Heading("Ranking per group"), Table(["Group", "Ranking"], rows, caption, slice(0))]


def agreement(analysis: Analysis) -> list[Element]:
    metrics = printed.CHECKED_AGAINST
    rows = [
        [r.dataset, *(fixed(r.metrics[m], 2) for m in metrics)] for r in printed.agreement(analysis)
    ]
    caption = "Spearman's ρ between the McNemar ranking and each metric's: 1 is the same order."
    header = ["Data set", *(METRICS[metric].title() for metric in metrics)]
    return [Heading("Agreement of the rankings"), Table(header, rows, caption)]


def z_scores(analysis: Analysis) -> list[Element]:
    columns: dict[str, list[str]] = {}
    pairs: dict[str, None] = {}
    for r in printed.printed_beside_ours(analysis):
        pairs[f"{r.a} and {r.b}"] = None
        theirs = fixed(r.printed_z, 2) + ("!" if r.impossible else "")
        columns.setdefault(r.dataset, []).append(f"{theirs} / {fixed(r.z, 2):>5}")
    elements: list[Element] = [Heading("Printed z / our z")]
    for group in _groups(analysis):
        names = [name for name in columns if printed.PRINTED[name].group == group]
        rows = [list(row) for row in zip(pairs, *(columns[name] for name in names), strict=True)]
        elements.append(Table(["Pair", *names], rows))
    limit = (
        "! Impossible: on the thesis's n rows, z cannot pass (n − 1)/√n. The printed matrices "
        f"carry no names or arrows, so the order of the data sets is assumed. {_OUR_READING}"
    )
    return [*elements, Paragraph(limit)]


def claims(analysis: Analysis) -> list[Element]:
    found = [
        Paragraph(f"Claim {r.number}, {r.verdict.upper()}: {r.claim} Here {r.evidence}.")
        for r in judged.judge(analysis)
    ]
    rules = f"Rules, with α = {analysis.options.alpha:g}: {judged.RULES} {_OUR_READING}"
    return [Heading("The eight claims"), *found, Paragraph(rules)]


def tuning(analysis: Analysis) -> list[Element]:
    """Accuracy and ranking before and after tuning, if the run has tuned classifiers."""
    if printed.TUNED[0] not in analysis.run.classifiers:
        return []
    plain, tuned = printed.untuned(analysis), analysis.among(printed.TUNED)
    rows = []
    for problem in analysis.run.problems:
        accuracy = {
            n: percent(analysis.comparable(c, "accuracy")) for n, c in problem.evaluations.items()
        }
        both = zip(printed.CLASSIFIERS, printed.TUNED, strict=True)
        rows.append(
            [problem.name, *(" → ".join(accuracy.get(n, "?") for n in pair) for pair in both)]
        )
    elements: list[Element] = [
        Heading("Does tuning change the ranking?"),
        Table(["Data set", *printed.CLASSIFIERS], rows, "Accuracy with defaults → tuned."),
    ]
    for group in _groups(analysis):
        before, after = (_places(each, group) for each in (plain, tuned))
        elements.append(
            Paragraph(
                f"On the {group} group the ranking {'stays' if before == after else 'changes'}. "
                f"Defaults: {_ranking(plain, group)}. Tuned: {_ranking(tuned, group)}."
            )
        )
    options = {c.classifier: c.model.options for _, c in tuned.run.evaluations()}
    grids = [
        [name, options[name].partition(" -- ")[0]] for name in printed.TUNED if name in options
    ]
    caption = "Each training fold is tuned by itself; the test fold is never seen."
    return [*elements, Table(["Classifier", "Grid"], grids, caption, slice(0))]


def _places(analysis: Analysis, group: str) -> list[int]:
    net = printed.mcnemar_ranking(
        analysis, [p for p in analysis.run.problems if p.dataset_group == group]
    )
    return [sum(other > net[name] for other in net.values()) for name in analysis.run.classifiers]
