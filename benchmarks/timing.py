"""Whole processes under a stopwatch."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from weka_bridge.storage import cache

ARFF = Path(os.environ.get("BENCHMARK_DATA", Path(__file__).parents[2] / "shared/data/arff"))
OURS = [str(Path(sys.executable).with_name("weka-bridge"))]
Command = Sequence[object]


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str


def timed(command: Command, *, cached: bool = False) -> Timing:
    """Run a command, with no finished work in the cache unless `cached`."""
    if not cached:
        cache.clear("results")
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([*map(str, command)], capture_output=True, text=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Timing(seconds, sum(after[:2]) - sum(before[:2]), done.stdout)


def watched(command: Command) -> tuple[float, float]:
    """Seconds, and the peak of the resident megabytes of a command and all its children."""
    cache.clear("results")
    quiet, peak, start = subprocess.DEVNULL, 0, time.perf_counter()
    process = psutil.Popen([*map(str, command)], stdout=quiet, stderr=quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{command} failed.")
    return time.perf_counter() - start, peak / 1e6


def stopwatch(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(
    title: str, ours: Callable[[], float], peer: Callable[[], float], rounds: int
) -> None:
    """Alternate the two, and print their medians and the median of the ratios."""
    pairs = [(ours(), peer()) for _ in range(rounds)]
    own, other = map(statistics.median, zip(*pairs, strict=True))
    ratios = [theirs / mine for mine, theirs in pairs]
    ratio = f"{statistics.median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{title}: ours {own:.3f} s, peer {other:.3f} s, {ratio}")
