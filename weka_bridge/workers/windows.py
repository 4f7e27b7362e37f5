"""Paths that Java can be started with on Windows.

Java reads its options and its own location there in the system's code page, while JPype hands
them over as UTF-8. So a user's folder such as José is given by its short name, which is ASCII.
"""

import sys
from pathlib import Path
lazy import ctypes


def launchable(path: Path) -> Path:
    """The same place, spelled in ASCII if the drive keeps short names."""
    if sys.platform != "win32" or str(path).isascii():
        return path
    # Only as far as needed: Python and Weka know some of their files by name.
    folder = next(
        each for each in (path, *path.parents) if not each.name.isascii() or not each.name
    )
    short = ctypes.create_unicode_buffer(2**15)
    if not ctypes.windll.kernel32.GetShortPathNameW(str(folder), short, len(short)):
        return path
    return Path(short.value, path.relative_to(folder))
