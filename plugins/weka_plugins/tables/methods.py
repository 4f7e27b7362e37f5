"""A paper's paragraph on methods, from what the run really did."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
lazy from importlib.metadata import version

from weka_metrics.inference import across
from weka_metrics.inference.score_matrix import families
from weka_metrics.inference.verdicts import verdicts
from weka_metrics.run import Model, Problem, Provenance, Run
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import metric_named
from weka_plugins.formats.elements import Element, Passage, Reference, amount, listing, plural
from weka_plugins.tables import references
from weka_plugins.tables.sweep import metric_phrase

Words = Iterator[str | Reference]
_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy"}
_NO_LIBRARIES = ("weka_bridge", "weka", "java", "sklearn", "python")
_READING_ONLY = ("header", "separator", "decimal", "encoding", "sheet", "target", "regression")


@dataclass(frozen=True)
class MethodsRow:
    key: str
    """`paragraph`, or that of a reference."""
    text: str


def rows(analysis: Analysis) -> list[MethodsRow]:
    return rows_of(passage(analysis))


def rows_of(own: Passage) -> list[MethodsRow]:
    return [
        MethodsRow("paragraph", own.text),
        *(MethodsRow(r.key, r.bibtex) for r in own.references),
    ]


def elements(analysis: Analysis) -> list[Element]:
    return [passage(analysis)]


def passage(analysis: Analysis) -> Passage:
    run = analysis.run
    words = [*_subjects(run), *_software(run), *_protocols(run), *_scoring(analysis)]
    return Passage([*words, *_tests(analysis), *_ranking(analysis)])


def _subjects(run: Run) -> Words:
    models = defaultdict[str, dict[str, None]](dict)
    for _, each in run.evaluations():
        models[each.classifier][_configured(each.model)] = None
    named = [_with_details(name, " or ".join(filter(None, own))) for name, own in models.items()]
    data = [_with_details(problem.name, _shape(problem)) for problem in run.problems]
    yield f"We {'compared' if len(named) > 1 else 'evaluated'} {listing(named) or 'no classifier'}"
    distinct = len(families(run.problems))
    versions = f", in {len(data)} variants" * (distinct < len(data))
    yield f" on {plural(distinct, 'data set')}{versions}: {listing(data)}."
    for options, where in _by(run, _preparation).items():
        yield f" The data{where} was read with the options {options}."
    failed = defaultdict(list)
    for failure in run.failures:
        failed[failure.classifier].append(failure.dataset)
    for name, sets in failed.items():
        yield (
            f" {name} failed on {listing(sets)}." if name else f" We could not get {listing(sets)}."
        )


def _with_details(name: str, details: str) -> str:
    return f"{name} ({details})" if details and details != name else name


def _configured(model: Model) -> str:
    if not model.options.startswith(model.scheme.rpartition(".")[2] + "("):
        return f"{model.scheme} {model.options}".strip().replace("weka.classifiers.", "")
    return " ".join(model.options.split())  # An estimator's options name its class.


def _shape(problem: Problem) -> str:
    recipe, classes = problem.recipe, len(problem.labels)
    sizes = [plural(recipe.rows, "row"), plural(recipe.attributes, "attribute")] if recipe else []
    return ", ".join(sizes + [f"{classes} class labels"] * bool(classes))


def _preparation(problem: Problem) -> str:
    given = problem.recipe.preparation if problem.recipe else {}
    options = (f"{n} = {_plain(v)}" for n, v in given.items() if n not in _READING_ONLY)
    return "; ".join(options)


def _plain(value: object) -> str:
    if isinstance(value, Mapping):
        return " and ".join(f"{_plain(each)} as {name}" for name, each in value.items())
    return ", ".join(map(_plain, value)) if isinstance(value, list | tuple) else str(value)


def _by(run: Run, describe: Callable[[Problem], str]) -> dict[str, str]:
    """Each description, with the words for where it holds unless that is everywhere."""
    found = defaultdict(list)
    for problem in run.problems:
        found[describe(problem)].append(problem.name)
    return {
        text: "" if len(names) == len(run.problems) else f" on {listing(names)}"
        for text, names in found.items()
        if text
    }


def _versions(provenance: Provenance) -> dict[str, dict[str, None]]:
    """Of runs that were joined, each program may have several."""
    found = defaultdict[str, dict[str, None]](dict)
    for name, value in provenance.versions.items():
        if name == "weka_packages" and isinstance(value, Mapping):
            for package, release in value.items():
                found[f"the Weka package {package}"][str(release)] = None
        elif name == "jars" and isinstance(value, Mapping):
            found.update({jar: {"": None} for jar in value})
        else:
            found[name][str(value)] = None
    for joined in provenance.joined:
        for name, own in _versions(joined).items():
            found[name] |= own
    return found


def _software(run: Run) -> Words:
    known = {name: listing([*own]) for name, own in _versions(run.provenance).items()}
    if "weka" in known:
        yield from (f" We used Weka {known['weka']}", references.WEKA)
        yield f" on Java {known['java']}." if "java" in known else "."
    if "sklearn" in known:
        yield from (f" We used scikit-learn {known['sklearn']}", references.SCIKIT_LEARN)
        yield f" on Python {known['python']}."
    libraries = (n for n in known if n not in _NO_LIBRARIES)
    if others := [f"{_LIBRARIES.get(name, name)} {known[name]}".strip() for name in libraries]:
        yield f" The classifiers also ran with {listing(others)}."
    own = version("weka-bridge")
    if (ran := known.get("weka_bridge", own)) != own:
        yield f" The run was made with weka-bridge {ran}."
    yield from (f" The analysis was made with weka-bridge {own}", references.bridge(own), ".")


def _protocols(run: Run) -> Words:
    for protocol, where in _by(run, _protocol).items():
        yield f" The evaluation{where} was {protocol}."


def _protocol(problem: Problem) -> str:
    design = problem.design
    if design.kind in ("elsewhere", "reported"):
        return f"of {design.description}"
    stratified = design.kind == "folds" and design.tested == "rows" and not problem.numeric
    text = f"by {design.description}{', stratified by class' * stratified}"
    if design.kind == "holdout":
        text += ", where the share that is named trains"
    if design.grouped:
        text += ", with all rows of a group in one fold"
    if design.kind == "test_set" and problem.evaluations and problem.recipe:
        source = re.split(r"[/\\]", str(problem.recipe.protocol.get("test", "")))[-1]
        text += f" ({source}, {plural(len(problem.reference.repeats[0].row), 'row')})"
    elif len(problem.evaluations) > 1 and design.tested in ("rows", "groups"):
        text += ", with the same splits for every classifier"
    return text


def _scoring(analysis: Analysis) -> Words:
    run = analysis.run
    how = (
        "averaged over any splits that all have" if run.reported else "pooled over all tested rows"
    )
    if any(problem.design.repeats > 1 for problem in run.problems):
        how += " of a repeat and averaged over the repeats"
    yield f" The score was the {metric_phrase(analysis)}, {how}."
    if run.reported:
        return
    for facts, where in _by(run, partial(_weights_and_costs, analysis)).items():
        yield f" Scores{where} used {facts}."
    if not run.numeric:
        yield " Entropy-modulated accuracy (EMA) and the normalised information transfer factor "
        yield from ("(NIT) were also computed", references.ENTROPY, ".")


def _weights_and_costs(analysis: Analysis, problem: Problem) -> str:
    if not problem.evaluations:
        return ""
    first = problem.reference.repeats[0]
    facts = ["the rows' weights"] * first.weighted
    if first.cost is not None and metric_named(analysis.metric).needs_costs:
        rows = "; ".join(" ".join(f"{cost:g}" for cost in row) for row in first.cost.tolist())
        facts.append(
            f"the cost matrix [{rows}], with the true classes {', '.join(problem.labels)} as rows"
        )
    return listing(facts)


def _tests(analysis: Analysis) -> Words:
    run, options = analysis.run, analysis.options
    tested = {p: [v for v in verdicts(analysis, p) if v.tested] for p in run.problems}
    if len(run.classifiers) < 2:
        return
    if not any(tested.values()):
        yield " No difference on a single data set was tested."
        return
    for test, where in _by(run, lambda p: tested[p][0].test if tested[p] else "none").items():
        if test == "none":
            yield f" No difference{where} was tested."
        elif test == "mcnemar":
            yield f" Pairs of classifiers{where} were compared by the exact two-sided McNemar test"
            yield from (references.MCNEMAR, ".")
        else:
            yield (
                f" Pairs of classifiers{where} were compared by weka-bridge's two-sided jackknife "
                "t-test, which is calibrated by simulation for the variation of the training rows."
            )
    yield f" The significance level was α = {options.alpha:g}"
    if max(map(len, tested.values())) > 1:
        yield from (", with Holm's correction", references.HOLM, " over the pairs on each data set")
    yield "."
    if options.rope:
        yield (
            " The same estimates also gave posterior probabilities, which took differences within "
            f"{amount(analysis.metric, options.rope)} as practically none."
        )


def _ranking(analysis: Analysis) -> Words:
    standings, options = across.standings(analysis), analysis.options
    if not standings.ranks:
        return
    pairs = f"each classifier against {standings.baseline}" if standings.baseline else "each pair"
    yield f" Across {len(standings.matrix.problems)} data sets, we compared the mean ranks by "
    yield from ("Friedman's test", references.FRIEDMAN, f" and {pairs} by ")
    if options.nemenyi:
        yield from ("Nemenyi's test", references.DEMSAR)
    else:
        yield from ("Wilcoxon's signed-rank test", references.WILCOXON)
        if len(standings.posthoc) > 1:
            yield from (" with Holm's correction", references.HOLM)
    yield f", at α = {options.alpha:g}."
    if analysis.unit_name and not options.nemenyi:
        yield f" For the signed ranks, each score was divided by {analysis.unit_name}."
    if not standings.can_reject:
        yield " With so few data sets, that pairwise test cannot find any difference."
    if options.rope:
        yield from (" We also ran the Bayesian signed-rank test", references.BAYESIAN)
        yield f", with differences within {amount(analysis.metric, options.rope)} as none."
    if standings.matrix.gaps:
        yield " A classifier with no usable score on a data set ranked last there, and "
        yield "that counted as its greatest loss."
    if standings.matrix.left_out:
        yield f" The ranks leave out {'; '.join(standings.matrix.left_out)}."
