"""Run a command in this project's own environment, `.venv`, which is set up on first use.

python venv_run.py weka-bridge compare iris credit-g
python venv_run.py pytest -n 2
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
PROGRAMS = PROJECT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def install(with_tools: bool) -> None:
    """Install the project, unless this pyproject.toml has been installed already."""
    declared = hashlib.sha256((PROJECT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = PROGRAMS.parent / "installed.txt"
    done = stamp.read_text() if stamp.exists() else ""
    wanted = declared + "[dev]" * with_tools
    if not done.startswith(wanted):
        print("Setting up .venv. This takes a minute or two, once.", file=sys.stderr)
        if not PROGRAMS.exists():
            venv.create(PROGRAMS.parent, with_pip=True, symlinks=os.name != "nt")
        pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet"]
        target = "." + "[dev]" * with_tools
        if subprocess.call([*pip, "--editable", target], cwd=PROJECT, stdout=sys.stderr):
            sys.exit("The installation failed; pip's message is above.")
        stamp.write_text(wanted)


def main() -> int:
    if sys.version_info < (3, 15):  # noqa: UP036 - this runs before pip could say so
        sys.exit("weka-bridge needs Python 3.15 or later.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    program, *arguments = sys.argv[1:]
    install(with_tools=program != "weka-bridge")
    command = [str(PROGRAMS / program), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
