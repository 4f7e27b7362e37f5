"""A run: its predictions and the facts around them. Every output is a function of this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from weka_metrics.design import Design
from weka_metrics.errors import InputError, choose
from weka_metrics.predictions import Predictions
from weka_metrics.spelling import as_typed


@dataclass(frozen=True)
class Model:
    """What was trained, and how long it took."""

    scheme: str = ""
    """The full Java class name."""
    options: str = ""
    """The options that Weka really used."""
    version_uid: str = ""
    text: str = ""
    trained_on: str = ""
    """Which rows the model in `text` saw."""
    train_seconds: float | None = None
    """CPU time, the mean over the splits; likewise `test_seconds` and `sizes`."""
    test_seconds: float | None = None
    cached: bool = False
    """Some of the timings were measured in an earlier run."""
    sizes: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Reported:
    """The scores that another program gave, where the predictions are not known."""

    splits: Sequence[str]
    """The name of each. A single overall score has one too."""
    scores: Mapping[str, Sequence[float]]
    """By metric, for each split."""
    test_to_train: float | None = None
    """The ratio of the rows, if the Experimenter's test applies."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One classifier on one data set. The sequences may read from disk at each access."""

    classifier: str
    repeats: Sequence[Predictions]
    model: Model = field(default_factory=Model)
    resubstitution: Sequence[Predictions] = ()
    """Predictions for the rows trained on, if asked for."""
    reported: Reported | None = None
    """In place of any predictions."""

    def repeat(self, number: int) -> Predictions:
        """Counting from 1."""
        if not 1 <= number <= len(self.repeats):
            raise InputError(f"There is no repeat {number}: the run has {len(self.repeats)}.")
        return self.repeats[number - 1]


@dataclass(frozen=True)
class Recipe:
    """What is needed to prepare and split a data set again."""

    source: str
    sha256: str
    rows: int
    attributes: int
    target: str
    about: str
    """The preparation in words."""
    preparation: Mapping[str, object]
    """The options that differ from their defaults; likewise `protocol`."""
    protocol: Mapping[str, object]
    test_origin: tuple[str, ...] = ()
    """As `Problem.origin`, of a supplied test set."""


@dataclass(frozen=True, eq=False)
class Problem:
    """One data set under one protocol, with an evaluation for each classifier that finished."""

    name: str
    labels: tuple[str, ...]
    """Empty for a numeric target."""
    design: Design
    evaluations: Mapping[str, Evaluation] = field(default_factory=dict)
    origin: tuple[str, ...] = ()
    """Digests of its source's columns, by which other versions of the same rows are known."""
    dataset_group: str = ""
    reading: str = ""
    """One line on how the data was read."""
    recipe: Recipe | None = None
    """None for predictions made elsewhere."""
    positive: str | None = None
    """Its own positive class, which wins over that of the analysis."""
    index: Any = None
    """By `row`, the user's own name for each tested row, if known. It is never saved."""

    @property
    def numeric(self) -> bool:
        return not self.labels and self.design.kind != "reported"

    @cached_property
    def reference(self) -> Evaluation:
        """The one whose folds stand for all. Predictions made elsewhere may not name theirs."""
        return max(self.evaluations.values(), key=lambda each: each.repeats[0].fold_count)

    @cached_property
    def has_single_rows(self) -> bool:
        """Whether most folds are a single row, as under leave-one-out."""
        folds = self.design.folds
        return folds > 1 and len(self.reference.repeats[0].row) < 2 * folds

    def counted(self) -> Problem:
        """With the design's repeats and folds as the predictions show them."""
        if not self.evaluations or self.design.kind == "reported":
            return self
        repeats = self.reference.repeats
        design = replace(self.design, repeats=len(repeats), folds=repeats[0].fold_count)
        return replace(self, design=design)

    def shares_rows_with(self, other: Problem) -> bool:
        return same_rows(self.origin, other.origin)


def same_rows(origin: Sequence[str], other: Sequence[str]) -> bool:
    """Whether most columns of one are columns of the other."""
    mine, theirs = set(origin), set(other)
    return 2 * len(mine & theirs) > min(len(mine), len(theirs))


@dataclass(frozen=True)
class Failure:
    """Why a classifier has no result on a data set. With none named, the data was unavailable."""

    dataset: str
    classifier: str | None
    cause: str

    def __str__(self) -> str:
        what = f"{self.classifier} on {self.dataset}" if self.classifier else self.dataset
        return f"Failed: {what}: {self.cause}"


@dataclass(frozen=True)
class Provenance:
    """What made a run. A field is empty where that is not known."""

    versions: Mapping[str, object] = field(default_factory=dict)
    """Of weka-bridge, Weka, Java, packages and jars."""
    finished: str = ""
    command: str = ""
    study: str = ""
    """The name of the built-in study that it reproduces."""
    joined: Sequence[Provenance] = ()
    """Of the runs that it was joined from."""

    @property
    def weka_versions(self) -> list[str]:
        own = [str(self.versions["weka"])] if "weka" in self.versions else []
        return list(dict.fromkeys(own + [*each.weka_versions for each in self.joined]))


@dataclass(frozen=True, eq=False)
class Run:
    """Classifiers on data sets."""

    problems: list[Problem]
    classifiers: list[str]
    notes: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        kinds = {problem.numeric: problem.name for problem in self.problems}
        if len(kinds) > 1:
            raise InputError(
                f"{kinds[True]} has a numeric class and {kinds[False]} has labels, so no metric "
                "suits both. Run them separately."
            )

    @property
    def numeric(self) -> bool:
        """Whether it is regression."""
        return any(problem.numeric for problem in self.problems)

    @property
    def reported(self) -> bool:
        """Whether it has only scores."""
        return any(problem.design.kind == "reported" for problem in self.problems)

    def require_predictions(self, what: str) -> None:
        if self.reported:
            raise InputError(
                f"{what} needs each row's prediction, and here there are only scores. Run the "
                "classifiers again with compare or run, or score their predictions."
            )

    def evaluations(self) -> list[tuple[Problem, Evaluation]]:
        return [
            (problem, evaluation)
            for problem in self.problems
            for evaluation in problem.evaluations.values()
        ]

    def without_positives(self) -> Run:
        """With no data set having a positive class of its own."""
        if not any(problem.positive for problem in self.problems):
            return self
        return replace(self, problems=[replace(each, positive=None) for each in self.problems])

    def narrowed(self, datasets: Sequence[str], classifiers: Sequence[str]) -> Run:
        """Of these alone, in this order."""
        problems = [
            replace(p, evaluations={n: p.evaluations[n] for n in classifiers if n in p.evaluations})
            for p in map(self.problem, datasets)
        ]
        return replace(self, problems=problems, classifiers=list(classifiers))

    def problem(self, dataset: str | None = None) -> Problem:
        """The data set of that name, which can be left out if there is only one."""
        by_name = {problem.name: problem for problem in self.problems}
        if dataset is None and len(by_name) != 1:
            raise InputError(
                f"Name one of the data sets with {as_typed('dataset')}: {', '.join(by_name)}."
            )
        return by_name[choose(dataset, by_name, "data set")] if dataset else self.problems[0]

    def evaluation(self, problem: Problem, classifier: str) -> Evaluation:
        """A classifier's results, or an error that says why there are none."""
        name = choose(classifier, self.classifiers, "classifier")
        if name not in problem.evaluations:
            own = (problem.name, name)
            causes = [f.cause for f in self.failures if (f.dataset, f.classifier) == own]
            raise InputError(" ".join([f"{name} has no result on {problem.name}.", *causes]))
        return problem.evaluations[name]
