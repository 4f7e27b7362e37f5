"""One data set's figures: the scores and the z-score matrix."""

from collections.abc import Collection, Iterable

from weka_metrics.inference import pairs
from weka_metrics.inference.choice import chosen_test
from weka_metrics.inference.pairs import McNemarRow
from weka_metrics.inference.verdicts import verdicts
from weka_metrics.run import Evaluation, Problem
from weka_metrics.scores.analysis import Analysis, Flaw
from weka_metrics.scores.registry import METRICS
from weka_plugins.formats.elements import (
    Element,
    Heading,
    Paragraph,
    Table,
    count,
    fixed,
    listing,
    metric_value,
)

_LONGEST_COLUMN_NAME = 14
_MARKS: dict[Flaw, tuple[str, str]] = {
    "flattered": ("†", "Flattered by unclassified rows."),
    "artefact": ("‡", "An artefact of pooling these folds."),
}


def heading(problem: Problem) -> Heading:
    return Heading(f"{problem.name}: {problem.design.description}")


def left_out(analysis: Analysis, problem: Problem) -> str:
    """A sentence for a caption that names the classifiers with no result, if any."""
    absent = [name for name in analysis.run.classifiers if name not in problem.evaluations]
    return f" Left out, with no result: {listing(absent)}." if absent else ""


def pooling(problem: Problem) -> str:
    if problem.design.repeats > 1:
        return f"Pooled over all tested rows, mean of {problem.design.repeats} repeats."
    return "Pooled over all tested rows."


def shown(analysis: Analysis, evaluation: Evaluation, metric: str) -> str:
    """A metric's value, marked if it has a flaw."""
    value = metric_value(metric, analysis.score(evaluation, metric))
    return value + flaw_mark(analysis, evaluation, metric)


def flaw_mark(analysis: Analysis, evaluation: Evaluation, metric: str) -> str:
    flaw = analysis.flaw(evaluation, metric)
    return _MARKS[flaw][0] if flaw in _MARKS else ""


def footnotes(analysis: Analysis, problems: Iterable[Problem], metrics: Collection[str]) -> str:
    """For a caption: what the marks on these scores mean."""
    evaluations = (*problem.evaluations.values() for problem in problems)
    flaws = {analysis.flaw(each, metric) for each in evaluations for metric in metrics}
    return "".join(footnote(flaw) for flaw in _MARKS if flaw in flaws)


def footnote(flaw: Flaw) -> str:
    mark, meaning = _MARKS[flaw]
    return f" {mark} {meaning}"


def scores(analysis: Analysis, problem: Problem) -> list[Element]:
    """The headline metrics, and those that the data or the options make relevant."""
    evaluations, options = list(problem.evaluations.values()), analysis.options_on(problem)
    if not evaluations:
        return [Paragraph("No classifier finished.")]
    metrics = _headline_metrics(analysis, problem)
    for evaluation in evaluations:
        analysis.pooled(evaluation, metrics)
    counts = [analysis.counts(evaluation) for evaluation in evaluations]
    titles = {m: METRICS[m].title(weighted=not options.positive) for m in metrics}
    columns = {
        titles[m]: [shown(analysis, evaluation, m) for evaluation in evaluations] for m in metrics
    }
    caption = f"{pooling(problem)} n = {count(counts[0].scored)}"
    if problem.numeric:
        caption += ". RAE and RRSE are relative to always answering the training rows' mean."
    else:
        chances = [analysis.chance(evaluation) for evaluation in evaluations]
        columns["EMA by chance"] = [fixed(chance.ema) for chance in chances]
        columns["NIT by chance"] = [fixed(chance.nit) for chance in chances]
        caption += f", k = {len(problem.labels)}."
    if options.positive:
        caption += f" The positive class is '{options.positive}', and β = {options.beta:g}."
    if any(each.unclassified for each in counts):
        columns["Unclassified"] = [count(each.unclassified) for each in counts]
    if evaluations[0].resubstitution:
        own = "rmse" if problem.numeric else "accuracy"
        columns["Resubstitution"] = [
            metric_value(own, analysis.resubstitution(evaluation)) for evaluation in evaluations
        ]
        caption += (
            f" Resubstitution is the {METRICS[own].words} on the rows trained on: an optimistic "
            "estimate."
        )
    rows = [list(row) for row in zip(problem.evaluations, *columns.values(), strict=True)]
    caption += footnotes(analysis, [problem], metrics)
    return [Table(["Classifier", *columns], rows, caption + left_out(analysis, problem))]


def _headline_metrics(analysis: Analysis, problem: Problem) -> list[str]:
    if problem.numeric:
        return list(analysis.metrics)
    first, metrics = next(iter(problem.evaluations.values())).repeats[0], ["accuracy"]
    if first.weighted:
        metrics.append("accuracy_by_rows")
    metrics += ["kappa", "rmse"]
    if first.cost is not None:
        metrics.append("average_cost")
    if analysis.options_on(problem).positive:
        metrics += ["sensitivity", "specificity", "precision", "f_beta"]
    if analysis.metric not in (*metrics, "ema", "nit"):
        metrics.append(analysis.metric)
    return [*metrics, "ema", "nit"]


def z_matrix(analysis: Analysis, problem: Problem, *, confidence: bool = False) -> list[Element]:
    """McNemar's z for each pair, with an arrow to the one that has more rows right."""
    found = {(r.a, r.b): r for r in pairs.mcnemar(analysis, problem)}
    if not found:
        return []
    names, alpha = list(problem.evaluations), analysis.options.alpha
    repeated, starred = problem.design.repeats > 1, mcnemar_stars(analysis, problem)

    def shown_z(pair: McNemarRow | None) -> str:
        if pair is None:
            return ""
        arrow = {pair.a: "←", pair.b: "↑", None: "="}[pair.better]
        text = f"{arrow} {pair.z:.2f}"
        if confidence:
            level = 100 * pair.confidence_one_tailed
            text += " (>99.9%)" if level > 99.9 else f" ({level:.1f}%)"
        if repeated:
            return f"{text} [{pair.z_min:z.1f}, {pair.z_max:z.1f}]"
        return text + ("*" if (pair.a, pair.b) in starred else " ")

    short = max(map(len, names)) <= _LONGEST_COLUMN_NAME
    tops = names if short else [f"({n})" for n in range(1, len(names) + 1)]
    sides = names if short else [f"{top} {name}" for top, name in zip(tops, names, strict=True)]
    rows = [  # Where the columns are numbered, the last name needs a row to stand in.
        [side, *(shown_z(found.get((a, b))) for b in names[1:])]
        for side, a in zip(sides[:-1] if short else sides, names, strict=False)
    ]
    caption = "The arrow points to the classifier with more rows right."
    if confidence:
        caption += " In brackets, the one-tailed confidence."
    if repeated:
        caption += " First repeat, [lowest, highest] over all; negative means the other way."
    if chosen_test(analysis, problem) == "mcnemar" and len(analysis.judged(problem)) > 1:
        caption += f" * Significant at {alpha:g}, as in the verdict."
    else:
        caption += " Here z describes, and does not decide the verdict."
    return [Table(["McNemar z", *tops[1:]], rows, caption + left_out(analysis, problem))]


def mcnemar_stars(analysis: Analysis, problem: Problem) -> set[tuple[str, str]]:
    """The significant pairs, where McNemar gives the verdict."""
    if chosen_test(analysis, problem) != "mcnemar":
        return set()
    return {(each.a, each.b) for each in verdicts(analysis, problem) if each.better}
