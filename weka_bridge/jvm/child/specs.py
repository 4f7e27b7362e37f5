"""From a classifier's line to the configured object, and to all that its answers depend on."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

from jpype import JException, JString

from weka_bridge.jvm.child.labels import short_label
from weka_bridge.jvm.child.names import candidates, full_name, matching
from weka_bridge.jvm.child.streams import serialized
from weka_bridge.jvm.child.versions import class_named, is_a, java, new
from weka_bridge.jvm.messages import ALL_EXTENSIONS, Spec, Variables
from weka_bridge.tasks import EITHER, LearnerError, Target

_INTERFACES = (
    *("core.Drawable", "core.Randomizable"),
    *("classifiers.Sourcable", "classifiers.ConditionalDensityEstimator"),
)


def check(typed: str | Sequence[str], variables: Variables) -> Spec:
    """Build the classifier as `weka.Run` would, and report what it became."""
    words = _split(typed) if isinstance(typed, str) else list(typed)
    if not words:
        raise LearnerError("Name a classifier, such as J48.")
    declare(variables)
    scheme, arguments = full_name(words[0]), tuple(words[1:])
    try:
        classifier = configured(scheme, arguments)
    except JException:
        # Weka takes a nested Logistic for SimpleLogistic too, and then refuses to choose.
        arguments = tuple(_with_full_names(arguments))
        classifier = configured(scheme, arguments)
    effective = options_of(classifier)
    nested = tuple(dict.fromkeys(map(_substituted, _nested_words([*arguments, *effective]))))
    content = serialized(classifier)
    return Spec(
        scheme,
        arguments,
        joined(effective),
        str(java("java.io.ObjectStreamClass").lookup(classifier.getClass()).getSerialVersionUID()),
        hashlib.sha256(content).hexdigest(),
        nested,
        variables=variables,
        extensions=tuple(sorted({*_extensions([scheme, *nested])})),
        has_costs=b"weka.classifiers.CostMatrix" in content,
        label=short_label(scheme, [word for word in effective if word]),
        seed=_own_seed(classifier, scheme),
        predicts=_predicts(classifier),
        interfaces=tuple(
            name.rpartition(".")[2] for name in _INTERFACES if is_a(classifier, f"weka.{name}")
        ),
    )


def check_filter(line: str) -> list[tuple[str, int | None]]:
    """For each filter of this name that takes these options: its full line, and any seed."""
    name, *arguments = _split(line) or [""]
    if not name:
        raise LearnerError("Name a filter, such as Normalize.")
    fitting, refusal = [], None
    for full in candidates("filter", name):
        try:
            made = configured(full, arguments)
        except JException as error:
            refusal = error
        else:
            is_random = is_a(made, "weka.core.Randomizable")
            fitting.append((joined([full, *arguments]), int(made.getSeed()) if is_random else None))
    if refusal and not fitting:
        raise refusal
    return fitting


def declare(variables: Variables) -> None:
    """Java's own copy of the environment is that of the moment when it started."""
    for name, value in variables:
        java("weka.core.Environment").getSystemWide().addVariable(name, value)


def copy_of(spec: Spec) -> Any:
    """Each fold gets a copy through serialization, as in Weka's own `makeCopy`."""
    declare(spec.variables)
    return _template(spec).getObject()


@lru_cache(maxsize=256)
def _template(spec: Spec) -> Any:
    return java("weka.core.SerializedObject")(configured(spec.scheme, spec.arguments))


def configured(scheme: str, arguments: Sequence[str]) -> Any:
    classifier = new(scheme)
    remaining = JString[:](arguments)
    if is_a(classifier, "weka.core.OptionHandler"):
        classifier.setOptions(remaining)
    java("weka.core.Utils").checkForRemainingOptions(remaining)
    return classifier


def options_of(classifier: Any) -> list[str]:
    return list(classifier.getOptions()) if is_a(classifier, "weka.core.OptionHandler") else []


def _split(options: str) -> list[str]:
    return list(java("weka.core.Utils").splitOptions(options))


def joined(words: Sequence[str]) -> str:
    return str(java("weka.core.Utils").joinOptions(JString[:](words)))


def _with_full_names(words: Sequence[str]) -> Iterator[str]:
    """Each value that is exactly the short name of one classifier, or starts with it, in full."""
    for flag, word in pairwise(["", *words]):
        name, *rest = word.split() or [""]
        is_name = flag.startswith("-") and re.fullmatch(r"[A-Za-z][\w.]*", name)
        found = matching("classifier", name) if is_name else []
        if len(found) != 1:
            yield word
        elif rest:
            yield joined([found[0], *_with_full_names(_split(word)[1:])])
        else:
            yield found[0]


def _predicts(classifier: Any) -> tuple[Target, ...]:
    if is_a(classifier, "weka.classifiers.meta.FilteredClassifier"):
        return _predicts(classifier.getClassifier())  # It reports those of its filter alone.
    kinds = java("weka.core.Capabilities$Capability")
    needs = {"labels": [kinds.NOMINAL_CLASS, kinds.BINARY_CLASS], "numbers": [kinds.NUMERIC_CLASS]}
    with suppress(JException, AttributeError):
        handles = classifier.getCapabilities().handles
        return tuple(each for each in EITHER if any(map(handles, needs[each]))) or EITHER
    return EITHER


def _own_seed(classifier: Any, scheme: str) -> int | None:
    if not is_a(classifier, "weka.core.Randomizable"):
        return None
    seed = int(classifier.getSeed())
    return None if seed == configured(scheme, ()).getSeed() else seed


def _nested_words(words: Sequence[str]) -> Iterator[str]:
    for word in words:
        yield word
        with suppress(JException):
            if len(inner := _split(word)) > 1:
                yield from _nested_words(inner)


def _substituted(word: str) -> str:
    """As Weka reads it: `${name}` is a variable of the environment, or a Java property."""
    if "${" in word:
        with suppress(JException):
            return str(java("weka.core.Environment").getSystemWide().substitute(word))
    return word


def _extensions(words: Iterable[str]) -> Iterator[str]:
    """The package of each class among these words that is not Weka's own."""
    wekas = java("weka.core.Utils").class_.getProtectionDomain().getCodeSource()
    for word in words:
        if re.fullmatch(r"[^\W\d][\w$]*(\.[\w$]+)*", word):
            with suppress(JException):
                loaded = class_named(word, initialised=False)
                loader = loaded.getClassLoader()
                if is_a(loader, "weka.core.WekaPackageLibIsolatingClassLoader"):
                    yield str(loader.getPackageName())
                elif loaded.getProtectionDomain().getCodeSource() != wekas:
                    yield ALL_EXTENSIONS  # An extra jar, which may use any other.
