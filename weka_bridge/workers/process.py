"""One worker process, and the requests in flight to it."""

import contextlib
import itertools
import os
import pickle
import signal
import threading
from concurrent.futures import Future
from typing import IO, Any, cast

from weka_bridge.data.dataset import Dataset
from weka_bridge.tasks import Interrupted, TimedOut
from weka_bridge.workers.program import Program
from weka_bridge.workers.spawning import spawn
from weka_metrics.errors import WekaBridgeError

_DATASETS_HELD = 3


class Worker:
    """A plain subprocess."""

    def __init__(self, program: Program) -> None:
        self._program, launch = program, program.launch()
        self._process, self._log = spawn(launch.command)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._sending, self._listing = threading.Lock(), threading.Lock()
        self._pending: dict[int, Future[Any]] = {}
        self._numbers = itertools.count()
        self._held: list[str] = []
        self._death: Exception | None = None
        self._killed = False
        self._send((launch.folder, launch.greeting))
        threading.Thread(target=self._receive, name="weka-bridge replies", daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._death is None and self._process.poll() is None

    def submit(
        self,
        operation: str,
        arguments: tuple[Any, ...],
        data: Dataset | None,
        timeout: float | None,
    ) -> Future[Any]:
        """Start an operation. Data that the worker still holds is not sent again."""
        future: Future[Any] = Future()
        digest = None if data is None else data.digest
        with self._sending:
            with self._listing:
                if self._death:
                    raise self._death
                number = next(self._numbers)
                self._pending[number] = future
            fresh = None if digest in self._held else data
            if digest:
                self._held = [*(held for held in self._held if held != digest), digest]
                self._held = self._held[-_DATASETS_HELD:]
            self._send((number, operation, arguments, timeout, digest, fresh, self._held))
        return future

    def kill(self) -> None:
        """End the worker on purpose: no request in flight is to blame."""
        self._killed = True
        if self._process.poll() is None:  # Later, its number may be another's.
            self._end()
        self._process.wait()

    def disown(self) -> None:
        """In a forked child: let go of the pipe, which would keep the worker from its end."""
        with open(os.devnull, "wb") as nowhere, contextlib.suppress(ValueError):  # noqa: PTH123
            os.dup2(nowhere.fileno(), self._requests.fileno())

    def _end(self) -> None:
        """With any processes that a learner started, which are in the worker's group."""
        self._process.kill()
        if hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _send(self, message: object) -> None:
        # If the pipe is broken, the receiver learns why and tells every waiting request.
        with contextlib.suppress(OSError):
            pickle.dump(message, self._requests, protocol=5)
            self._requests.flush()

    def _receive(self) -> None:
        started, late = False, None
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            started = pickle.load(self._replies)
            while late is None:
                number, reply = pickle.load(self._replies)
                if isinstance(reply, TimedOut | Interrupted):
                    late = number, reply  # The worker must end, and before its caller knows.
                elif isinstance(reply, Exception):
                    self._pending.pop(number).set_exception(reply)
                else:
                    self._pending.pop(number).set_result(reply)
        if late:
            self._end()
        status, name = self._process.wait(), self._program.name
        self._end()
        with self._log, self._replies, self._listing:
            self._log.seek(max(self._log.seek(0, 2) - 2000, 0))
            said = self._log.read().decode(errors="replace").strip()
            if late or self._killed:
                self._death = Interrupted(f"{name} was stopped for another task's sake.")
            elif started or status == -9:
                self._death = self._program.cause_of_end(status, said)
            else:
                self._death = WekaBridgeError(
                    f"{name} did not start: {' '.join(said.splitlines()[-2:]) or status}. "
                    "`weka-bridge doctor` checks the installation."
                )
            for number, future in self._pending.items():
                future.set_exception(late[1] if late and late[0] == number else self._death)
        with self._sending, contextlib.suppress(OSError):
            self._requests.close()
