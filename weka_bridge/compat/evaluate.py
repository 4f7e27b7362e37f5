"""`evaluate`: a stand-in for `java weka.Run`, with the statistics from our own Python."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from weka_bridge.compat import printing, saved_models, weka_flags
from weka_bridge.compat.printing import FOLDS, SPLIT, TEST, TRAINING
from weka_bridge.data.reading.costs import read_cost
from weka_bridge.data.reading.text import decode, plain_xml, read_bytes
from weka_bridge.engine.plan import announce, log, make_plan
from weka_bridge.engine.running import run_plan
from weka_bridge.jvm.messages import Spec
from weka_bridge.jvm.session import Session
from weka_bridge.keywords import keywords_of
from weka_bridge.learners.learner import abilities_of
from weka_bridge.learners.schemes import Scheme
from weka_bridge.options import Execution, Preparation, Protocol
from weka_bridge.resampling.inputs import Input, build_trials
from weka_bridge.resampling.protocols import fixed
from weka_bridge.resampling.splits import Split
from weka_bridge.resampling.trials import Trial
from weka_bridge.storage import outputs
from weka_bridge.storage.files import write
from weka_bridge.tasks import LearnerError
from weka_metrics.declaring import pick
from weka_metrics.errors import InputError, choose
from weka_metrics.predictions import Predictions
from weka_metrics.run import Evaluation
from weka_metrics.scores.analysis import only_for_labels
from weka_metrics.spelling import as_typed, current_spelling, spelling_options
from weka_plugins.weka_text.numbers import trimmed
from weka_plugins.weka_text.report import margins, model_section

_TRAINING_OPTIONS = (
    *("target", "ignore", "keep", "nominal", "string", "date", "bins", "labels", "first_rows"),
    *("regression", "distinct", "jobs", "scheduler"),
)


@dataclass
class _Arguments(Preparation, Execution):
    arguments: str | Sequence[str]


@keywords_of(_Arguments)
def evaluate(arguments: str | Sequence[str], **options: Any) -> str:
    """Return what `java weka.Run ARGUMENTS -force-batch-training` prints, with the entropy lines.

    The flag `-l` opens serialized Java, which can run any code. Give it only files whose source
    you trust.

    Example:
        >>> report = wb.evaluate("J48 -C 0.25 -t iris -v -o")
        >>> next(line for line in report.splitlines() if line.startswith("Kappa")).split()
        ['Kappa', 'statistic', '0.94']

    Args:
        arguments: The classifier with its options and Weka's flags, as a line or as words.
    """
    words = weka_flags.split_line(arguments) if isinstance(arguments, str) else map(str, arguments)
    flags, scheme = weka_flags.parse(list(words))
    session = Session(pick(Execution, options))
    if file := flags.get("xml"):
        text = '<?xml version="1.0"?>' + plain_xml(decode(read_bytes(Path(file)), file), file)
        own = session.ask(f"Weka cannot read the options in {file}", "options_in_xml", text)
        flags, scheme = weka_flags.parse([*scheme, *own])
    if "h" in flags or "help" in flags:
        name, synopsis = (
            Scheme.checked(scheme[:1], session).spec.scheme,
            {"synopsis", "info"} & {*flags},
        )
        return str(session.ask("Weka", "option_help", name, bool(synopsis))) + "\n"
    if "l" in flags and (idle := [n for n in _TRAINING_OPTIONS if options.get(n) is not None]):
        raise InputError(f"{as_typed(idle[0])} has no use with -l, since the model is trained.")
    if "l" not in flags and "t" not in flags:
        raise InputError("Name the training file with -t, or a saved model with -l.")
    weka_flags.hidden_metrics(flags)
    call = _Call(flags, scheme, pick(Preparation, options | _target(flags, options)), session)
    with outputs.reserved([Path(flags[name]) for name in ("d", "threshold-file") if name in flags]):
        if "g" in flags or "z" in flags:
            return _graph_or_source(call) + "\n"
        return _printed(call, _applied(call) if "l" in flags else _trained(call)) + "\n"


@dataclass(frozen=True)
class _Call:
    flags: dict[str, str]
    scheme: list[str]
    preparation: Preparation
    session: Session


@dataclass(frozen=True)
class _Outcome:
    trial: Trial
    whole: Evaluation | None
    """Has the model of all training rows, if that is needed."""
    parts: dict[str, Evaluation]
    """Each to report, and last the one on unseen rows, if there is one."""
    split_models: str = ""


def _printed(call: _Call, outcome: _Outcome) -> str:
    flags, whole, parts, text = call.flags, outcome.whole, outcome.parts, ""
    output, last = weka_flags.prediction_output(flags), next(reversed(parts.values()), None)
    if last and "r" in flags:
        return margins(last.repeats[0])
    if last and "threshold-file" in flags:
        _write_thresholds(call, last.repeats[0])
    if any(evaluation.model.cached for evaluation in (whole, *parts.values()) if evaluation):
        log.info("The times shown are cached: they were measured in an earlier run.")
    if whole and not ("o" in flags or output):
        if typed := "".join(f'"{w}" ' if " " in w else f"{w} " for w in call.scheme[1:] if w):
            text += f"\nOptions: {typed}\n"
        text += "\n" + model_section(whole.model.text)
        seconds = trimmed(whole.model.train_seconds or 0, 2)
        text += f"\nTime taken to build model: {seconds} seconds\n"
    if "m" in flags:
        costs = read_cost(flags["m"], len(outcome.trial.problem.labels), call.session)[1]
        text += f"\n=== Evaluation Cost Matrix ===\n\n{costs}"
    for name, evaluation in parts.items():
        if output:
            text += printing.predictions(name, evaluation, outcome.trial, output, call.session)
        else:
            text += outcome.split_models if evaluation is last else ""
            text += printing.report(name, evaluation, flags)
    return text


def _write_thresholds(call: _Call, p: Predictions) -> None:
    file, label = Path(call.flags["threshold-file"]), _threshold_label(call.flags, p.labels)
    suffix = "".join(file.suffixes[-2:]) if file.suffix == ".gz" else file.suffix
    rows = (np.where(p.scored, p.actual, np.nan), p.probabilities, p.weight)
    write(
        file, call.session.ask(f"Weka cannot write {file}", "threshold_file", *rows, label, suffix)
    )


def _threshold_label(flags: dict[str, str], labels: tuple[str, ...]) -> int:
    return labels.index(choose(flags.get("threshold-label", labels[0]), labels, "class label"))


def _graph_or_source(call: _Call) -> str:
    flags, session = call.flags, call.session
    if "l" in flags:
        saved = saved_models.opened(Path(flags["l"]), call.preparation, session)
        model = saved.model
        _refuse_unfit_scheme(
            flags, saved_models.learner_of(saved, flags["l"], call.scheme, session).spec
        )
    else:
        learner, trial = _planned(call, {"training_set": True})
        announce(trial)
        model = saved_models.trained(learner, trial.data, session)
    if "d" in flags:
        saved_models.write_model(Path(flags["d"]), model)
    if "z" in flags:
        return str(session.ask("Weka cannot give its source", "model_source", model, flags["z"]))
    return str(session.ask("Weka cannot give its graph", "model_graph", model)[1])


def _applied(call: _Call) -> _Outcome:
    flags = call.flags
    trial, evaluation = saved_models.apply(
        flags["l"], flags["T"], call.scheme, call.preparation, call.session, flags.get("m")
    )
    _refuse_unfit_data(flags, trial)
    return _Outcome(trial, evaluation, {TEST: evaluation})


def _planned(call: _Call, asked: dict[str, Any]) -> tuple[Scheme, Trial]:
    flags, learner = call.flags, Scheme.checked(call.scheme, call.session)
    _refuse_unfit_scheme(flags, learner.spec)
    abilities = replace(abilities_of({call.scheme[0]: learner}), trusts_header=True)
    with spelling_options(partial(weka_flags.spelled, otherwise=current_spelling())):
        protocol = pick(Protocol, asked | {"seed": flags.get("s"), "cost": flags.get("m")})
        given = Input(flags["t"], call.preparation, protocol, abilities=abilities)
        [trial] = build_trials(given, call.session)
    _refuse_unfit_data(flags, trial)
    if (
        trial.data.numeric
        and "k" in flags
        and "ConditionalDensityEstimator" in learner.spec.interfaces
    ):
        raise InputError(f"-k is not supported for {call.scheme[0]}, whose densities are not kept.")
    return learner, trial


def _refuse_unfit_scheme(flags: dict[str, str], spec: Spec) -> None:
    for flag, interface, what in (("g", "Drawable", "graph"), ("z", "Sourcable", "source code")):
        if flag in flags and interface not in spec.interfaces:
            raise InputError(f"-{flag} has no use, since {spec.label} has no {what}.")


def _refuse_unfit_data(flags: dict[str, str], trial: Trial) -> None:
    if trial.data.numeric and (idle := {"r", "threshold-file", "distribution"} & {*flags}):
        raise only_for_labels(f"-{min(idle)}")
    if "threshold-file" in flags:
        _threshold_label(flags, trial.problem.labels)
    if (output := weka_flags.prediction_output(flags)) and output.attributes:
        printing.shown_columns(trial.data.header(), output.attributes)


def _trained(call: _Call) -> _Outcome:
    flags, session, name = call.flags, call.session, call.scheme[0]
    kind, asked = _protocol(flags)
    learner, trial = _planned(call, asked)
    only_tested = "r" in flags or weka_flags.prediction_output(flags)
    shown = [kind] if only_tested else list(dict.fromkeys([TRAINING, kind]))
    if "v" in flags and not only_tested:
        shown.remove(TRAINING)
    if not shown and "threshold-file" in flags:
        raise InputError("-threshold-file needs predictions, and -no-cv with -v makes none.")
    trials = {kind: trial} if kind != TRAINING else {}
    everything = np.arange(trial.trained)
    if TRAINING in shown or not ("o" in flags or only_tested or kind == TEST):
        split = Split.of(everything, everything if TRAINING in shown else everything[:0])
        resampling = fixed("training_set", "training", "", [[split]])
        trials[TRAINING] = replace(trial, resampling=resampling, is_variant=bool(trials))
    run = run_plan(make_plan({name: learner}, trials.values()), session.execution, session.cache)
    if run.failures:
        raise LearnerError(f"{name} failed: {run.failures[0].cause}")
    if "d" in flags:
        model = saved_models.trained(learner, trial.data.select(everything), session)
        saved_models.write_model(Path(flags["d"]), model)
    evaluations = dict(zip(trials, (each for _, each in run.evaluations()), strict=True))
    return _Outcome(
        trial,
        evaluations.get(TRAINING) or evaluations.get(TEST),
        {part: evaluations[part] for part in shown},
        printing.split_models(kind, learner, trial, session)
        if weka_flags.SPLIT_MODELS in flags
        else "",
    )


def _target(flags: dict[str, str], options: dict[str, Any]) -> dict[str, str]:
    if "c" in flags and options.get("target") is not None:
        raise InputError(f"-c cannot be combined with {as_typed('target')}.")
    if "c" in flags:
        return {"target": weka_flags.by_position(flags["c"])}
    # As in Weka, an ARFF file's last attribute is the class, whatever the others are named.
    undecided = options.get("target") is None and not options.get("ignore")
    return {"target": "last"} if undecided and ".arff" in flags.get("t", "").lower() else {}


def _protocol(flags: dict[str, str]) -> tuple[str, dict[str, Any]]:
    if "T" in flags:
        return TEST, {"test": flags["T"]}
    if "split-percentage" in flags:
        in_order = "preserve-order" in flags
        return SPLIT, {"split_percentage": flags["split-percentage"], "preserve_order": in_order}
    return (
        (TRAINING, {"training_set": True})
        if "no-cv" in flags
        else (FOLDS, {"folds": flags.get("x")})
    )
