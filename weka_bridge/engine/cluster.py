"""The same tasks on a Dask cluster. Each Dask worker keeps its JVM in a child process."""

import tempfile
import threading
import uuid
import weakref
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from weka_bridge import __version__
from weka_bridge.data.dataset import Dataset
from weka_bridge.jvm.messages import Answer, Task, WekaError
from weka_bridge.jvm.runner import runner_for
from weka_bridge.jvm.session import Session
from weka_bridge.jvm.setup import Setup
from weka_bridge.storage.files import file_digest, write
from weka_metrics.errors import InputError, WekaBridgeError
from weka_metrics.spelling import as_typed

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 3600
_RESENDS = 3


@dataclass(frozen=True, eq=False)
class Kit:
    """What a worker needs besides its own installation: no file system is shared."""

    fingerprint: str
    version: str
    heap_megabytes: int | None
    jars: tuple[str, ...]
    files: dict[str, bytes]


class Cluster:
    """An executor whose tasks run wherever the scheduler puts them."""

    def __init__(self, session: Session) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                f"{as_typed('scheduler')} needs Dask. Install the extra: pip install '.[cluster]' "
                "in the project's folder, or pip install distributed."
            ) from None
        given = session.execution.scheduler
        self._own_client = not isinstance(given, distributed.Client)
        try:
            self._client = (
                distributed.Client(given, timeout=_CONNECT_SECONDS, set_as_default=False)
                if self._own_client
                else given
            )
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Cannot use the Dask scheduler {given}: {error}") from None
        self._session, self._kit = session, _pack(session.setup)
        self._sent: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
        self._cells: dict[Any, object] = {}
        """The evaluation of each task on the cluster."""
        self._lost: dict[object, WekaError] = {}
        self._sending, self._closed = threading.Lock(), False
        self.window = max(64, 8 * sum(self._client.nthreads().values()))

    def submit(self, data: Dataset, task: Task, evaluation: object) -> Future[Answer]:
        future: Future[Answer] = Future()
        future.set_running_or_notify_cancel()
        self._start(future, data, task, evaluation, _RESENDS)
        return future

    def close(self) -> None:
        self._closed = True
        self._client.cancel(list(self._cells))
        if self._own_client:
            self._client.close(timeout=1)

    def _start(
        self, future: Future[Answer], data: Dataset, task: Task, evaluation: object, resends: int
    ) -> None:
        named = {word: self._session.path(word) for word, _ in task.spec.files}
        files = {word: path.read_bytes() for word, path in named.items() if _is_below(word)}
        remote = self._client.submit(
            fit_on_worker,
            self._scattered(self._kit),
            self._scattered(data),
            _Opaque((task, files, self._session.execution.timeout)),
            pure=False,
            key=f"{task.spec.scheme.rpartition('.')[2]}-{uuid.uuid4().hex}",
        )
        self._cells[remote] = evaluation
        remote.add_done_callback(
            lambda _: self._finish(remote, future, data, task, evaluation, resends)
        )

    def _finish(
        self,
        remote: Any,
        future: Future[Answer],
        data: Dataset,
        task: Task,
        evaluation: object,
        resends: int,
    ) -> None:
        del self._cells[remote]
        try:
            if (
                remote.status in ("cancelled", "lost")
                and evaluation not in self._lost
                and resends
                and not self._closed
            ):
                # Every worker that held the data is gone.
                self._start(future, data, task, evaluation, resends - 1)
                return
            reply: Any = self._lost.get(evaluation) or remote.result()
            if isinstance(reply, WekaError) and evaluation not in self._lost:
                self._lost[evaluation] = reply
                self._client.cancel(
                    [other for other, own in list(self._cells.items()) if own is evaluation]
                )
        except WekaBridgeError as error:
            reply = error
        except Exception as error:
            reply = WekaBridgeError(
                f"The Dask cluster failed: {error!r}. Finished work is cached; run again to go on."
            )
        (future.set_exception if isinstance(reply, Exception) else future.set_result)(reply)

    def _scattered(self, value: Any) -> Any:
        """The value on the cluster. It goes to each worker once, and leaves when we drop it."""
        with self._sending:
            if value not in self._sent or self._sent[value].status != "finished":
                [self._sent[value]] = self._client.scatter([value], broadcast=True, hash=False)
            return self._sent[value]


class _Opaque:
    """Keeps Dask from taking dataclasses apart in search of futures."""

    def __init__(self, content: tuple[Task, dict[str, bytes], float | None]) -> None:
        self.content = content


def fit_on_worker(kit: Kit, data: Dataset, request: _Opaque) -> Answer | WekaError:
    """A classifier's failure is returned, so that Dask does not log it as its own."""
    from distributed import get_worker

    worker, (task, files, timeout) = get_worker(), request.content
    # Dask cannot interrupt a running task, but marks it. Without this, Weka would train on.
    state = worker.state.tasks[worker.get_current_task()]
    with _unpacking:
        setup = _unpack(kit, worker.local_directory)
        for word, digest in task.spec.files:
            path = setup.folder / word
            if word in files and not (path.is_file() and file_digest(path) == digest):
                write(path, files[word])
            if not path.is_file() or file_digest(path) != digest:
                return WekaError(f"A worker lacks {word}. Name it by a relative path to send it.")
    try:
        return runner_for(setup).fit(task, data, timeout, lambda: state.state != "cancelled")
    except WekaError as error:
        return error


def _is_below(word: str) -> bool:
    return not Path(word).is_absolute() and ".." not in Path(word).parts


def _pack(setup: Setup) -> Kit:
    jars = {f"jars/{number}/{jar.name}": jar for number, jar in enumerate(setup.jars)}
    installed = (path for path in setup.home.glob("packages/*/**/*") if path.is_file())
    paths = jars | {f"home/{path.relative_to(setup.home).as_posix()}": path for path in installed}
    files = {name: path.read_bytes() for name, path in paths.items()}
    return Kit(setup.fingerprint, __version__, setup.heap_megabytes, tuple(jars), files)


_unpacking = threading.Lock()
_setups: dict[str, Setup] = {}


def _unpack(kit: Kit, scratch: str) -> Setup:
    if kit.fingerprint not in _setups:
        folder = Path(tempfile.mkdtemp(prefix="weka-bridge-", dir=scratch))
        for name, content in kit.files.items():
            write(folder / name, content)
        _setups[kit.fingerprint] = Setup.find(folder, kit.jars, home=folder / "home")
    setup = _setups[kit.fingerprint]
    if setup.fingerprint != kit.fingerprint or kit.version != __version__:
        raise WekaBridgeError(
            f"A Dask worker has other versions (weka-bridge {__version__}, Java "
            f"{setup.java_version}, or its Weka) than this machine. Install the same on all."
        )
    return replace(setup, heap_megabytes=kit.heap_megabytes)
