"""One data set's answer: the scores, the z-score matrix, and the verdict in words."""

import math

from weka_metrics import pairs
from weka_metrics.analysis import Analysis
from weka_metrics.registry import METRICS
from weka_metrics.run import Cell, Problem, Record
from weka_plugins.blocks import (
    Block,
    Heading,
    Paragraph,
    Table,
    count,
    fixed,
    listing,
    metric_value,
    p_value,
    percent,
)

TEST_NAMES = {
    "mcnemar": "exact McNemar test",
    "corrected_t": "corrected resampled t-test",
    "5x2cv": "5×2cv t-test",
}
_LONGEST_COLUMN_NAME = 14
_MOST_NAMED_LOSERS = 12


def heading(problem: Problem) -> Heading:
    return Heading(f"{problem.name}: {problem.protocol}")


def left_out(analysis: Analysis, problem: Problem) -> str:
    """A sentence for a caption that names the classifiers with no result, if any."""
    absent = [name for name in analysis.run.classifiers if name not in problem.cells]
    return f" Left out, with no result: {listing(absent)}." if absent else ""


def pooling(problem: Problem) -> str:
    repeats = max((len(cell.repeats) for cell in problem.cells.values()), default=1)
    return "Pooled over all tested rows" + f", mean of {repeats} repeats" * (repeats > 1) + "."


def shown(analysis: Analysis, cell: Cell, metric: str) -> str:
    """A metric's value, marked where unclassified rows flatter it."""
    value = analysis.pooled(cell, [metric])[metric]
    return metric_value(metric, value) + "†" * analysis.flattered(cell, metric)


def scores(analysis: Analysis, problem: Problem) -> list[Block]:
    """The headline metrics, and those that the data or the options make relevant."""
    cells, settings = list(problem.cells.values()), analysis.settings
    if not cells:
        return [Paragraph("No classifier finished.")]
    first = cells[0].repeats[0]
    metrics = ["accuracy", *["accuracy_by_rows"] * first.weighted, "kappa", "rmse"]
    metrics += ["average_cost"] * (first.cost is not None)
    metrics += ["sensitivity", "specificity", "precision", "f_beta"] * bool(settings.positive)
    metrics = list(dict.fromkeys([*metrics, *{settings.metric} - {"ema", "nit"}, "ema", "nit"]))
    counts = [analysis.pooled(cell, metrics) for cell in cells]
    columns = {METRICS[m].title(): [shown(analysis, cell, m) for cell in cells] for m in metrics}
    chances = [analysis.chance(cell) for cell in cells]
    columns["EMA by chance"] = [fixed(chance["ema_chance"]) for chance in chances]
    columns["NIT by chance"] = [fixed(chance["nit_chance"]) for chance in chances]
    caption = f"{pooling(problem)} n = {count(counts[0]['n'])}, k = {len(problem.labels)}."
    if settings.positive:
        caption += f" The positive class is '{settings.positive}', and β = {settings.beta:g}."
    if any(each["unclassified"] for each in counts):
        columns["Unclassified"] = [count(each["unclassified"]) for each in counts]
        caption += " † Flattered by unclassified rows."
    if cells[0].resubstitution:
        columns["Resubstitution"] = [percent(analysis.resubstitution(cell)) for cell in cells]
        caption += " Resubstitution is the accuracy on the rows trained on: an optimistic estimate."
    rows = [list(row) for row in zip(problem.cells, *columns.values(), strict=True)]
    return [Table(["Classifier", *columns], rows, caption + left_out(analysis, problem))]


def z_matrix(analysis: Analysis, problem: Problem, *, confidence: bool = False) -> list[Block]:
    """McNemar's z for each pair, with an arrow to the one that has more rows right."""
    records = {(r["a"], r["b"]): r for r in pairs.mcnemar(analysis, problem)}
    if not records:
        return []
    names, alpha = list(problem.cells), analysis.settings.alpha
    decides, repeated = problem.test == "mcnemar", len(problem.cells[names[0]].repeats) > 1

    def entry(record: Record | None) -> str:
        if record is None:
            return ""
        arrow = {record["a"]: "←", record["b"]: "↑", None: "="}[record["better"]]
        text = f"{arrow} {record['z']:.2f}"
        if confidence:
            level = 100 * record["confidence_one_tailed"]
            text += " (>99.9%)" if level > 99.9 else f" ({level:.1f}%)"
        if repeated:
            return f"{text} [{record['z_min']:z.1f}, {record['z_max']:z.1f}]"
        return text + ("*" if decides and record["p_holm"] <= alpha else " ")

    short = max(map(len, names)) <= _LONGEST_COLUMN_NAME
    tops = names if short else [f"({n})" for n in range(1, len(names) + 1)]
    sides = names if short else [f"{top} {name}" for top, name in zip(tops, names, strict=True)]
    rows = [
        [side, *(entry(records.get((a, b))) for b in names[1:])]
        for side, a in zip(sides[:-1], names, strict=False)
    ]
    caption = "The arrow points to the classifier with more rows right."
    if confidence:
        caption += " In brackets, the one-tailed confidence."
    if decides:
        caption += f" * Significant at {alpha:g} after Holm."
    elif repeated:
        caption += " First repeat, [lowest, highest] over all; negative means the other way."
    if len(names) > 2:
        [q] = pairs.cochran(analysis, problem)
        caption += f" Cochran's Q = {q['q']:.2f}, p = {p_value(q['p'])}."
    return [Table(["McNemar z", *tops[1:]], rows, caption + left_out(analysis, problem))]


