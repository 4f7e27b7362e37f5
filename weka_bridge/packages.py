"""Weka packages: other people's for our runs, and ours for the user's own Weka."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from weka_bridge.files import file_digest, write
from weka_bridge.jvm.setup import Setup, package_properties, weka_home
from weka_metrics.errors import InputError, choose

OWN_ZIP = Path(__file__).with_name("resources") / "wekaBridgeEntropy.zip"
_MANAGER_SECONDS = 1800


def installed() -> dict[str, str]:
    """The version of each package that runs can use."""
    return Setup.find(Path()).packages


def install(package: str) -> str:
    """Install a local zip, or a package from Weka's repository by name or `name==version`."""
    if package.lower().endswith(".zip"):
        return _unpack(Path(package), weka_home())
    name, _, version = package.partition("==")
    setup = Setup.find(Path())
    setup.home.mkdir(parents=True, exist_ok=True)
    manager = ["weka.core.WekaPackageManager", "-install-package", name, *[version] * bool(version)]
    try:
        said = subprocess.run(
            [
                setup.executable,
                "-Djava.awt.headless=true",
                "-cp",
                os.pathsep.join(setup.classpath),
                *manager,
            ],
            env=setup.environment,
            input=b"y\n" * 10,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_MANAGER_SECONDS,
        ).stdout.decode(errors="replace")
    except subprocess.TimeoutExpired:
        said = f"no answer in {_MANAGER_SECONDS} seconds"
    if not _has(package):
        lines = [line for line in said.splitlines() if line and not line[0].isspace()]
        raise InputError(
            f"Weka's package manager did not install {package}: {' '.join(lines[-1:])}. "
            "Check the name and its letter case, or download the zip and install that."
        )
    return name


def require(package: str, folder: Path) -> None:
    """Install a package that a study names, unless it is there already."""
    if package.lower().endswith(".zip"):
        _unpack(folder / package, weka_home())
    elif not _has(package):
        install(package)


def remove(name: str) -> None:
    shutil.rmtree(weka_home() / "packages" / choose(name, installed(), "installed package"))


def install_into_weka(home: Path | None = None) -> Path:
    """Install the entropy package into the user's own Weka, and tell it where this Python is."""
    home = home or Path(os.environ.get("WEKA_HOME") or Path.home() / "wekafiles")
    name = _unpack(OWN_ZIP, home)
    write(home / "props" / "weka-bridge-python.txt", sys.executable)
    return home / "packages" / name


def _has(package: str) -> bool:
    name, _, version = package.partition("==")
    return name in (found := installed()) and version in ("", found[name])


def _unpack(archive: Path, home: Path) -> str:
    """What Weka's package manager does with a zip, without asking its server first."""
    try:
        with zipfile.ZipFile(archive) as package:
            described = [n for n in package.namelist() if Path(n).name == "Description.props"]
            if not described:
                raise InputError(f"{archive} is not a Weka package: it has no Description.props.")
            description = Path(min(described, key=len))
            properties = package_properties(package.read(description.as_posix()).decode("latin-1"))
            if not re.fullmatch(r"\w[\w.+-]*", name := properties.get("PackageName", "")):
                raise InputError(f"{archive} has no usable PackageName.")
            (home / "packages").mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=home) as scratch:
                package.extractall(Path(scratch, "new"))
                new, target = Path(scratch, "new", description.parent), home / "packages" / name
                if not new.resolve().is_relative_to(Path(scratch).resolve()):
                    raise InputError(f"{archive} has a path that leads out of it.")
                if _contents(new) != _contents(target):
                    if target.exists():
                        target.rename(Path(scratch, "old"))
                    new.rename(target)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot install {archive}: {error}.") from None
    return name


def _contents(folder: Path) -> dict[Path, str]:
    return {p.relative_to(folder): file_digest(p) for p in folder.rglob("*") if p.is_file()}
