"""From a classifier's line to the configured object, and to all that its answers depend on."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from jpype import JException, JString

from weka_bridge.jvm.child.instances import java, serialized
from weka_bridge.jvm.messages import ALL_EXTENSIONS, Spec, Variables
from weka_bridge.tasks import LearnerError
from weka_metrics.errors import suggestion


def check(typed: str | Sequence[str], variables: Variables) -> Spec:
    """Build the classifier as `weka.Run` would, and report what it became."""
    words = _split(typed) if isinstance(typed, str) else list(typed)
    if not words:
        raise LearnerError("Name a classifier, such as J48.")
    declare(variables)
    scheme, arguments = full_name(words[0]), tuple(words[1:])
    classifier = configured(scheme, arguments)
    handles_options = isinstance(classifier, java("weka.core.OptionHandler"))
    effective = list(classifier.getOptions()) if handles_options else []
    nested = tuple(dict.fromkeys(map(_substituted, _nested_words([*arguments, *effective]))))
    content = serialized(classifier)
    return Spec(
        scheme,
        arguments,
        java("weka.core.Utils").joinOptions(JString[:](effective)),
        str(java("java.io.ObjectStreamClass").lookup(classifier.getClass()).getSerialVersionUID()),
        hashlib.sha256(content).hexdigest(),
        nested,
        variables=variables,
        extensions=tuple(sorted({*_extensions([scheme, *nested])})),
        has_costs=b"weka.classifiers.CostMatrix" in content,
    )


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


def classifiers(ending: str = "") -> list[str]:
    """The full names of the classifiers on the class path and in the packages."""
    discovery, found = java("weka.core.ClassDiscovery"), set()
    discovery.clearCache()  # This also makes it scan, the first time.
    for name in discovery.find(ending or ".classifiers."):
        if name.endswith(ending) and "$" not in name:
            with suppress(JException):
                loaded = java("weka.core.WekaPackageClassLoaderManager").forName(name)
                abstract = java("java.lang.reflect.Modifier").isAbstract(loaded.getModifiers())
                classifier = java("weka.classifiers.Classifier").class_.isAssignableFrom(loaded)
                if classifier and not abstract:
                    loaded.getConstructor()
                    found.add(name)
    return sorted(found)


def full_name(name: str) -> str:
    matches = [full for full in classifiers(name) if f".{full}".endswith(f".{name}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise LearnerError(f"It could be {' or '.join(matches)}.")
    short_names = (full.rpartition(".")[2] for full in classifiers())
    elsewhere = "`weka-bridge classifiers` lists them all."
    hint = suggestion(name.rpartition(".")[2], short_names, otherwise=elsewhere)
    raise LearnerError(f"Weka has no classifier {name}. {hint}")


def configured(scheme: str, arguments: Sequence[str]) -> Any:
    classifier = java("weka.core.WekaPackageClassLoaderManager").objectForName(scheme)
    remaining = JString[:](arguments)
    if isinstance(classifier, java("weka.core.OptionHandler")):
        classifier.setOptions(remaining)
    java("weka.core.Utils").checkForRemainingOptions(remaining)
    return classifier


def _split(options: str) -> list[str]:
    return list(java("weka.core.Utils").splitOptions(options))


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
                loaded = java("weka.core.WekaPackageClassLoaderManager").forName(word, False)
                loader = loaded.getClassLoader()
                if isinstance(loader, java("weka.core.WekaPackageLibIsolatingClassLoader")):
                    yield str(loader.getPackageName())
                elif loaded.getProtectionDomain().getCodeSource() != wekas:
                    yield ALL_EXTENSIONS  # An extra jar, which may use any other.
