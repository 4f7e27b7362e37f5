"""The child process that holds the JVM."""

import contextlib
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import jpype

from weka_bridge.data.dataset import Dataset
from weka_bridge.jvm.child import fitting, operations
from weka_bridge.jvm.child.loaded import Loaded
from weka_bridge.workers.serving import Step, serve


class Weka:
    """A `Service` for `fitting` and `operations`."""

    def __init__(
        self,
        home: str,
        library: str,
        flags: list[str],
        classpath: list[str],
        packages: bool,
        is_old: bool,
    ) -> None:
        os.environ["WEKA_HOME"] = home
        with contextlib.suppress(OSError):
            os.makedirs(home, exist_ok=True)  # noqa: PTH103
        jpype.startJVM(
            *flags,
            jvmpath=library,
            classpath=[] if is_old else classpath,
            convertStrings=True,
            ignoreUnrecognized=True,
        )
        for jar in classpath if is_old else ():
            jpype.addClassPath(jar)  # Weka 3.8.0 needs a URLClassLoader, as only JPype's still is.
        # JPype keeps a class path with accents out of this property, where Weka looks for classes.
        jpype.JClass("java.lang.System").setProperty("java.class.path", os.pathsep.join(classpath))
        if packages:
            jpype.JClass("weka.core.WekaPackageManager").loadPackages(False, True, False)

    def hold(self, data: Dataset) -> Loaded:
        return Loaded(data)

    def steps(
        self, operation: str, arguments: tuple[Any, ...], held: Loaded | None
    ) -> Iterator[Step]:
        if held:  # Only batches come with data.
            yield from getattr(fitting, operation)(held, *arguments)
        else:
            yield partial(getattr(operations, operation), *arguments)

    def explain(self, error: BaseException) -> str | None:
        if not jpype.isJVMStarted():
            return None  # Another task has called System.exit. The parent will run this one again.
        return operations.explain(error) if isinstance(error, jpype.JException) else repr(error)


if __name__ == "__main__":
    serve(Weka)
