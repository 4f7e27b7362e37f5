"""The report as one HTML file that works offline."""

import base64

from weka_metrics.inference import across, cautions
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis
from weka_plugins.formats import facts
from weka_plugins.formats.data_formats import as_json
from weka_plugins.formats.elements import Element, Heading, listing
from weka_plugins.page.templating import render
from weka_plugins.page.triangle import plot
from weka_plugins.tables import comparison, details, differences, paper
from weka_plugins.tables.presentation import Presentation, is_sweep
from weka_plugins.tables.verdict import verdict
from weka_plugins.triangle import points as graph
from weka_plugins.weka_text.report import evaluation_report
lazy from weka_plugins.figures.canvas import for_browser, image
lazy from weka_plugins.figures.lettering import with_fonts
lazy from weka_plugins.figures.predicted import predicted_against_actual
lazy from weka_plugins.figures.rank_diagram import critical_difference


def report_page(analysis: Analysis, presentation: Presentation) -> str:
    """Everything about a run."""
    run, tested = analysis.run, presentation.tested(analysis)
    points = [] if run.numeric or run.reported else graph.from_run(analysis)
    sections = [
        _section(analysis, presentation, problem, tested, own)
        for problem, own in zip(run.problems, tested.run.problems, strict=True)
        if not run.reported
    ]
    many = is_sweep(analysis)
    recipes = {problem.name: facts.of_problem(problem) for problem in run.problems}
    names = [problem.name for problem in run.problems]
    return render(
        "report.html",
        title="Classifiers on "
        + (listing(names) if len(names) <= 3 else f"{len(names)} data sets"),
        run=run,
        plot=plot(points) if points else None,
        sections=sections,
        many=many,
        caveats=[*cautions.on_grids(tested.run)],
        opening=presentation.preface(analysis) + (presentation.opening(tested) if many else []),
        chapters=_chapters(analysis, presentation),
        methods=presentation.view("methods", analysis).elements(analysis),
        diagram=_diagram(tested),
        notes=cautions.notes(analysis),
        record=as_json(facts.of_provenance(run.provenance) | {"datasets": recipes}),
    )


def _section(
    whole: Analysis, presentation: Presentation, problem: Problem, tested: Analysis, own: Problem
) -> dict[str, object]:
    """One data set. `own` is the problem with only the classifiers that are `tested`."""
    against = differences.differences(tested, own)
    every_pair = differences.every_pair(tested, own)[:-1] if len(own.evaluations) > 2 else []
    return {
        "problem": problem,
        "verdict": verdict(tested, own),
        "tables": [*comparison.scores(tested, own), *against, *presentation.z_matrix(tested, own)],
        "every_pair": every_pair,
        "figure": _predicted(problem),
        "models": details.models(whole, problem),
        "reports": {
            name: evaluation_report(whole.run, problem, evaluation)
            for name, evaluation in problem.evaluations.items()
        },
    }


def _chapters(analysis: Analysis, presentation: Presentation) -> list[tuple[str, list[Element]]]:
    """What is shown of all data sets together, by heading."""
    elements = presentation.overview(analysis)
    if not is_sweep(analysis):
        elements = [
            Heading("Table of results"),
            *paper.table(presentation.tested(analysis)),
            *elements,
        ]
    chapters: list[tuple[str, list[Element]]] = []
    for element in elements:
        if isinstance(element, Heading):
            chapters.append((element.text, []))
        else:
            chapters[-1][1].append(element)
    return chapters


def _predicted(problem: Problem) -> str | None:
    answered = (each.repeats[0].classified.any() for each in problem.evaluations.values())
    if not (problem.numeric and any(answered)):
        return None
    figure = with_fonts(predicted_against_actual(problem, [*problem.evaluations]))
    return base64.b64encode(image(figure, "png", dpi=110)).decode()


def _diagram(analysis: Analysis) -> str | None:
    if not across.standings(analysis).ranks:
        return None
    return base64.b64encode(for_browser(critical_difference(analysis))).decode()
