"""What is needed to repeat a run, as JSON has it: in its file and on its page."""

from dataclasses import asdict

from weka_metrics.run import Problem, Provenance


def of_problem(problem: Problem) -> dict[str, object]:
    if problem.recipe is None:
        return {}
    facts = asdict(problem.recipe) | {"seeds": problem.design.seeds}
    facts["class"] = facts.pop("target")
    if not problem.recipe.test_origin:
        del facts["test_origin"]
    return facts


def of_provenance(provenance: Provenance) -> dict[str, object]:
    facts = vars(provenance) | {"joined": [*map(of_provenance, provenance.joined)]}
    return {name: value for name, value in facts.items() if value}
