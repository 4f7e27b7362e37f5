"""Results on stdout and messages on stderr."""

import logging
import os
import sys
from typing import TextIO

from weka_plugins.formats.escaping import printable


def show(text: str) -> None:
    _write(sys.stdout, text)


def say(message: str) -> None:
    _write(sys.stderr, printable(message) + "\n")


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. The files are still to be written.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class Console(logging.Handler):
    """Shows the library's messages as they come, and each message only once."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        self.say(record.getMessage())

    def say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)
