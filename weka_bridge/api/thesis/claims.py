"""The thesis's eight claims, each judged by a fixed rule from a rerun's McNemar tests.

A claim is made of parts. It fails if any part fails, holds if all hold, and is otherwise
undecided. Like the thesis, the rules test each pair by itself, with no adjustment.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from weka_bridge.api.thesis import printed
from weka_metrics.inference import pairs
from weka_metrics.inference.pairs import McNemarRow
from weka_metrics.scores.analysis import Analysis

RULES = (
    "'A beats B' holds if A has more rows right with exact McNemar p ≤ α, fails if B does, and "
    "is otherwise undecided. 'Significantly' fails without that p. 'Not significantly' holds if A "
    "has more rows right with p > α. 'Do not differ' holds if p > α. A rank is by arrows won minus "
    "lost, and a tie is undecided. 'Over 99.5%' needs that one-tailed confidence on every set of "
    "the group. 'Mostly agrees' needs Spearman's ρ ≥ 0.5 on most of the nine sets. 'Poorly' means "
    "fourth or fifth. A part whose data is missing is undecided. A claim does not hold if any "
    "part fails, and holds if all hold. As in the thesis, p is McNemar's on the pooled folds and "
    "is not adjusted, so it finds more differences than this tool's own verdict."
)


class Part(NamedTuple):
    holds: bool | None
    evidence: str


@dataclass(frozen=True)
class ClaimRow:
    number: int
    claim: str
    verdict: str
    evidence: str


def judge(analysis: Analysis) -> Iterator[ClaimRow]:
    """Each claim with its verdict and the evidence for it."""
    for number, (claim, parts) in enumerate(_claims(_Evidence(printed.untuned(analysis))), 1):
        outcomes, verdict = {part.holds for part in parts}, "holds"
        if False in outcomes:
            verdict = "does not hold"
        elif None in outcomes:
            verdict = "undecided"
        evidence = "; ".join(dict.fromkeys(part.evidence for part in parts))
        yield ClaimRow(number, claim, verdict, evidence)


def _decided(*, holds: bool, fails: bool) -> bool | None:
    return holds if holds or fails else None


def _claims(run: _Evidence) -> Iterator[tuple[str, list[Part]]]:
    yield (
        "IBk does best on both groups; on the nominal group it beats J48 and NaiveBayes at "
        "over 99.5%.",
        [run.ranks("IBk", group, {1}) for group in printed.GROUPS]
        + [run.dominates("IBk", rival, "nominal") for rival in ("J48", "NaiveBayes")],
    )
    yield (
        "JRip ranks lowest in both groups, but beats J48 on Zoo, not significantly.",
        [run.ranks("JRip", group, {5}) for group in printed.GROUPS]
        + [run.beats("JRip", "J48", "zoo", significantly=False)],
    )
    yield (
        "The McNemar ranking mostly agrees with kappa and RMSE.",
        [run.agrees("kappa"), run.agrees("rmse")],
    )
    yield (
        "On Zoo, NaiveBayes beats J48, and IBk differs significantly from none of the others.",
        [run.beats("NaiveBayes", "J48", "zoo")]
        + [run.alike("IBk", other, "zoo") for other in printed.CLASSIFIERS if other != "IBk"],
    )
    yield (
        "J48 beats NaiveBayes on Abscisic Acid and Ecoli.",
        [run.beats("J48", "NaiveBayes", name) for name in ("abscisic-acid", "ecoli")],
    )
    yield (
        "NaiveBayes beats J48 on Restaurant significantly, and on Arrhythmia not significantly.",
        [
            run.beats("NaiveBayes", "J48", "restaurant-consumer", significantly=True),
            run.beats("NaiveBayes", "J48", "arrhythmia", significantly=False),
        ],
    )
    alike = (("J48", "NaiveBayes"), ("J48", "IBk"), ("NaiveBayes", "IBk"))
    yield (
        "J48, NaiveBayes and IBk do not differ on Concrete Slump.",
        [run.alike(a, b, "concrete-slump") for a, b in alike],
    )
    yield "IBk does poorly on Communities and Crime.", [run.ranks("IBk", "communities", {4, 5})]


class _Evidence:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._pairs = {
            (problem.name, frozenset((r.a, r.b))): r
            for problem in analysis.run.problems
            for r in pairs.mcnemar(analysis, problem)
        }

    def beats(self, a: str, b: str, dataset: str, *, significantly: bool | None = None) -> Part:
        if not (pair := self._pairs.get((dataset, frozenset((a, b))))):
            return Part(None, f"{dataset} was not run")
        ahead, clear = pair.better == a, pair.p_exact <= self._analysis.options.alpha
        if significantly is None:
            return Part(ahead if clear else None, _told(pair))
        return Part(ahead and clear == significantly, _told(pair))

    def alike(self, a: str, b: str, dataset: str) -> Part:
        if not (pair := self._pairs.get((dataset, frozenset((a, b))))):
            return Part(None, f"{dataset} was not run")
        return Part(pair.p_exact > self._analysis.options.alpha, _told(pair))

    def dominates(self, a: str, b: str, group: str) -> Part:
        found = [self._pairs.get((name, frozenset((a, b)))) for name in _members(group)]
        wins = [p.better == a and p.confidence_one_tailed > 0.995 for p in found if p]
        holds = _decided(holds=all(wins) and all(found), fails=not all(wins))
        return Part(holds, f"{a} beats {b} at 99.5% on {sum(wins)} of {len(wins)} {group} sets run")

    def ranks(self, name: str, scope: str, places: set[int]) -> Part:
        if (problems := printed.complete(self._analysis, _members(scope))) is None:
            return Part(None, f"{scope} was not run in full")
        net = printed.mcnemar_ranking(self._analysis, problems)
        first = 1 + sum(other > net[name] for other in net.values())
        shared = {*range(first, 1 + sum(other >= net[name] for other in net.values()))}
        holds = _decided(holds=shared <= places, fails=shared.isdisjoint(places))
        tied = " (tied)" if len(shared) > 1 else ""
        return Part(holds, f"{name} is number {first}{tied} of 5 on {scope}")

    def agrees(self, metric: str) -> Part:
        found = [row.metrics[metric] >= 0.5 for row in printed.agreement(self._analysis)]
        half = len(printed.PRINTED) / 2
        holds = _decided(holds=sum(found) > half, fails=found.count(False) > half)
        return Part(holds, f"ρ ≥ 0.5 with {metric} on {sum(found)} of {len(found)} sets")


def _members(scope: str) -> list[str]:
    return [name for name, each in printed.PRINTED.items() if scope in (name, each.group)]


def _told(pair: McNemarRow) -> str:
    loser = pair.a if pair.better == pair.b else pair.b
    lead = f"{pair.better} leads {loser}" if pair.better else f"{pair.a} ties {pair.b}"
    return f"{lead} on {pair.dataset} (p = {pair.p_exact:.2g})"
