"""Java's methods as functions for streams, so that a loop over rows never returns to Python.

They are made as Java makes a method reference such as `model::distributionForInstance`, so its
compiler can inline them.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from jpype import JObject

from weka_bridge.jvm.child.versions import java

_METHODS = {
    "Consumer": "accept",
    "Function": "apply",
    "IntFunction": "apply",
    "ToDoubleFunction": "applyAsDouble",
}


@cache
def function(interface: str, owner: str, method: str, *types: str) -> Any:
    """`Owner::method`, as one of the interfaces in `java.util.function`."""
    return _factory(interface, owner, method, types, is_bound=False).invokeWithArguments()


@cache
def binder(interface: str, owner: str, method: str, *types: str) -> Callable[[Any], Any]:
    """What makes `target::method` of a target."""
    make = _factory(interface, owner, method, types, is_bound=True).invokeWithArguments
    objects = JObject[:]
    return lambda target: make(objects([target]))


def _factory(
    interface: str, owner: str, method: str, types: tuple[str, ...], *, is_bound: bool
) -> Any:
    lookup = java("java.lang.invoke.MethodHandles").lookup()
    signature = java("java.lang.invoke.MethodType").methodType
    handle = lookup.unreflect(
        java(owner).class_.getMethod(method, *(java(t).class_ for t in types))
    )
    wanted, name = java(f"java.util.function.{interface}").class_, _METHODS[interface]
    [declared] = (each for each in wanted.getMethods() if each.getName() == name)
    site = java("java.lang.invoke.LambdaMetafactory").metafactory(
        lookup,
        name,
        signature(wanted, java(owner).class_) if is_bound else signature(wanted),
        signature(declared.getReturnType(), declared.getParameterTypes()),
        handle,
        handle.type()
        .dropParameterTypes(0, int(is_bound))
        .changeReturnType(declared.getReturnType()),
    )
    return site.getTarget()
