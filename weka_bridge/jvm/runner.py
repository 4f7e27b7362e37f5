"""Calls to Weka. The JVM starts on demand, and again after it has ended."""

import os
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any

from weka_bridge.data.dataset import Dataset
from weka_bridge.data.reading.text import decode
from weka_bridge.jvm.process import Worker
from weka_bridge.jvm.setup import Setup
from weka_bridge.tasks import Interrupted

_workers: weakref.WeakSet[Worker] = weakref.WeakSet()
_runners: weakref.WeakValueDictionary[Setup, "Runner"] = weakref.WeakValueDictionary()
_latest: "Runner | None" = None
_finding = threading.Lock()


class Runner:
    """Many threads may call at once; they share one JVM, and so its compiled code."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._worker: Worker | None = None
        self._starting, self._turnstile = threading.Lock(), threading.Lock()
        self._company = threading.Condition()
        self._running = 0
        self._idle: SimpleQueue[Runner] = SimpleQueue()

    def call(
        self,
        operation: str,
        *arguments: Any,
        data: Dataset | None = None,
        timeout: float | None = None,
        alone: bool = False,
        wanted: Callable[[], bool] = lambda: True,
    ) -> Any:
        """Run one of `operations`. It raises `Crashed` or `Interrupted` if the JVM ends."""
        with self._turn(alone=alone):
            if not wanted():
                raise Interrupted("It was cancelled.")
            worker = self._live_worker()
            try:
                reply = worker.submit(operation, arguments, data, timeout)
                while not wait([reply], 0.5).done:  # An endless wait hides Ctrl-C on Windows.
                    if not wanted():
                        worker.kill()  # There is no other way to stop what Java is doing.
            except KeyboardInterrupt:
                worker.kill()
                raise
            return reply.result()

    def stop_private(self) -> None:
        """End the JVMs that `apart` lent and that are idle."""
        with suppress(Empty):
            while True:
                if worker := self._idle.get_nowait()._worker:
                    worker.kill()

    @contextmanager
    def apart(self, wanted: Callable[[], bool]) -> Iterator["Runner"]:
        """A runner whose JVM nobody else uses meanwhile. It is kept while its run is `wanted`."""
        try:
            runner = self._idle.get_nowait()
        except Empty:
            runner = Runner(self._setup)
        try:
            yield runner
        finally:
            self._idle.put(runner)
            if not wanted():
                self.stop_private()

    def _live_worker(self) -> Worker:
        with self._starting:
            if self._worker is None or not self._worker.alive:
                self._worker = Worker(self._setup)
                _workers.add(self._worker)
                weakref.finalize(self, _end, weakref.ref(self._worker))
                _use_the_wait()
            return self._worker

    @contextmanager
    def _turn(self, *, alone: bool) -> Iterator[None]:
        """Enter the JVM beside other calls, or wait until they are done and keep them out."""
        with self._turnstile:
            with self._company:
                while alone and self._running:
                    self._company.wait(0.5)
                self._running += not alone
            if alone:
                yield
                return
        try:
            yield
        finally:
            with self._company:
                self._running -= 1
                self._company.notify_all()


def runner_for(setup: Setup) -> Runner:
    """This process's runner. The one for an earlier setup ends when its last holder lets go."""
    global _latest
    with _finding:
        _latest = _runners.get(setup) or _runners.setdefault(setup, Runner(setup))
        return _latest


def _use_the_wait() -> None:
    """Java takes a moment to start. Load meanwhile what nearly every run needs next."""
    import_module("scipy.special")
    decode(b"text", "")


def _end(reference: weakref.ref[Worker]) -> None:
    if (worker := reference()) and worker in _workers:
        worker.kill()


def _forget_parents_workers() -> None:
    global _finding
    for worker in _workers:
        worker.disown()
    _workers.clear()
    _runners.clear()
    _finding = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_workers)
