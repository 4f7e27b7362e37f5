"""The JVM as a worker's program."""

from dataclasses import dataclass
from importlib import import_module

from weka_bridge.data.reading.text import decode
from weka_bridge.jvm import archive
from weka_bridge.jvm.command import command
from weka_bridge.jvm.setup import Setup
from weka_bridge.tasks import Crashed
from weka_bridge.workers.program import Launch
from weka_bridge.workers.windows import launchable


@dataclass(frozen=True)
class Java:
    """Its threads share one JVM, and so its compiled code."""

    setup: Setup
    name = "Java"

    def launch(self) -> Launch:
        setup = self.setup
        flags = [*setup.flags, *archive.flags(setup)]
        return Launch(
            command(),
            setup.folder,
            (
                str(setup.home),
                str(launchable(setup.library)),
                flags,
                setup.classpath,
                bool(setup.packages),
                setup.is_old,
            ),
        )

    def use_the_wait(self) -> None:
        """Load what nearly every run needs next."""
        import_module("scipy.special")
        decode(b"text", "")

    def cause_of_end(self, status: int, last_words: str) -> Crashed:
        if "OutOfMemoryError" in last_words:
            return Crashed("Java ran out of memory.", "heap")
        if status < 0:
            return Crashed(f"Java was ended by signal {-status}.")
        said = f" Its last words: {last_words.splitlines()[-1]}" if last_words else ""
        return Crashed(f"Java was ended by System.exit({status}).{said}")
