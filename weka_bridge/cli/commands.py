"""What each command does with its arguments: call the library, then print and save."""

import logging
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
lazy import webbrowser

import weka_bridge as wb
from weka_bridge.api.loading import presentation_of
from weka_bridge.cli import console, management
from weka_bridge.cli.console import Console
from weka_bridge.results import runfile
from weka_bridge.storage import outputs
from weka_metrics.declaring import listed
from weka_metrics.errors import InputError
from weka_metrics.run import Failure
from weka_metrics.spelling import as_typed
from weka_plugins.triangle.points import OF_POSITIVE
lazy from weka_bridge.api.reproducing import study_text
lazy from weka_bridge.api.study import is_setup, open_study, setup_as_toml
lazy from weka_bridge.results.graph import image_format, save_figure

_MOST_CLOSING_NOTES = 12
_FILE_OUTPUTS = ("predictions", "experimenter", "output")
_OUTPUT_OPTIONS = ("format", "table", "out", *_FILE_OUTPUTS)


class Call:
    """One use of a command. `options` is what remains for the library."""

    def __init__(self, given: dict[str, Any], words: list[str]) -> None:
        self.wanted = {name: given.pop(name) for name in _OUTPUT_OPTIONS if name in given}
        self.options, self.words, self.console = given, words, Console()
        self.format, self.tables = (
            self.wanted.get("format", "text"),
            listed(self.wanted.get("table", [])),
        )

    def files(self) -> list[Path]:
        """All that it will write."""
        named = (self.wanted[name] for name in _FILE_OUTPUTS if name in self.wanted)
        found = [runfile.apart_from_runs(Path(each).expanduser()) for each in named]
        if "out" in self.wanted:
            found += runfile.files_in(Path(self.wanted["out"]).expanduser())
        return found

    def refuse(self, others: Iterable[str], reason: str) -> None:
        """Refuse the first of these options that was given."""
        for name in others:
            if name in self.wanted or name in self.options:
                raise InputError(f"{as_typed(name)} has no use {reason}.")

    def deliver(self, result: wb.Result, text: str | None = None) -> int:
        """Save first and print last, so that a closed pipe loses nothing."""
        command = result.run.provenance.command or shlex.join(["weka-bridge", *self.words])
        provenance = replace(result.run.provenance, command=command)
        result = replace(result, run=replace(result.run, provenance=provenance))
        savers = {
            "out": result.save,
            "predictions": result.save_predictions,
            "experimenter": result.save_experimenter,
        }
        notes = result.notes
        if len(notes) > _MOST_CLOSING_NOTES:  # They would push the answer off the screen.
            self.remark([], notes)
            notes = [f"{len(notes)} notes stand above the results."]
        try:
            for name, save in savers.items():
                if name in self.wanted:
                    save(self.wanted[name])
        finally:
            console.show(result.render(self.format, self.tables) if text is None else text)
        return self.remark(result.failures, notes)

    def remark(self, failures: Sequence[Failure], notes: list[str]) -> int:
        for message in (*(f"Note: {note}" for note in notes), *map(str, failures)):
            self.console.say(message)
        return 1 if failures else 0

    def announce(self, result: wb.Result) -> wb.Result:
        for problem in result.run.problems:
            if problem.reading:
                self.console.say(f"{problem.name}: {problem.reading}")
        return result


def dispatch(given: dict[str, Any], words: list[str]) -> int:
    name = given.pop("command")
    call, log = Call(given, words), logging.getLogger("weka_bridge")
    log.handlers, log.propagate = [call.console], False
    log.setLevel(logging.INFO)
    if name not in _COMMANDS:
        return int(getattr(management, name)(call.format, **call.options))
    presentation = presentation_of(call.options["study"] if name == "reproduce" else "")
    if name == "show":  # A saved run is read whole, so it may be saved again in its own place.
        call.options["saved"] = wb.load(call.options["saved"])
        presentation = call.options["saved"].presentation
    presentation.check_request(call.format, call.tables)
    with outputs.reserved(call.files()):
        return _COMMANDS[name](call, **call.options)


