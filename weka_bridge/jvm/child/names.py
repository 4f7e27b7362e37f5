"""Which of Weka's classes a short name stands for."""

import csv
import os
from contextlib import suppress
lazy import zipfile

from jpype import JException

from weka_bridge.jvm.child.versions import class_named, java, loads_packages
from weka_bridge.tasks import LearnerError
from weka_metrics.errors import suggestion
lazy from weka_bridge.jvm.setup import weka_jars

_KINDS = {
    "classifier": ("weka.classifiers.Classifier", ".classifiers."),
    "filter": ("weka.filters.Filter", ".filters."),
}


def all_of(kind: str, ending: str = "") -> list[str]:
    """The full names of the classifiers or the filters, on the class path and in the packages."""
    found, (parent, package) = set(), _KINDS[kind]
    for name in _containing(ending or package):
        if name.endswith(ending) and "$" not in name:
            with suppress(JException):
                loaded = class_named(name)
                abstract = java("java.lang.reflect.Modifier").isAbstract(loaded.getModifiers())
                if java(parent).class_.isAssignableFrom(loaded) and not abstract:
                    loaded.getConstructor()
                    found.add(name)
    return sorted(found)


def _containing(part: str) -> list[str]:
    if loads_packages():
        discovery = java("weka.core.ClassDiscovery")
        discovery.clearCache()  # This also makes it scan, the first time.
        return list(discovery.find(part))
    found = []  # The search of those versions does not work in today's Java.
    for jar in java("java.lang.System").getProperty("java.class.path").split(os.pathsep):
        with zipfile.ZipFile(jar) as archive:
            files = (name for name in archive.namelist() if name.endswith(".class"))
            found += [name.removesuffix(".class").replace("/", ".") for name in files]
    return [name for name in found if part in name]


def matching(kind: str, name: str) -> list[str]:
    """Those whose full name ends in just this."""
    return [full for full in all_of(kind, name) if f".{full}".endswith(f".{name}")]


def candidates(kind: str, name: str) -> list[str]:
    """As `matching`, but there is at least one."""
    if found := matching(kind, name):
        return found
    if advice := package_advice(name):
        raise LearnerError(advice)
    short_names = (full.rpartition(".")[2] for full in all_of(kind))
    elsewhere = "`weka-bridge classifiers` lists them all."
    if kind == "filter":
        elsewhere = "If it is in a package, install that with `weka-bridge packages install`."
    if "(" in name or name.startswith("sklearn."):
        raise LearnerError("If it is a Python estimator, start it with python:")
    hint = suggestion(name.rpartition(".")[2], short_names, otherwise=elsewhere)
    raise LearnerError(f"Weka has no {kind} {name}. {hint}")


def package_advice(name: str) -> str | None:
    """How to get a class that Weka lacks, if it is known to be in a package."""
    if not loads_packages():
        return None
    listed = weka_jars()[0].with_name("pkg_suggestions.csv")  # python-weka-wrapper3 keeps it.
    for package, full in csv.reader(listed.read_text("utf-8").splitlines()):
        short = full.rpartition(".")[2]
        if short.casefold() == name.rpartition(".")[2].casefold():
            return (
                f"{short} is in a package. Install it with: weka-bridge packages install {package}"
            )
    return None


def full_name(name: str) -> str:
    """Of a classifier."""
    first, *others = candidates("classifier", name)
    if others:
        raise LearnerError(f"It could be {' or '.join([first, *others])}.")
    return first
