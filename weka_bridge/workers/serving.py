"""The child's side: answer requests, each on its own thread."""

import gc
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, Protocol

from weka_bridge.data.dataset import Dataset
from weka_bridge.tasks import Answer, Interrupted, LearnerError, TimedOut

_STACK_BYTES = 64 * 2**20  # Trees are built by recursion.
_replying = threading.Lock()
Step = Callable[[], Any]
"""Each has the whole time limit, and only the call itself is on the clock."""


class Service(Protocol):
    """What a child does. Making one starts it."""

    def hold(self, data: Dataset) -> Any:
        """The data as its operations take it. This must be quick: work is put off until used."""

    def steps(self, operation: str, arguments: tuple[Any, ...], held: Any) -> Iterator[Step]:
        """A generator of the calls that do a request: for a batch, one for each task."""

    def explain(self, error: BaseException) -> str | None:
        """The cause in one line, or None if the process is ending anyway."""


def serve(start: Callable[..., Service]) -> None:
    # The pipes move aside, out of reach of whatever a learner prints or reads.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    folder, greeting = pickle.load(requests)
    os.chdir(folder)
    service = start(*greeting)
    gc.freeze()  # JPype has Python collect after each of Java's collections.
    _reply(replies, True)
    threading.stack_size(_STACK_BYTES)
    pool = ThreadPoolExecutor(max_workers=2048)
    held: dict[str, Any] = {}
    try:
        while True:
            number, operation, arguments, timeout, digest, fresh, to_hold = pickle.load(requests)
            if fresh is not None:
                held = {key: held[key] if key in held else service.hold(fresh) for key in to_hold}
            steps = service.steps(operation, arguments, held[digest] if digest else None)
            pool.submit(_answer, replies, number, service, steps, timeout)
    finally:
        # The parent is gone. Threads, and processes that a learner started, would not end.
        if hasattr(os, "killpg"):
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)


def _answer(
    replies: IO[bytes], number: int, service: Service, steps: Iterator[Step], timeout: float | None
) -> None:
    def give_up() -> None:
        _reply(replies, (number, TimedOut(f"It took more than {timeout:g} seconds.", "timeout")))

    try:
        done = [_within(timeout, step, give_up) if timeout else step() for step in steps]
        reply: object = Answer.joined(done) if len(done) > 1 else done[0]
    except (LearnerError, Interrupted) as error:
        reply = error
    except BaseException as error:
        if (cause := service.explain(error)) is None:
            return
        reply = LearnerError(cause)
    _reply(replies, (number, reply))


def _within(seconds: float, step: Step, give_up: Callable[[], None]) -> Any:
    alarm = threading.Timer(seconds, give_up)
    alarm.start()
    try:
        return step()
    finally:
        alarm.cancel()


def _reply(replies: IO[bytes], message: object) -> None:
    with _replying:
        pickle.dump(message, replies, protocol=5)
        replies.flush()
