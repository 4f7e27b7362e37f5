"""From submissions to a run, with one list of classes for each data set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from weka_bridge import __version__
from weka_bridge.data.preparing.columns import identity
from weka_bridge.data.raw import unique_names
from weka_bridge.results.elsewhere import reported
from weka_bridge.results.elsewhere.likeness import obstacle, with_shared_weights_and_costs
from weka_bridge.results.elsewhere.submissions import UNNAMED, Submission
from weka_metrics.design import Design, Tested
from weka_metrics.errors import InputError
from weka_metrics.inference.blocks import looks_grouped
from weka_metrics.predictions import Predictions
from weka_metrics.run import Evaluation, Problem, Provenance, Run
from weka_metrics.spelling import as_typed
from weka_plugins.formats.elements import plural

_DESCRIPTIONS: dict[Tested, str] = {
    "rows": "predictions made elsewhere",
    "groups": "predictions made elsewhere, by group",
    "training": "predictions for the training rows",
    "unpaired": "predictions that cannot be paired",
}


def combine(submissions: list[Submission], runs: Sequence[Run]) -> Run:
    """Submissions that name no data set belong to the one that the others name.

    `runs` are those that some submissions come from, whose notes, failures and versions carry over.
    """
    if any(submission.reported for submission in submissions):
        return reported.combine(submissions, runs)
    named = list(
        dict.fromkeys(submission.dataset for submission in submissions if submission.dataset)
    )
    if len(named) > 1 and not all(submission.dataset for submission in submissions):
        raise InputError(
            f"Some predictions name no data set. Add a 'dataset' column: {', '.join(named)}."
        )
    one_source = len({submission.source for submission in submissions}) == 1
    default = submissions[0].source if one_source else "data"
    if named:
        default = named[0]
    by_dataset = defaultdict(list)
    for submission in submissions:
        by_dataset[submission.dataset or default].append(submission)
    problems, notes = [], [*dict.fromkeys(*each.notes for each in runs)]
    for name, own in by_dataset.items():
        problem, remarks = _problem(name, own)
        problems.append(problem)
        notes += [f"{name}: {note}" for note in dict.fromkeys(remarks)]
    failures = [*dict.fromkeys(*each.failures for each in runs)]
    finished = [*problem.evaluations for problem in problems]
    failed = [failure.classifier for failure in failures if failure.classifier]
    provenance = Provenance({"weka_bridge": __version__}, joined=[each.provenance for each in runs])
    return Run(problems, [*dict.fromkeys(finished + failed)], notes, failures, provenance)


def _problem(name: str, given: list[Submission]) -> tuple[Problem, list[str]]:
    """One data set's submissions as a problem, and the notes on them."""
    if len({each.repeats[0].numeric for each in given}) > 1:
        raise InputError(
            f"On {name}, some sources predict labels and others numbers. If all are numbers, use "
            f"{as_typed(regression=True)}"
        )
    submissions = given if given[0].repeats[0].numeric else _with_shared_labels(given)
    first, labels, notes = submissions[0].repeats[0], submissions[0].repeats[0].labels, []
    if len(labels) == 1:
        raise InputError(f"{name} has fewer than two classes, so there is nothing to score.")
    if any(len(each.repeats[0].labels) < len(labels) for each in given):
        notes.append(f"the sources list different classes. All are scored with k = {len(labels)}.")
    ours = next((each.problem for each in submissions if each.problem), None)
    design, remarks = _design(submissions, ours)
    if design.tested != "unpaired":
        submissions = with_shared_weights_and_costs(submissions)
    names = unique_names(each.classifier for each in submissions)
    evaluations = {
        own: Evaluation(own, each.repeats, each.model, each.resubstitution)
        for own, each in zip(names, submissions, strict=True)
    }
    scored, classifiers = first.count(first.scored), plural(len(names), "classifier")
    target = f"{len(labels)} labels" if labels else "a numeric class"
    reading = f"{scored:g} labelled rows, {classifiers}, {target}"
    index = next((each.index for each in submissions if each.index is not None), None)
    problem = Problem(name, labels, design, evaluations, reading=reading, index=index)
    if ours:
        problem = replace(
            problem, origin=ours.origin, dataset_group=ours.dataset_group, recipe=ours.recipe
        )
    own_notes = [*each.notes for each in submissions]
    return problem.counted(), own_notes + notes + remarks


def _design(submissions: list[Submission], ours: Problem | None) -> tuple[Design, list[str]]:
    """That of our own run if one takes part, unless the submissions cannot be paired."""
    first, notes = submissions[0], []
    tested: Tested = next((each.tested for each in submissions if each.tested != "rows"), "rows")
    if tested == "rows" and not ours and looks_grouped(first.repeats):
        tested = "groups"
        notes.append("the same rows share a fold in every repeat, so they are taken for groups.")
    design = Design("elsewhere", tested, _DESCRIPTIONS[tested])
    if ours:
        design = replace(ours.design, tested=tested)
    by_folds = tested == "groups" or len(first.repeats) > 1
    obstacles = (obstacle(*pair, by_folds=by_folds) for pair in _pairs(submissions))
    unlike = next(filter(None, obstacles), "their rows differ" if tested == "unpaired" else None)
    if unlike:
        refused = (
            "Any test is refused"
            if first.repeats[0].numeric
            else "McNemar is refused, and so is any test"
        )
        notes.append(f"{refused}, since {unlike}.")
        return replace(design, tested="unpaired", description=_DESCRIPTIONS["unpaired"]), notes
    several_sources = len({each.source for each in submissions}) > 1
    if several_sources and not all(each.has_row_ids for each in submissions):
        notes.append(
            "some files have no row ids, so line n of each is taken to be the same row. Their "
            "true classes agree with that, but in stratified folds they would under any seed. The "
            "tests hold only if the data, seed and folds were the same."
        )
    return design, notes


def _pairs(submissions: list[Submission]) -> Iterator[tuple[Submission, Submission]]:
    """All but those within one run, whose first stands for the rest."""
    return combinations(
        {submission.problem or submission: submission for submission in submissions}.values(), 2
    )


def _with_shared_labels(submissions: list[Submission]) -> list[Submission]:
    """All over one list of classes."""
    own_labels = [{*map(identity, each.repeats[0].labels)} for each in submissions]
    for each, own in zip(submissions, own_labels, strict=True):
        if own.isdisjoint(own_labels[0]):
            raise InputError(
                f"{submissions[0].classifier} and {each.classifier} share no class label. Spell "
                "the classes alike, or score them separately."
            )
    lists = [p.labels for each in submissions for p in each.repeats]
    # A class that one of Weka's lists never names may be named in another, at the same index.
    real = {
        UNNAMED.format(index): label
        for labels in reversed(lists)
        for index, label in enumerate(labels, 1)
        if label != UNNAMED.format(index)
    }
    spelling = {identity(label): label for labels in reversed(lists) for label in reversed(labels)}

    def respelled(labels: tuple[str, ...]) -> tuple[str, ...]:
        shared = tuple(spelling[identity(real.get(label, label))] for label in labels)
        return shared if len(set(shared)) == len(labels) else labels

    union = tuple(dict.fromkeys(*respelled(labels) for labels in lists))

    def relabelled(repeats: Sequence[Predictions]) -> list[Predictions]:
        return [replace(p, labels=respelled(p.labels)).with_labels(union) for p in repeats]

    return [
        replace(
            each, repeats=relabelled(each.repeats), resubstitution=relabelled(each.resubstitution)
        )
        for each in submissions
    ]
