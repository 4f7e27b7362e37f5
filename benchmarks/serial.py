"""The work that only one core can do at a time. It needs `pip install py-spy`."""

import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import NamedTuple

import work
from timing import OURS, timed

_SAMPLES_A_SECOND = 250
# The command line, which then prints the CPU seconds of its own process.
_CLOCKED = "import time, weka_bridge.cli as cli; cli.main(); print(time.process_time())"


class Shares(NamedTuple):
    wall: float
    cpu: float
    """Of all processes."""
    parent: float
    worker: float
    """The time for which it holds Python's lock."""


def shares(job: work.Work) -> Shares:
    words = job.ours[len(OURS) :]
    whole = timed([sys.executable, "-c", _CLOCKED, *words])
    spy = shutil.which("py-spy", path=sysconfig.get_path("scripts"))
    if spy is None:
        sys.exit("py-spy is missing from this environment.")
    with tempfile.TemporaryDirectory() as folder:
        record = [spy, "record", "--gil", "--subprocesses", "--nonblocking", "--format", "raw"]
        record += ["--rate", _SAMPLES_A_SECOND, "--output", stacks := Path(folder, "stacks")]
        # With one job, the lock is seldom held by a thread that waits for a core.
        timed([*record, "--", *job.ours, "--jobs", 1])
        lines = stacks.read_text().splitlines()
    held = sum(int(line.split()[-1]) for line in lines if "jvm.child" in line) / _SAMPLES_A_SECOND
    return Shares(whole.seconds, whole.cpu_seconds, float(whole.output.split()[-1]), held)


def serial(_: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        jobs = [work.SWEEP, work.TEN_BY_TEN, work.THIRTY[0], work.HEAVY, work.ZERO_R[0]]
        for job in [*jobs, work.large_csv(Path(folder)), work.ONE_SET[0]]:
            _, cpu, parent, worker = shares(job)
            print(
                f"{job.title}: {cpu:.1f} s of CPU, parent {parent:.2f} s ({parent / cpu:.0%}), "
                f"worker {worker:.2f} s ({worker / cpu:.0%}), binds at "
                f"{cpu / max(parent, worker):.0f} cores"
            )
    few, many = (shares(work.Work("", work.TINY, ["rules.ZeroR"], n)) for n in (200, 1200))
    wall, _, parent, worker = (40_000 / (b - a) for a, b in zip(few, many, strict=True))
    print(
        f"Further ZeroR folds a second: {wall:.0f}; parent's limit {parent:.0f}, worker's "
        f"{worker:.0f}"
    )
