"""The user's own modules that an estimator imports, which no version number stands for."""

import hashlib
import sys
import sysconfig
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from weka_bridge.storage.files import file_digest

_STANDARD = (*map(sysconfig.get_path, ("stdlib", "platstdlib")), f"{sys.base_prefix}/DLLs")
_imported: dict[str, str] = {}


def is_installed(file: str) -> bool:
    path = Path(file)
    if {"site-packages", "dist-packages"} & {*path.parts}:
        return True
    return any(path.is_relative_to(folder) for folder in _STANDARD)


def watch() -> None:
    """From now on, note each of the user's own files that this process imports."""
    sys.meta_path.insert(0, _Watcher())


def imported() -> dict[str, str]:
    """By file, the digest of what was run."""
    return dict(_imported)


def are_current() -> bool:
    """Whether those files are still as they were imported."""
    files = ((Path(file), digest) for file, digest in _imported.items())
    return all(path.is_file() and file_digest(path) == digest for path, digest in files)


class _Watcher:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.origin and Path(spec.origin).is_file() and not is_installed(spec.origin):
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _FromSource(name, spec.origin)
            else:
                _imported[spec.origin] = file_digest(Path(spec.origin))
        return spec


class _FromSource(SourceFileLoader):
    """Python's cached bytecode misses an edit that keeps a file's size and second."""

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        _imported[self.path] = hashlib.sha256(source).hexdigest()
        return compile(source, self.path, "exec", dont_inherit=True)
