"""Room for a sweep's data and predictions: in memory while small, then in a nameless file."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, overload

from weka_metrics.errors import WekaBridgeError

T = TypeVar("T")
IN_MEMORY_BYTES = 64 * 2**20


class Spool:
    """Holds values for this process alone; nothing in it outlives the result that uses it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, value: object) -> int:
        """Store a value and return its place."""
        with self._lock:
            place = self._file.seek(0, 2)
            try:
                pickle.dump(value, self._file, protocol=5)
                self._file.flush()
            except OSError as error:
                raise WekaBridgeError(
                    f"Cannot write to the temporary folder {tempfile.gettempdir()}: "
                    f"{error.strerror}. Make room and run again; finished work is cached."
                ) from error
            return place

    def get(self, place: int) -> Any:
        with self._lock:
            self._file.seek(place)
            return pickle.load(self._file)

    def keep(self, values: Iterable[T]) -> "Spooled[T]":
        """Store values and return a sequence that reads them back."""
        return Spooled(self, [self.put(value) for value in values])


class Spooled(Sequence[T]):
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
