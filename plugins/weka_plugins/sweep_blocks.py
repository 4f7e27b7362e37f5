"""Tables over all data sets: the Experimenter's, and the ranking with its tests."""

import math
from collections import Counter
from collections.abc import Sequence

from weka_metrics import across, pairs, ranking
from weka_metrics.analysis import Analysis
from weka_metrics.registry import METRICS
from weka_metrics.run import Problem, Record
from weka_plugins.blocks import (
    Block,
    Heading,
    Paragraph,
    Table,
    fixed,
    listing,
    metric_value,
    p_value,
)
from weka_plugins.comparison_blocks import TEST_NAMES, shown


def _footnote(rows: list[list[str]]) -> str:
    return " † Flattered by unclassified rows." * any("†" in c for row in rows for c in row[1:])


def by_dataset(analysis: Analysis) -> list[Block]:
    """The chosen metric in one table, with a row per data set."""
    metric, names = analysis.settings.metric, analysis.run.classifiers
    rows = [
        [
            p.name,
            *(shown(analysis, p.cells[n], metric) if n in p.cells else "no result" for n in names),
        ]
        for p in analysis.run.problems
    ]
    caption = "Pooled over all tested rows, and averaged over any repeats."
    caption += _footnote(rows)
    return [
        Heading(f"{METRICS[metric].title()} by data set"),
        Table(["Data set", *names], rows, caption),
    ]


def experimenter(analysis: Analysis) -> list[Block]:
    """Mean ± standard deviation, with v and * against the baseline."""
    settings, run = analysis.settings, analysis.run
    metric, baseline = METRICS[settings.metric], settings.baseline or run.classifiers[0]
    names = [baseline, *(name for name in run.classifiers if name != baseline)]
    scale, digits = (100, 2) if metric.percent else (1, 4)
    tally: Counter[tuple[str, str | None]] = Counter()

    def entry(problem: Problem, record: Record | None) -> str:
        if record is None:
            return "no result  "
        name = record["classifier"]
        if not math.isnan(record["p"]):
            tally[name, record["mark"]] += 1
        flattered = analysis.flattered(problem.cells[name], settings.metric)
        mean, deviation = (fixed(scale * record[key], digits) for key in ("mean", "std"))
        return f"{mean} ± {deviation} {'†' if flattered else record['mark'] or ' '}"

    rows = []
    for problem in run.problems:
        records = {record["classifier"]: record for record in pairs.experimenter(analysis, problem)}
        rows.append([problem.name, *(entry(problem, records.get(name)) for name in names)])
    counts = ("/".join(str(tally[name, mark]) for mark in ("v", None, "*")) for name in names[1:])
    rows.append(["(v/ /*)", "", *(f"({each})  " for each in counts)])
    tests = {TEST_NAMES["5x2cv" if p.test == "5x2cv" else "corrected_t"] for p in run.problems}
    caption = (
        f"Mean ± standard deviation of the scores of single splits. v is significantly higher than "
        f"{baseline} and * lower ({listing(sorted(tests))}, α = {settings.alpha:g}, unadjusted as "
        "in Weka's Experimenter). The last line counts only the pairs that could be tested."
    )
    caption += _footnote(rows)
    title = f"{metric.title()}{' (%)' * metric.percent} of single splits"
    return [Heading(title), Table(["Data set", *names], rows, caption)]


def ranks(
    analysis: Analysis, problems: Sequence[Problem] | None = None, title: str = "Across data sets"
) -> list[Block]:
    """Mean ranks, Friedman's test and the pairwise tests."""
    standings, settings = across.standings(analysis, problems), analysis.settings
    left_out = f" Left out: {'; '.join(standings.left_out)}." if standings.left_out else ""
    if not standings.ranks:
        needs = "A ranking needs two classifiers with results on two different data sets."
        return [Heading(title), Paragraph(needs + left_out)]
    metric = METRICS[settings.metric].title()
    rows = [
        [
            *(r["classifier"], fixed(r["mean_rank"], 2), metric_value(settings.metric, r["mean"])),
            f"{r['wins']}/{r['losses']}",
            f"{r['mcnemar_wins']}/{r['mcnemar_losses']}",
        ]
        for r in standings.ranks
    ]
    header = [
        "Classifier",
        "Mean rank",
        f"Mean {metric}",
        "Significant won/lost",
        "McNemar won/lost",
    ]
    caption = (
        f"Ranked by pooled {metric} on {len(standings.datasets)} data sets; 1 is best. "
        "Won and lost count pairs on single data sets: significant verdicts, and all McNemar "
        f"arrows.{left_out}"
    )
    return [Heading(title), Table(header, rows, caption), *_tests(analysis, standings)]


def _tests(analysis: Analysis, standings: across.Standings) -> list[Block]:
    [friedman], alpha, n = standings.friedman, analysis.settings.alpha, len(standings.datasets)
    if not friedman["can_reject"]:
        meaning = f"{n} data sets are too few for this test ever to find a difference."
    elif friedman["p"] <= alpha:
        meaning = "The classifiers do not all perform alike."
    else:
        meaning = "The differences in rank could be chance."
    text = f"Friedman χ² = {friedman['chi_squared']:.2f}, p = {p_value(friedman['p'])}. {meaning}"
    nemenyi = analysis.settings.nemenyi
    test = "Nemenyi's test" if nemenyi else "Wilcoxon's signed-rank test with Holm"
    if not standings.can_reject:
        needed = ranking.wilcoxon_needs(len(standings.posthoc), alpha)
        text += f" With {n} data sets, {test} could not tell any pair apart, however different"
        return [Paragraph(text + ("." if nemenyi else f": it needs at least {needed}."))]
    rows = [
        [r["a"], r["b"], p_value(r["p"]), p_value(r["p_holm"]), r["better"] or ""]
        for r in standings.posthoc
    ]
    header = ["A", "B", "p", "p (adjusted)", "Better"]
    return [Paragraph(text), Table(header, rows, f"{test}, α = {alpha:g}.", slice(2, 4))]
