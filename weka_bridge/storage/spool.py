"""Room for a sweep's data and predictions: in memory while small, then in a nameless file."""

import mmap
import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import IO, Any, overload

from weka_metrics.errors import WekaBridgeError

IN_MEMORY_BYTES = 64 * 2**20


class Spool:
    """Holds values for the result that uses it. Only its own process adds to it."""

    def __init__(self) -> None:
        self._values: list[tuple[object] | slice] = []
        """Each value itself, or where its pickle is in the file."""
        self._in_memory = 0
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def put(self, value: object) -> int:
        """Store a value, which must never change, and return its place."""
        content = pickle.dumps(value, protocol=5)
        with self._lock:
            if self._in_memory + len(content) <= IN_MEMORY_BYTES:
                self._in_memory += len(content)
                self._values.append((value,))
            else:
                self._values.append(self._write(content))
            return len(self._values) - 1

    def get(self, place: int) -> Any:
        stored = self._values[place]
        if isinstance(stored, tuple):
            return stored[0]
        assert self._file is not None
        # Forked processes share the file's offset, which a mapping does not use.
        lead = stored.start % mmap.ALLOCATIONGRANULARITY
        start, file = stored.start - lead, self._file.fileno()
        with mmap.mmap(file, stored.stop - start, access=mmap.ACCESS_READ, offset=start) as part:
            return pickle.loads(part[lead:])

    def _write(self, content: bytes) -> slice:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            start = self._file.seek(0, 2)
            self._file.write(content)
            self._file.flush()
        except OSError as error:
            raise WekaBridgeError(
                f"Cannot write to the temporary folder {tempfile.gettempdir()}: "
                f"{error.strerror}. Make room and run again; finished work is cached."
            ) from error
        return slice(start, start + len(content))

    def keep[T](self, values: Iterable[T]) -> Spooled[T]:
        """Store values and return a sequence that reads them back."""
        return Spooled(self, [self.put(value) for value in values])


class Spooled[T](Sequence[T]):
    """A sequence whose items are read from a spool at each access."""

    def __init__(self, spool: Spool, places: list[int]) -> None:
        self._spool, self._places = spool, places

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return Spooled(self._spool, self._places[index])
        return self._spool.get(self._places[index])

    def __reduce__(self) -> tuple[type, tuple[list[T]]]:
        # A result that is sent to another process takes its predictions along.
        return list, (list(self),)
