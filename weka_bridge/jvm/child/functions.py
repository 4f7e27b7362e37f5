"""Java's methods as functions for streams, so that a loop over rows never returns to Python."""

from functools import cache
from typing import Any

from weka_bridge.jvm.child.versions import (
    java,
)


def function(interface: str, owner: str, method: str, *types: Any, bound: Any = None) -> Any:
    """The method as one of the interfaces in `java.util.function`."""
    if bound is None:
        return _unbound_function(interface, owner, method, types)
    return _as_function(interface, _handle(owner, method, types).bindTo(bound))


@cache
def _unbound_function(interface: str, owner: str, method: str, types: tuple[Any, ...]) -> Any:
    return _as_function(interface, _handle(owner, method, types))


@cache
def _handle(owner: str, method: str, types: tuple[Any, ...]) -> Any:
    reflected = java(owner).class_.getMethod(method, *(kind.class_ for kind in types))
    return java("java.lang.invoke.MethodHandles").publicLookup().unreflect(reflected)


def _as_function(interface: str, handle: Any) -> Any:
    wanted = java(f"java.util.function.{interface}").class_
    return java("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(wanted, handle)
