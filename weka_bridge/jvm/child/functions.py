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
    """`Owner::method` or `Owner::new`, as one of the interfaces in `java.util.function`."""
    return _factory(interface, _handle(owner, method, types), bound=0).invokeWithArguments()


@cache
def binder(interface: str, owner: str, method: str, *types: str) -> Callable[[Any], Any]:
    """What makes such a function with its object, or else its first argument, filled in."""
    make = _factory(interface, _handle(owner, method, types), bound=1).invokeWithArguments
    objects = JObject[:]
    return lambda first: make(objects([first]))


def _lookup() -> Any:
    return java("java.lang.invoke.MethodHandles").lookup()


def _handle(owner: str, method: str, types: tuple[str, ...]) -> Any:
    taken = [java(name).class_ for name in types]
    if method == "new":
        return _lookup().unreflectConstructor(java(owner).class_.getConstructor(*taken))
    return _lookup().unreflect(java(owner).class_.getMethod(method, *taken))


def _factory(interface: str, handle: Any, *, bound: int) -> Any:
    wanted, name = java(f"java.util.function.{interface}").class_, _METHODS[interface]
    [declared] = (each for each in wanted.getMethods() if each.getName() == name)
    signature, own = java("java.lang.invoke.MethodType").methodType, handle.type()
    site = java("java.lang.invoke.LambdaMetafactory").metafactory(
        _lookup(),
        name,
        own.dropParameterTypes(bound, own.parameterCount()).changeReturnType(wanted),
        signature(declared.getReturnType(), declared.getParameterTypes()),
        handle,
        own.dropParameterTypes(0, bound).changeReturnType(declared.getReturnType()),
    )
    return site.getTarget()
