"""Reads run files that lack the facts of their design, such as those of release 0.1.0."""

from weka_bridge.storage.cache import Json
from weka_metrics.design import DesignKind, Tested

_KINDS: dict[str, DesignKind] = {
    "test": "test_set",
    "training_set": "training_set",
    "cv": "given",
    "leave_one_out": "one_out",
    "holdout": "holdout",
    "split_percentage": "holdout",
}


def upgraded(manifest: Json) -> Json:
    """Version 1 stored the name of a test in place of the facts, and one digest as the origin."""
    problems, origins = [], dict[str, str]()
    for problem in manifest["problems"]:
        facts = problem["facts"]
        repeats = max((len(evaluation["repeats"]) for evaluation in problem["cells"]), default=0)
        tested = tested_by(problem["test"], repeats)
        if problem["protocol"] == "predictions that cannot be paired row by row":
            tested = "unpaired"
        elif "group" in facts.get("protocol", {}):
            tested = "groups"
        # Versions of the same rows have the same digest, or were read from the same file.
        keys = [problem["origin"]] if problem["origin"] else []
        if facts.get("source", "tuple") not in ("DataFrame", "tuple", "Instances"):
            keys.append(f"{facts['source']} {facts['preparation'].get('sheet')}")
        origin = [origins[key] for key in keys if key in origins][:1] or keys[:1]
        origins |= {key: first for key in keys for first in origin}
        problems.append(problem | {"tested": tested, "origin": origin})
    options = manifest["settings"]
    if options["metric"] == "accuracy":  # That was the default, with a cost matrix too.
        options = options | {"metric": None}
    return manifest | {"problems": problems, "settings": options}


def tested_by(test: str | None, repeats: int) -> Tested:
    """What the name of a test told of the rows, in a run or in a table of predictions."""
    if test in (None, "none"):
        return "training"
    return "groups" if test == "corrected_t" and repeats == 1 else "rows"


def kind_of(facts: Json) -> DesignKind:
    """The kind of design, from the options of its protocol."""
    if not facts:
        return "elsewhere"
    return next((kind for name, kind in _KINDS.items() if name in facts["protocol"]), "folds")
