"""Calls to a program. Its process starts on demand, and again after it has ended."""

import os
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from weka_bridge.data.dataset import Dataset
from weka_bridge.tasks import Interrupted
from weka_bridge.workers.process import Worker
from weka_bridge.workers.program import Program

_workers: weakref.WeakSet[Worker] = weakref.WeakSet()
_runners: weakref.WeakValueDictionary[Program, Runner] = weakref.WeakValueDictionary()
_latest: dict[type, Runner] = {}
_finding = threading.Lock()


class Runner:
    """Many threads may call at once; they share one process."""

    def __init__(self, program: Program) -> None:
        self.program = program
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
        """Run one of its operations. It raises `Crashed` or `Interrupted` if the process ends."""
        with self._turn(alone=alone):
            if not wanted():
                raise Interrupted("It was cancelled.")
            worker = self._live_worker()
            try:
                reply = worker.submit(operation, arguments, data, timeout)
                while not wait([reply], 0.5).done:  # An endless wait hides Ctrl-C on Windows.
                    if not wanted():
                        worker.kill()  # There is no other way to stop what it is doing.
            except KeyboardInterrupt:
                worker.kill()
                raise
            return reply.result()

    def stop_private(self) -> None:
        """End the processes that `apart` lent and that are idle."""
        with suppress(Empty):
            while True:
                if worker := self._idle.get_nowait()._worker:
                    worker.kill()

    @contextmanager
    def apart(self, wanted: Callable[[], bool]) -> Iterator[Runner]:
        """A runner whose process nobody else uses meanwhile. It is kept while it is `wanted`."""
        try:
            runner = self._idle.get_nowait()
        except Empty:
            runner = Runner(self.program)
        try:
            yield runner
        finally:
            self._idle.put(runner)
            if not wanted():
                self.stop_private()

    def _live_worker(self) -> Worker:
        with self._starting:
            if self._worker is None or not self._worker.alive:
                self._worker = Worker(self.program)
                _workers.add(self._worker)
                weakref.finalize(self, _end, weakref.ref(self._worker))
                self.program.use_the_wait()
            return self._worker

    @contextmanager
    def _turn(self, *, alone: bool) -> Iterator[None]:
        """Enter the process beside other calls, or wait until they are done and keep them out."""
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


def runner_for(program: Program) -> Runner:
    """This process's runner. An earlier one of its kind ends when its last holder lets go."""
    with _finding:
        runner = _runners.get(program) or _runners.setdefault(program, Runner(program))
        _latest[type(program)] = runner
        return runner


def _end(reference: weakref.ref[Worker]) -> None:
    if (worker := reference()) and worker in _workers:
        worker.kill()


def _forget_parents_workers() -> None:
    global _finding
    for worker in _workers:
        worker.disown()
    _workers.clear()
    _runners.clear()
    _latest.clear()
    _finding = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_workers)