def verdict(analysis: Analysis, problem: Problem) -> str:
    """Which classifier is better, and whether the difference is real."""
    records = pairs.verdicts(analysis, problem)
    if not records or all(math.isnan(record["p"]) for record in records):
        return f"No verdict: {_why_no_verdict(analysis, problem)}.{left_out(analysis, problem)}"
    metric = "accuracy_by_rows" if problem.test == "mcnemar" else "accuracy"
    accuracy = {name: analysis.comparable(cell, metric) for name, cell in problem.cells.items()}
    ranked = sorted(accuracy, key=lambda name: -round(accuracy[name], 12))
    leaders = [name for name in ranked if math.isclose(accuracy[name], accuracy[ranked[0]])]
    wins = {(r["better"], r["a" if r["better"] == r["b"] else "b"]) for r in records if r["better"]}
    by_rows = metric != "accuracy" and problem.cells[ranked[0]].repeats[0].weighted
    text = (
        f"{listing(leaders)} {'is the most accurate' if len(leaders) == 1 else 'tie for the lead'}"
        f"{' by rows' * by_rows} ({percent(accuracy[ranked[0]])})"
    )
    if wins:
        text += f". {_significant(ranked, wins, len(records))}"
    else:
        text += ", but no difference is significant."
    text += f" ({TEST_NAMES[str(problem.test)]}, Holm-adjusted, α = {analysis.settings.alpha:g}.)"
    if (
        problem.test == "mcnemar"
        and problem.facts.get("seeds")
        and "one-out" not in problem.protocol
    ):
        text = (
            f"On this split, {text} Another seed may differ; --repeats 10 gives a steadier verdict."
        )
    return text + left_out(analysis, problem)


def _significant(ranked: list[str], wins: set[tuple[str, str]], tested: int) -> str:
    winners: dict[tuple[str, ...], list[str]] = {}
    for a in ranked:
        if losers := tuple(b for b in ranked if (a, b) in wins):
            winners.setdefault(losers, []).append(a)
    if sum(map(len, winners)) > _MOST_NAMED_LOSERS:
        level = [b for b in ranked[1:] if (ranked[0], b) not in wins]
        return (
            f"{ranked[0]} significantly beats all others{f' but {listing(level)}' * bool(level)}. "
            f"{len(wins)} of {tested} pairs differ significantly; --table verdicts lists them."
        )
    clauses = (
        f"{listing(best)} beat{'s' * (len(best) == 1)} {listing(list(losers))}"
        for losers, best in winners.items()
    )
    rest = " The other differences could be chance." * (len(wins) < tested)
    return f"Significant: {'; '.join(clauses)}.{rest}"


def _why_no_verdict(analysis: Analysis, problem: Problem) -> str:
    if len(problem.cells) < 2:
        return "a test needs two classifiers"
    if problem.test is None:
        return f"no test is valid for {problem.protocol}"
    if not pairs.testable(analysis, problem):
        return "no tested row has a class"
    return "the t-test needs several splits and their training sizes"


def verdict_blocks(analysis: Analysis, problem: Problem) -> list[Block]:
    return [Paragraph(verdict(analysis, problem))]


def pair_tests(analysis: Analysis, problem: Problem) -> list[Block]:
    """The figures behind the verdict."""
    rows = [
        [
            r["a"],
            r["b"],
            fixed(r["statistic"], 3),
            p_value(r["p"]),
            p_value(r["p_holm"]),
            r["better"] or "",
        ]
        for r in pairs.verdicts(analysis, problem)
    ]
    header = ["A", "B", "z" if problem.test == "mcnemar" else "t", "p", "p (Holm)", "Better"]
    table = [Table(header, rows, numeric=slice(2, 5))] if rows else []
    return [*table, *verdict_blocks(analysis, problem)]
