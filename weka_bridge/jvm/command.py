"""The Python process that will hold a JVM. It is the same for any Java, Weka and folder."""

import os

from weka_bridge.workers.spawning import Command


def environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name != "_JAVA_OPTIONS"}
    # Java takes the encoding of file names from the locale, whatever the flags say.
    return inherited | {"LC_ALL": "C.UTF-8"}


def command() -> Command:
    return Command("weka_bridge.jvm.child.worker", environment() | {"OPENBLAS_NUM_THREADS": "1"})
