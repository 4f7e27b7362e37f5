"""The child process: start the JVM, then answer requests, each on its own thread."""

import contextlib
import gc
import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

import jpype

from weka_bridge.jvm.child import operations
from weka_bridge.jvm.child.instances import Loaded
from weka_bridge.jvm.messages import TimedOut
from weka_bridge.tasks import LearnerError

_STACK_BYTES = 64 * 2**20  # Java runs on these threads, and trees are built by recursion.
_replying = threading.Lock()


def main() -> None:
    # The pipes move aside, out of reach of whatever Java prints or reads.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _start_jvm(*pickle.load(requests))
    gc.freeze()  # JPype has Python collect after each of Java's collections.
    _reply(replies, True)
    threading.stack_size(_STACK_BYTES)
    pool = ThreadPoolExecutor(max_workers=2048)
    held: dict[str, Loaded] = {}
    try:
        while True:
            number, operation, arguments, timeout, digest, fresh, to_hold = pickle.load(requests)
            if fresh is not None:
                held = {key: held[key] if key in held else Loaded(fresh) for key in to_hold}
            data = held[digest] if digest else None
            pool.submit(_serve, replies, number, operation, arguments, data, timeout)
    finally:
        os._exit(0)  # The parent is gone, and Java's threads would not end by themselves.


def _start_jvm(library: str, flags: list[str], classpath: list[str], packages: bool) -> None:
    with contextlib.suppress(OSError):
        os.makedirs(os.environ["WEKA_HOME"], exist_ok=True)  # noqa: PTH103
    jpype.startJVM(
        *flags, jvmpath=library, classpath=classpath, convertStrings=True, ignoreUnrecognized=True
    )
    # JPype keeps a class path with accents out of this property, where Weka looks for classes.
    jpype.JClass("java.lang.System").setProperty("java.class.path", os.pathsep.join(classpath))
    if packages:
        jpype.JClass("weka.core.WekaPackageManager").loadPackages(False, True, False)


def _serve(
    replies: IO[bytes],
    number: int,
    operation: str,
    arguments: tuple[Any, ...],
    data: Loaded | None,
    timeout: float | None,
) -> None:
    def give_up() -> None:
        _reply(replies, (number, TimedOut(f"It took more than {timeout:g} seconds.", "timeout")))
        os._exit(0)

    alarm = threading.Timer(timeout, give_up) if timeout else None
    try:
        if data:
            data.instances()  # Handing the data over is not on the task's clock.
            arguments = (data, *arguments)
        if alarm:
            alarm.start()
        reply = getattr(operations, operation)(*arguments)
    except LearnerError as error:
        reply = error
    except Exception as error:
        if not jpype.isJVMStarted():
            return  # Another task has called System.exit. The parent will run this one again.
        from_java = isinstance(error, jpype.JException)
        reply = LearnerError(operations.explain(error) if from_java else f"{error!r}")
    if alarm:
        alarm.cancel()
    _reply(replies, (number, reply))


def _reply(replies: IO[bytes], message: object) -> None:
    with _replying:
        pickle.dump(message, replies, protocol=5)
        replies.flush()


if __name__ == "__main__":
    main()
