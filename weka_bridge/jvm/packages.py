"""Weka packages: other people's for our runs, and ours for the user's own Weka."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit
lazy from urllib.request import getproxies

from weka_bridge.jvm.session import Session
from weka_bridge.jvm.setup import Setup, package_properties, weka_home
from weka_bridge.storage import outputs
from weka_bridge.storage.files import file_digest, write
from weka_metrics.errors import InputError, choose

OWN_ZIP = Path(__file__).with_name("wekaBridgeEntropy.zip")
_MANAGER_SECONDS = 1800


def installed() -> dict[str, str]:
    """The version of each package."""
    return Setup.find(Path()).packages


def working() -> list[str]:
    """The installed packages that Weka can load."""
    if not (names := list(installed())):
        return []
    return list(Session().recall("Weka", "loaded_packages", names))


def refuse_unloadable(name: str) -> None:
    if name not in working():
        depends = Setup.find(Path()).descriptions[name].get("Depends", "")
        raise InputError(
            f"The package {name} is in place, but Weka cannot load it. It needs {depends}. "
            "Install those packages by name, or take a version that suits this Weka."
        )


def install(package: str) -> str:
    """Install a local zip, or a package from Weka's repository by name or `name==version`."""
    if package.lower().endswith(".zip"):
        return _unpack(Path(package), weka_home())
    return _from_repository(package)


def _from_repository(package: str) -> str:
    name, _, version = package.partition("==")
    setup = Setup.find(Path())
    setup.home.mkdir(parents=True, exist_ok=True)
    manager = ["weka.core.WekaPackageManager", "-install-package", name]
    if version:
        manager.append(version)
    try:
        said = subprocess.run(
            [
                setup.executable,
                "-Djava.awt.headless=true",
                "-cp",
                os.pathsep.join(setup.classpath),
                *manager,
            ],
            env=setup.environment | {"JAVA_TOOL_OPTIONS": _with_proxy()},
            input=b"y\n" * 10,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_MANAGER_SECONDS,
        ).stdout.decode(errors="replace")
    except subprocess.TimeoutExpired:
        said = f"no answer in {_MANAGER_SECONDS} seconds"
    if not _has(package):
        lines = [line for line in said.splitlines() if line and not line[0].isspace()]
        lines = [line for line in lines if "JAVA_TOOL_OPTIONS" not in line]  # It has passwords.
        raise InputError(
            f"Weka's package manager did not install {package}: {' '.join(lines[-1:])}. "
            "Check the name and its letter case, or download the zip and install that."
        )
    return name


def _with_proxy() -> str:
    """Java ignores the usual variables. Unlike arguments, these options are private to the user."""
    proxies, properties = getproxies(), {}
    for scheme in filter(proxies.get, ("http", "https")):
        proxy = urlsplit(proxies[scheme] if "//" in proxies[scheme] else f"//{proxies[scheme]}")
        properties[f"{scheme}.proxyHost"] = proxy.hostname
        try:
            properties[f"{scheme}.proxyPort"] = str(proxy.port or 80)
        except ValueError:
            raise InputError(f"The port in {scheme}_proxy is not a number up to 65535.") from None
        if proxy.username:
            properties["http.proxyUser"] = unquote(proxy.username)
            properties["http.proxyPassword"] = unquote(proxy.password or "")
            properties["jdk.http.auth.tunneling.disabledSchemes"] = ""
    if direct := proxies.get("no", "").replace(",", " ").split():
        properties["http.nonProxyHosts"] = "|".join(f"*{host}" for host in direct)
    ours = (shlex.quote(f"-D{name}={value}") for name, value in properties.items())
    return " ".join([*ours, os.environ.get("JAVA_TOOL_OPTIONS", "")])


def require(packages: Iterable[str], folder: Path, *, install: bool) -> list[str]:
    """Those of a study's packages that are lacking, after installing them if that is allowed."""
    names = {package: _provide(package, folder, install=install) for package in packages}
    lacking = [package for package, name in names.items() if not name]
    for name in [] if lacking else names.values():  # One may need another that comes later.
        refuse_unloadable(name)
    return lacking


def _provide(package: str, folder: Path, *, install: bool) -> str:
    if package.lower().endswith(".zip"):
        return _unpack(folder / package, weka_home(), really=install)
    if _has(package):
        return package.partition("==")[0]
    return _from_repository(package) if install else ""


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


def _unpack(archive: Path, home: Path, *, really: bool = True) -> str:
    """What Weka's package manager does with a zip, without asking its server first.

    Return the package's name, or nothing if it is not in place and may not be put there.
    """
    outputs.reading(archive)
    try:
        with zipfile.ZipFile(archive) as package:
            described = [n for n in package.namelist() if Path(n).name == "Description.props"]
            if not described:
                raise InputError(f"{archive} is not a Weka package: it has no Description.props.")
            description = Path(min(described, key=len))
            properties = package_properties(package.read(description.as_posix()).decode("latin-1"))
            if not re.fullmatch(r"\w[\w.+-]*", name := properties.get("PackageName", "")):
                raise InputError(f"{archive} has no usable PackageName.")
            if really:
                (home / "packages").mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=home if really else None) as scratch:
                package.extractall(Path(scratch, "new"))
                new, target = Path(scratch, "new", description.parent), home / "packages" / name
                if not new.resolve().is_relative_to(Path(scratch).resolve()):
                    raise InputError(f"{archive} has a path that leads out of it.")
                if _contents(new) != _contents(target):
                    if not really:
                        return ""
                    if target.exists():
                        target.rename(Path(scratch, "old"))
                    new.rename(target)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot install {archive}: {error}.") from None
    return name


def _contents(folder: Path) -> dict[Path, str]:
    return {p.relative_to(folder): file_digest(p) for p in folder.rglob("*") if p.is_file()}
