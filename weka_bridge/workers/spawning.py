"""Starting a worker's Python. This imports little, so that it can run before all else."""

import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from weka_bridge.workers.windows import launchable


class Command(NamedTuple):
    module: str
    """Its main function calls `serving.serve`."""
    environment: Mapping[str, str]


class Child(NamedTuple):
    """It waits for its greeting, and ends when its input closes, so even with a killed parent."""

    process: subprocess.Popen[bytes]
    log: IO[bytes]


_spares: list[tuple[Command, Child]] = []
_taking = threading.Lock()


def spawn(command: Command) -> Child:
    """A spare one if there is one, and otherwise a new one."""
    with _taking:
        if _spares and _spares[-1][0] == command:
            return _spares.pop()[1]
    log = tempfile.TemporaryFile()  # noqa: SIM115
    process = subprocess.Popen(
        [launchable(Path(sys.executable)), "-P", "-m", command.module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=command.environment,
        start_new_session=True,  # Ctrl-C is for the parent to handle.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    return Child(process, log)


@contextmanager
def spare(command: Command) -> Iterator[None]:
    """Have a child do its imports meanwhile, in case it is needed."""
    child = spawn(command)
    _spares.append(entry := (command, child))
    try:
        yield
    finally:
        with _taking:
            if entry in _spares:
                _spares.remove(entry)
                with child.process, child.log:
                    child.process.kill()