def compare(call: Call, data: list[str], **options: Any) -> int:
    return call.deliver(wb.compare(data, **options))


def evaluate(_: Call, arguments: list[str], **options: Any) -> int:
    console.show(wb.evaluate(arguments, **options))
    return 0


def run(call: Call, study: str, *, dry_run: bool = False, only: Any = (), **options: Any) -> int:
    if options.pop("print_study", False):
        return _print_setup(call, study, options)
    if not dry_run:
        return call.deliver(wb.run(study, only=only, **options))
    call.refuse(["table"], "with --dry-run")
    opened = open_study(study, only, options)
    plan = opened.rows()
    tasks, cached = sum(row.tasks for row in plan), sum(row.cached for row in plan)
    caption = f"{tasks} tasks: {cached} cached, {tasks - cached} to run."
    management.print_table(call.format, "plan", plan, caption)
    return call.remark(opened.plan.failures, [])


def _print_setup(call: Call, file: str, options: dict[str, Any]) -> int:
    if not is_setup(file):
        raise InputError("--print-study is for a setup of the Experimenter's, as .xml or .exp.")
    useful = ("study", "print_study", "weka_jar", "jars")
    call.refuse([*call.wanted, *(n for n in call.options if n not in useful)], "with --print-study")
    console.show(setup_as_toml(file, options))
    return 0


def reproduce(call: Call, *, print_study: bool = False, tuned: bool = False, **options: Any) -> int:
    if not print_study:
        return call.deliver(wb.reproduce(tuned=tuned, **options))
    call.refuse([*call.wanted, *(n for n in options if n != "study")], "with --print-study")
    console.show(study_text(tuned=tuned))
    return 0


def show(
    call: Call,
    saved: wb.Result,
    *,
    report: str | None = None,
    figure: str | None = None,
    dataset: str | None = None,
    classifier: str | None = None,
    **options: Any,
) -> int:
    if bool(figure) != ("output" in call.wanted):
        raise InputError("--figure and -o FILE go together.")
    if (dataset and not (figure or report)) or (classifier and not figure):
        raise InputError("--dataset and --classifier choose what a --figure or --report is of.")
    result, text = saved.using(**options), ""
    if not (figure or report):
        return call.deliver(call.announce(result))
    call.refuse(["table", "format"], "with --figure or --report")
    if report:
        names = [dataset] if dataset else [problem.name for problem in result.run.problems]
        text = "\n".join(result.report(report, name) for name in names)
    if figure:
        save_figure(result.figure(figure, classifier, dataset), call.wanted["output"])
    status = call.deliver(result, text)
    return status if report else 0


def score(call: Call, data: list[str], **options: Any) -> int:
    return call.deliver(call.announce(wb.score(data, **options)))


def triangle(call: Call, data: list[str], **options: Any) -> int:
    in_browser = options.pop("open", False)
    if Path(call.wanted["output"]).suffix.lower() in (".arff", ".csv", ".json"):
        call.refuse(["colour", "split"], "in a file of points")
        if "baseline" in options:
            raise InputError("--no-baseline has no use in a file of points.")
    is_image = Path(call.wanted["output"]).suffix.lower() in (".png", ".svg", ".pdf")
    if is_image and str(options.get("colour")).lower() not in OF_POSITIVE:
        call.refuse(["positive"], "in a figure, unless --colour names a metric of one class")
    wb.triangle(*data, **options).save(call.wanted["output"])
    if in_browser and not webbrowser.open(Path(call.wanted["output"]).absolute().as_uri()):
        raise InputError(f"No browser could be started. Open {call.wanted['output']} yourself.")
    return 0


def profile(call: Call, data: list[str], **options: Any) -> int:
    if "output" in call.wanted:
        image_format(call.wanted["output"])
    curves = wb.profile(data, **options)
    console.show(curves.render(call.format))
    if "output" in call.wanted:
        save_figure(curves.figure(), call.wanted["output"])
    return call.remark(curves.result.failures, curves.result.run.notes)


_COMMANDS: dict[str, Callable[..., int]] = {
    each.__name__: each
    for each in (compare, evaluate, run, reproduce, show, score, triangle, profile)
}
