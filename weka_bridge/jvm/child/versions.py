"""Java's classes, and all that differs between Weka 3.6, 3.8 and 3.9 in how they are called."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from jpype import JClass, JInt, JObject

java = cache(JClass)
_LOADERS = "weka.core.WekaPackageClassLoaderManager"


@cache
def has(name: str) -> bool:
    """Whether this version of Weka has a class."""
    try:
        java(name)
    except TypeError:
        return False
    return True


def is_a(value: Any, name: str) -> bool:
    return has(name) and isinstance(value, java(name))


@cache
def uses_collections() -> bool:
    """Weka 3.6 has lists of its own, and its `Instances` is not one of Java's."""
    return has("weka.core.DenseInstance")


def dense_row() -> str:
    return "weka.core.DenseInstance" if uses_collections() else "weka.core.Instance"


def as_list(items: Sequence[Any]) -> Any:
    """Of the kind that Weka's constructors take."""
    if uses_collections():
        return java("java.util.ArrayList")(list(items))
    vector = java("weka.core.FastVector")(max(len(items), 1))
    for item in items:
        vector.addElement(item)
    return vector


def rows_of(instances: Any) -> Any:
    """A list of Java's, of the rows themselves."""
    if uses_collections():
        return instances
    return java("java.util.Collections").list(instances.enumerateInstances())


def loads_packages() -> bool:
    """Before 3.8.1 and 3.9.1, Weka has no packages, or loads them in a way that Java has ended."""
    return has(_LOADERS)


def class_named(name: str, *, initialised: bool = True) -> Any:
    """From the class path or from a package."""
    if loads_packages():
        return java(_LOADERS).forName(name, initialised)
    wekas = java("weka.core.Utils").class_.getClassLoader()
    return java("java.lang.Class").forName(name, initialised, wekas)


def new(name: str) -> Any:
    return class_named(name).newInstance()


def string_attribute(name: str) -> Any:
    """With no values. Weka 3.6 would start it with one of its own, and so shift the others."""
    kind = "java.util.List" if uses_collections() else "weka.core.FastVector"
    made = java("weka.core.Attribute")(name, JObject(None, java(kind)))
    if made.numValues():
        delete = made.getClass().getDeclaredMethod("delete", JInt.class_)
        delete.setAccessible(True)
        delete.invoke(made, JInt(0))
    return made
