"""The command line: results on stdout, notes on stderr, and one message for any error."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from weka_bridge.cli.flags import as_flags
from weka_metrics.errors import WekaBridgeError
from weka_metrics.spelling import spelling_options
lazy from weka_bridge.cli.arguments import build_parser
lazy from weka_bridge.cli.commands import dispatch
lazy from weka_bridge.cli.console import say
lazy from weka_bridge.jvm.command import command
lazy from weka_bridge.tasks import LearnerError
lazy from weka_bridge.workers.spawning import spare

_TRAINING = ("compare", "evaluate", "run", "reproduce", "profile")


@spelling_options(as_flags)
def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 if a task failed, 2 for bad input, or 130 for Ctrl-C."""
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Nothing here multiplies large matrices, and starting BLAS's threads takes cores from Weka.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with _head_start(words) if argv is None else nullcontext():
            given = vars(build_parser().parse_args(words))
            return dispatch(given, words)
    except WekaBridgeError as error:
        say(f"weka-bridge: {error}")
        return 1 if isinstance(error, LearnerError) else 2
    except KeyboardInterrupt:
        say("weka-bridge: stopped. The same command carries on from the cache.")
        return 130
    except (OSError, MemoryError) as error:
        say(f"weka-bridge: {str(error) or 'Python ran out of memory.'}")
        return 2


def _head_start(words: list[str]) -> AbstractContextManager[None]:
    """For a process that runs this command and nothing else."""
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    sys.setswitchinterval(0.0005)  # Weka waits while the thread that takes its answers does.
    atexit.register(gc.freeze)  # Python's last collection takes a tenth of a short run.
    if not (words and words[0] in _TRAINING and os.process_cpu_count() != 1):
        return nullcontext()
    return spare(command())
