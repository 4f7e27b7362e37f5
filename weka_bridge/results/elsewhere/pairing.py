"""From submissions to a run, with one list of classes for each data set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from weka_bridge import __version__
from weka_bridge.data.preparing.columns import identity
from weka_bridge.data.raw import unique_names
from weka_bridge.results.elsewhere.likeness import obstacle, share_weights_and_costs
from weka_bridge.results.elsewhere.submissions import UNNAMED, Submission
from weka_metrics.errors import InputError
from weka_metrics.inference.blocks import looks_grouped
from weka_metrics.predictions import UNKNOWN
from weka_metrics.run import Evaluation, Problem, Run, Tested
from weka_plugins.formats.elements import plural

_PROTOCOLS: dict[Tested, str] = {
    "rows": "predictions made elsewhere",
    "groups": "predictions made elsewhere, by group",
    "training": "predictions for the training rows",
    "unpaired": "predictions that cannot be paired",
}


def combine(submissions: list[Submission], runs: Sequence[Run]) -> Run:
    """Submissions that name no data set belong to the one that the others name.

    `runs` are those that some submissions come from, whose notes, failures and versions carry over.
    """
    named = list(
        dict.fromkeys(submission.dataset for submission in submissions if submission.dataset)
    )
    if len(named) > 1 and not all(submission.dataset for submission in submissions):
        raise InputError(
            f"Some predictions name no data set. Add a 'dataset' column: {', '.join(named)}."
        )
    one_source = len({submission.source for submission in submissions}) == 1
    default = named[0] if named else submissions[0].source if one_source else "data"
    by_dataset = defaultdict(list)
    for submission in submissions:
        by_dataset[submission.dataset or default].append(submission)
    notes = [*dict.fromkeys(note for each in runs for note in each.notes)]
    failures = [*dict.fromkeys(failure for each in runs for failure in each.failures)]
    provenance = {"versions": {"weka_bridge": __version__}, "joined": [r.provenance for r in runs]}
    run = Run([], [], notes, failures, provenance)
    for name, own in by_dataset.items():
        problem, notes = _problem(name, own)
        run.problems.append(problem)
        run.notes += [f"{name}: {note}" for note in dict.fromkeys(notes)]
    failed = [failure.classifier for failure in failures if failure.classifier]
    run.classifiers = [
        *dict.fromkeys([*(evaluation.classifier for _, evaluation in run.evaluations()), *failed])
    ]
    return run


def _problem(name: str, submissions: list[Submission]) -> tuple[Problem, list[str]]:
    own_labels = [{*map(identity, submission.repeats[0].labels)} for submission in submissions]
    for submission, own in zip(submissions, own_labels, strict=True):
        if own.isdisjoint(own_labels[0]):
            raise InputError(
                f"{submissions[0].classifier} and {submission.classifier} share no class label. "
                "Spell the classes alike, or score them separately."
            )
    labels = _share_labels(submissions)
    if len(labels) < 2:
        raise InputError(f"{name} has fewer than two classes, so there is nothing to score.")
    first, notes = submissions[0], [note for submission in submissions for note in submission.notes]
    ours = next((submission.problem for submission in submissions if submission.problem), None)
    tested: Tested = next(
        (submission.tested for submission in submissions if submission.tested != "rows"), "rows"
    )
    if tested == "rows" and not ours and looks_grouped(first.repeats):
        tested = "groups"
        notes.append("the same rows share a fold in every repeat, so they are taken for groups.")
    protocol = ours.protocol if ours else _PROTOCOLS[tested]
    if any(len(own) < len(labels) for own in own_labels):
        notes.append(f"the sources list different classes. All are scored with k = {len(labels)}.")
    by_folds = tested == "groups" or len(first.repeats) > 1
    obstacles = (obstacle(*pair, by_folds=by_folds) for pair in _pairs(submissions))
    unlike = next(filter(None, obstacles), "their rows differ" if tested == "unpaired" else None)
    if unlike:
        tested, protocol = "unpaired", _PROTOCOLS["unpaired"]
        notes.append(f"McNemar is refused, and so is any test, since {unlike}.")
    else:
        notes += share_weights_and_costs(submissions)
        if len({submission.source for submission in submissions}) > 1 and not all(
            e.has_row_ids for e in submissions
        ):
            notes.append(
                "some files have no row ids, so line n of each is taken to be the same row. Their "
                "true classes agree with that, but only the same data, seed and folds make it so."
            )
    names = unique_names(submission.classifier for submission in submissions)
    evaluations = {
        n: Evaluation(n, submission.repeats, submission.model, submission.resubstitution)
        for n, submission in zip(names, submissions, strict=True)
    }
    scored = first.repeats[0].count(first.repeats[0].actual != UNKNOWN)
    reading = f"{scored:g} labelled rows, {plural(len(names), 'classifier')}, {len(labels)} labels"
    origin, group, facts = (ours.origin, ours.group, ours.facts) if ours else ((), "", {})
    return Problem(
        name, labels, protocol, tested, evaluations, origin, group, reading, facts
    ), notes


def _pairs(submissions: list[Submission]) -> Iterator[tuple[Submission, Submission]]:
    """All but those within one run, whose first stands for the rest."""
    return combinations(
        {submission.problem or submission: submission for submission in submissions}.values(), 2
    )


def _share_labels(submissions: list[Submission]) -> tuple[str, ...]:
    """Give all submissions one list of classes, and return it."""
    lists = [p.labels for submission in submissions for p in submission.repeats]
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

    union = tuple(dict.fromkeys(label for labels in lists for label in respelled(labels)))
    for submission in submissions:
        submission.repeats, submission.resubstitution = (
            [replace(p, labels=respelled(p.labels)).with_labels(union) for p in each]
            for each in (submission.repeats, submission.resubstitution)
        )
    return union
