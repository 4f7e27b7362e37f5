"""The table of results for a paper: data sets by classifiers."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from weka_metrics.inference import across
from weka_metrics.inference.verdicts import Verdict, verdicts
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis, once
from weka_metrics.scores.registry import metric_named
from weka_plugins.formats.elements import (
    UNDEFINED,
    Element,
    PaperTable,
    capitalised,
    fixed,
    listing,
    metric_value,
    p_value,
)
from weka_plugins.tables import comparison
from weka_plugins.tables import verdict as words
from weka_plugins.tables.sweep import metric_phrase

_BETTER, _WORSE = "◦", "•"
_MOST_PROTOCOLS = 3


def table(analysis: Analysis) -> list[Element]:
    """Its scores and marks are those of the verdicts."""
    names, problems = analysis.run.classifiers, analysis.run.problems
    columns = ([_cell(analysis, problem, name) for problem in problems] for name in names)
    rows = [
        list(row) for row in zip([p.name for p in problems], *map(_lined_up, columns), strict=True)
    ]
    bold = frozenset(
        (row, names.index(name) + 1)
        for row, problem in enumerate(problems)
        for name in _best(analysis, problem)
    )
    standings, footer = across.standings(analysis), []
    if ranks := {rank.classifier: fixed(rank.mean_rank, 2) + " " for rank in standings.ranks}:
        footer.append(["Mean rank", *(ranks.get(name, "") for name in names)])
    if tallies := _tallies(analysis, standings):
        footer.append(["Wins/ties/losses", *(tallies.get(name, "") for name in names)])
    sentences = [*_on_scores(analysis, rows), *_on_marks(analysis)]
    sentences += _on_footer(analysis, standings, counted=bool(tallies))
    caption = " ".join(sentences) + comparison.footnotes(analysis, problems, [analysis.metric])
    return [PaperTable(["Data set", *names], rows + footer, caption, footer=len(footer), bold=bold)]


def _number(analysis: Analysis, value: float) -> str:
    return metric_value(analysis.metric, value).removesuffix("%")


def _cell(analysis: Analysis, problem: Problem, name: str) -> str:
    if (evaluation := problem.evaluations.get(name)) is None:
        return "no result "
    score = analysis.score(evaluation, analysis.metric)
    text = _number(analysis, score)
    if not (np.isnan(score) or problem.has_single_rows):
        splits = analysis.splits_behind(evaluation)
        if len(splits := splits[np.isfinite(splits)]) > 1:
            text += f" ± {_number(analysis, float(splits.std(ddof=1)))}"
    flaw = comparison.flaw_mark(analysis, evaluation, analysis.metric)
    return text + (flaw or _marks(analysis, problem).get(name, " "))


def _lined_up(column: list[str]) -> list[str]:
    parts = [cell.partition(" ± ") for cell in column]
    width = max((len(deviation) for _, _, deviation in parts), default=0)
    return [mean + (sign and sign + deviation.rjust(width)) for mean, sign, deviation in parts]


def _best(analysis: Analysis, problem: Problem) -> list[str]:
    """With those that equal it in the digits shown, unless they are significantly worse."""
    scores = analysis.judged(problem)
    if len(scores) < 2:
        return []
    best = (max if metric_named(analysis.metric).higher_is_better else min)(scores.values())
    alike = {n for n, each in scores.items() if _number(analysis, each) == _number(analysis, best)}
    decided = (each for each in verdicts(analysis, problem) if each.better in alike)
    return [*alike - {each.seen_from(str(each.better)).b for each in decided}]


def _tested(analysis: Analysis, problem: Problem) -> list[Verdict]:
    """With a baseline, none unless it is in one of them."""
    baseline = analysis.options.baseline
    found = [each for each in verdicts(analysis, problem) if each.tested]
    return found if any(baseline in (None, each.a, each.b) for each in found) else []


@once
def _marks(analysis: Analysis, problem: Problem) -> dict[str, str]:
    if not (tested := _tested(analysis, problem)):
        return {}
    own = analysis.options.baseline or words.ranked(analysis, problem)[0]
    against = (each.seen_from(own) for each in tested if each.better and own in (each.a, each.b))
    return {each.b: _WORSE if each.better == own else _BETTER for each in against}


def _outcomes(analysis: Analysis, problem: Problem) -> Iterator[tuple[str, str, str | None]]:
    """Each pair with its winner. Scores that came without predictions can only be compared."""
    if not analysis.run.reported:
        noise = 1e-12 * analysis.unit(problem)
        found = (v for v in verdicts(analysis, problem) if v.tested or abs(v.difference) < noise)
        yield from ((each.a, each.b, each.better) for each in found)
        return
    scores, sign = analysis.judged(problem), metric_named(analysis.metric).sign
    for a, b in combinations(scores, 2):
        ahead = a if sign * scores[a] > sign * scores[b] else b
        yield a, b, None if math.isclose(scores[a], scores[b]) else ahead


def _tallies(analysis: Analysis, standings: across.Standings) -> dict[str, str]:
    problems = standings.matrix.problems if standings.ranks else analysis.run.problems
    among = standings.matrix.classifiers if standings.ranks else analysis.run.classifiers
    baseline, counts = analysis.options.baseline, Counter[tuple[str, str]]()
    for a, b, winner in (*_outcomes(analysis, problem) for problem in problems):
        if a in among and b in among and baseline in (None, a, b):
            for name in {a, b} - {baseline}:
                counts[name, "tie" if not winner else "win" if winner == name else "loss"] += 1
    return {
        name: "/".join(str(counts[name, each]) for each in ("win", "tie", "loss")) + " "
        for name, _ in counts
    }


def _on_scores(analysis: Analysis, rows: list[list[str]]) -> Iterator[str]:
    metric, run = metric_named(analysis.metric), analysis.run
    what = capitalised(metric_phrase(analysis)) + (" (%)" if metric.percent else "")
    protocols = [*dict.fromkeys(problem.design.description for problem in run.problems)]
    under = "; ".join(protocols) if len(protocols) <= _MOST_PROTOCOLS else "several protocols"
    how = f"{what} from {under}, pooled over the tested rows"
    if run.reported:
        how = f"{what} as reported, averaged over any splits that all have"
    elif any(problem.design.repeats > 1 for problem in run.problems):
        how += " and averaged over the repeats"
    has_deviations = any("±" in cell for row in rows for cell in row[1:])
    yield how + (", ± the standard deviation of single splits." if has_deviations else ".")
    if any(cell.startswith(UNDEFINED) for row in rows for cell in row[1:]):
        yield f"A score shown as {UNDEFINED} is undefined."
    if len(run.classifiers) > 1:
        flawed = any(
            comparison.flaw_mark(analysis, e, analysis.metric) for _, e in run.evaluations()
        )
        best = "highest" if metric.higher_is_better else "lowest"
        yield f"The {best} of each row is in bold{', of those without † or ‡' * flawed}."


def _on_marks(analysis: Analysis) -> Iterator[str]:
    problems, options = analysis.run.problems, analysis.options
    against = f" from {options.baseline}" if options.baseline else ""
    tested = {problem.name: _tested(analysis, problem) for problem in problems}
    if not (
        tests := dict.fromkeys(words.TEST_NAMES[own[0].test] for own in tested.values() if own)
    ):
        if len(analysis.run.classifiers) > 1:
            yield f"No difference{against} within a row was tested."
        return
    meaning = f"{_WORSE} is significantly worse than the best"
    if options.baseline:
        meaning = f"{_BETTER} is significantly better than {options.baseline} and {_WORSE} worse"
    adjusted = ", Holm-adjusted over a row's pairs" * (max(map(len, tested.values())) > 1)
    named = " or ".join(name[0].lower() + name[1:] for name in tests)
    yield f"A score with {meaning} ({named}{adjusted}, α = {options.alpha:g})."
    if untested := [name for name, own in tested.items() if not own]:
        yield f"No difference{against} was tested on {listing(untested)}."


def _on_footer(analysis: Analysis, standings: across.Standings, *, counted: bool) -> Iterator[str]:
    if standings.ranks:
        yield f"Rank 1 is best (Friedman's test, p = {p_value(standings.friedman[0].p)})."
        if standings.matrix.gaps:
            yield "With no usable score, a classifier ranks last."
    if counted:
        rivals = analysis.options.baseline or "each of the others"
        how = "are significant differences, and ties are not"
        if analysis.run.reported:
            how = "go by the scores alone"
        yield f"Wins and losses against {rivals} {how}."
    if standings.ranks and standings.matrix.left_out:
        yield f"The last rows leave out {'; '.join(standings.matrix.left_out)}."
