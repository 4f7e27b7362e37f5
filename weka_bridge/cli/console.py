"""Messages on stderr."""

import logging
import sys

from weka_plugins.escaping import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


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
