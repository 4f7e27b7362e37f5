"""Batches on a Dask cluster. No file system is shared."""

import math
import time
import uuid
import weakref
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

lazy from distributed import get_worker

from weka_bridge.data.dataset import Dataset
from weka_bridge.engine.executor import Lost, Timed, timed
from weka_bridge.learners.learner import Learner
from weka_bridge.tasks import Batch
from weka_metrics.errors import InputError, WekaBridgeError
from weka_metrics.spelling import as_typed

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 3600
_RECOUNT_SECONDS = 2


class Cluster:
    """An `Executor` whose tasks run wherever the scheduler puts them."""

    batch_seconds = 0.5

    def __init__(self, scheduler: Any) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                f"{as_typed('scheduler')} needs Dask. Install the extra: pip install '.[cluster]' "
                "in the project's folder, or pip install distributed."
            ) from None
        self._own_client = not isinstance(scheduler, distributed.Client)
        try:
            self._client = (
                distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
                if self._own_client
                else scheduler
            )
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Cannot use the Dask scheduler {scheduler}: {error}") from None
        self._threads, self._counted = 0, -math.inf
        self._parcels: dict[Learner, list[object]] = {}
        self._sent = weakref.WeakKeyDictionary[Any, Any]()
        self._remote: dict[Future[Timed], Any] = {}

    @property
    def window(self) -> int:
        """It grows with workers that join late, as those of a job queue do."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            with suppress(Exception):  # With the scheduler gone, the batches say so.
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return 6 * max(self._threads, 1)

    def submit(self, learner: Learner, data: Dataset, batch: Batch) -> Future[Timed]:
        if learner not in self._parcels:
            self._parcels[learner] = list(learner.parcels())
        future: Future[Timed] = Future()
        try:
            self._remote[future] = remote = self._client.submit(
                _answer_on_worker,
                _Opaque(batch),
                *map(self._scattered, [learner, data, *self._parcels[learner]]),
                pure=False,
                key=f"{learner.model.scheme.rpartition('.')[2]}-{uuid.uuid4().hex}",
                priority=int(batch.alone),
            )
        except Exception as error:
            future.set_exception(Lost(str(_failure(error))))  # A worker may have died just now.
            return future
        remote.add_done_callback(partial(self._finish, future))
        return future

    def cancel(self, future: Future[Timed]) -> None:
        if remote := self._remote.get(future):
            with suppress(Exception):  # With the scheduler gone, so is the task.
                remote.cancel()

    def close(self) -> None:
        if self._own_client:
            self._client.close(timeout=1)

    def _finish(self, future: Future[Timed], remote: Any) -> None:
        del self._remote[future]
        try:
            gone = remote.status in ("cancelled", "lost")
            reply = Lost("The Dask cluster keeps losing a task.") if gone else remote.result()
        except Exception as error:
            reply = _failure(error)
        if isinstance(reply, Exception):
            future.set_exception(reply)
        else:
            future.set_result(reply)

    def _scattered(self, value: object) -> Any:
        """The value on one worker. Others fetch it if they need it, and it leaves with ours."""
        if value not in self._sent or self._sent[value].status != "finished":
            [self._sent[value]] = self._client.scatter([value], hash=False)
        return self._sent[value]


def _failure(error: Exception) -> WekaBridgeError:
    return WekaBridgeError(
        f"The Dask cluster failed: {error!r}. Finished work is cached; run again to go on."
    )


class _Opaque:
    """Keeps Dask from taking a dataclass apart in search of futures."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch


def _answer_on_worker(
    request: _Opaque, learner: Learner, data: Dataset, *parcels: object
) -> Timed | WekaBridgeError:
    """Our own errors are returned, so that Dask does not log them as its own."""
    worker = get_worker()
    # Dask cannot interrupt a running task, but marks it. Without this, the learner would train on.
    state = worker.state.tasks[worker.get_current_task()]
    try:
        here = learner.unpacked(parcels, Path(worker.local_directory))
        return timed(here, data, request.batch, lambda: state.state != "cancelled")
    except WekaBridgeError as error:
        return error
