"""From submissions that have only scores to a run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from weka_bridge import __version__
from weka_bridge.results.elsewhere.submissions import Submission
from weka_metrics.design import Design
from weka_metrics.errors import InputError
from weka_metrics.run import Evaluation, Problem, Provenance, Reported, Run
from weka_plugins.formats.elements import plural


def combine(submissions: list[Submission], runs: Sequence[Run]) -> Run:
    """`runs` are those that some submissions come from."""
    if with_rows := next((each for each in submissions if not each.reported), None):
        without = next(each for each in submissions if each.reported)
        raise InputError(
            f"{with_rows.classifier} has predictions and {without.classifier} only scores, so they "
            "cannot be compared. Score them separately."
        )
    by_dataset: dict[str, dict[str, Submission]] = defaultdict(dict)
    for each in submissions:
        dataset = each.dataset or "data"
        if by_dataset[dataset].setdefault(each.classifier, each) is not each:
            raise InputError(f"There are two sets of scores for {each.classifier} on {dataset}.")
    notes = [*run.notes for run in runs]
    notes += [*each.notes for each in submissions]
    problems = [_problem(name, own, notes) for name, own in by_dataset.items()]
    classifiers = [*dict.fromkeys(each.classifier for each in submissions)]
    provenance = Provenance({"weka_bridge": __version__}, joined=[each.provenance for each in runs])
    return Run(problems, classifiers, [*dict.fromkeys(notes)], provenance=provenance)


def _problem(name: str, submissions: dict[str, Submission], notes: list[str]) -> Problem:
    given = {n: each.reported for n, each in submissions.items() if each.reported}
    splits = max((each.splits for each in given.values()), key=len)
    evaluations = {}
    for classifier, own in given.items():
        if {*own.splits} == {*splits}:
            model = submissions[classifier].model
            evaluations[classifier] = Evaluation(
                classifier, (), model, reported=_in_order(own, splits)
            )
        elif len(splits) == 1 and splits[0] and own.splits[0]:
            notes.append(
                f"{name}: {classifier} is left out, since its score is from {own.splits[0]}, and "
                f"another's from {splits[0]}."
            )
        else:
            notes.append(
                f"{name}: {classifier} is left out, since it has {len({*own.splits} & {*splits})} "
                f"of the {plural(len(splits), 'split')} that another has."
            )
    trained_on = any(each.tested == "training" for each in submissions.values())
    if trained_on:
        notes.append(f"{name}: some scores are of the training rows, and so are too good.")
    design = Design("reported", "training" if trained_on else "rows", "scores reported elsewhere")
    return Problem(name, (), design, evaluations, tuple(dict.fromkeys(_origins(submissions))))


def _origins(submissions: dict[str, Submission]) -> Iterator[str]:
    return filter(None, (each.origin for each in submissions.values()))


def _in_order(own: Reported, splits: Sequence[str]) -> Reported:
    place = {split: n for n, split in enumerate(own.splits)}
    scores = {name: [values[place[s]] for s in splits] for name, values in own.scores.items()}
    return replace(own, splits=[*splits], scores=scores)
