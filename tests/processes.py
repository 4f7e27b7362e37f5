"""Running the product as users do, in a process of its own."""

import subprocess
import sys
import time

import psutil

COMMAND = [sys.executable, "-m", "weka_bridge"]


def start(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return psutil.Popen([*COMMAND, *map(str, words)], **pipes | options)


def run(*words, **options):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)


def wait_until(condition, seconds=60):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def workers(parent):
    found = []
    for child in parent.children(recursive=True):
        try:
            if "weka_bridge.jvm.child.worker" in child.cmdline():
                found.append(child)
        except psutil.Error:
            continue
    return found


def entries(cache):
    return [path for path in cache.glob("results/*/*") if not path.name.startswith(".")]
