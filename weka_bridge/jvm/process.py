"""One worker process, and the requests in flight to it."""

import contextlib
import itertools
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import IO, Any, cast

from weka_bridge.data.dataset import Dataset
from weka_bridge.jvm import archive
from weka_bridge.jvm.messages import TimedOut
from weka_bridge.jvm.setup import Setup
from weka_bridge.jvm.windows import launchable
from weka_bridge.tasks import Crashed, Interrupted
from weka_metrics.errors import WekaBridgeError

_DATASETS_HELD = 3


class Worker:
    """A JVM in a plain subprocess. It ends when its input closes, so even with a killed parent."""

    def __init__(self, setup: Setup) -> None:
        launch = (
            str(launchable(setup.library)),
            [*setup.flags, *archive.flags(setup)],
            setup.classpath,
        )
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [launchable(Path(sys.executable)), "-P", "-m", "weka_bridge.jvm.child.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=setup.folder,
            env=setup.environment | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to handle.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._sending, self._listing = threading.Lock(), threading.Lock()
        self._pending: dict[int, Future[Any]] = {}
        self._numbers = itertools.count()
        self._held: list[str] = []
        self._death: Exception | None = None
        self._killed = False
        self._send((*launch, bool(setup.packages)))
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
        """Start one of `operations`. Data that the worker still holds is not sent again."""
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
        self._process.kill()
        self._process.wait()

    def disown(self) -> None:
        """In a forked child: let go of the pipe, which would keep the worker from its end."""
        with open(os.devnull, "wb") as nowhere, contextlib.suppress(ValueError):  # noqa: PTH123
            os.dup2(nowhere.fileno(), self._requests.fileno())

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
                if isinstance(reply, TimedOut):
                    late = number, reply  # It is told last, so that its caller finds us dead.
                elif isinstance(reply, Exception):
                    self._pending.pop(number).set_exception(reply)
                else:
                    self._pending.pop(number).set_result(reply)
        status = self._process.wait()
        with self._log, self._replies, self._listing:
            self._log.seek(max(self._log.seek(0, 2) - 2000, 0))
            said = self._log.read().decode(errors="replace").strip()
            if late or self._killed:
                self._death = Interrupted("Java was stopped for another task's sake.")
            elif started or status == -9:
                self._death = _crash(status, said)
            else:
                self._death = WekaBridgeError(
                    f"Java did not start: {' '.join(said.splitlines()[-2:]) or status}. "
                    "`weka-bridge doctor` checks the installation."
                )
            for number, future in self._pending.items():
                future.set_exception(late[1] if late and late[0] == number else self._death)
        with self._sending, contextlib.suppress(OSError):
            self._requests.close()


def _crash(status: int, said: str) -> Crashed:
    if "OutOfMemoryError" in said:
        return Crashed("Java ran out of memory.", "heap")
    if status < 0:
        return Crashed(f"Java was ended by signal {-status}.")
    last_words = f" Its last words: {said.splitlines()[-1]}" if said else ""
    return Crashed(f"Java was ended by System.exit({status}).{last_words}")
