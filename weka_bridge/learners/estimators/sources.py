"""The user's own modules that an estimator imports, which no version number stands for."""

import hashlib
import os
import sys
import sysconfig
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path, PurePath
from types import CodeType, ModuleType

from weka_bridge.storage.files import file_digest

_FOLDERS = (*map(sysconfig.get_path, ("stdlib", "platstdlib")), f"{sys.base_prefix}/DLLs")
_STANDARD = tuple(f"{Path(folder)}{os.sep}" for folder in _FOLDERS)
_OURS = ("weka_bridge", "weka_metrics", "weka_plugins", "__main__", "__mp_main__")
Settings = dict[str, dict[str, object]]
"""By module, its variables that hold plain values."""

_imported: dict[str, str] = {}
_settings: Settings = {}


def is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file or file.startswith(_STANDARD)


def is_users_own(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    return isinstance(file, str) and not is_installed(file)


def settings() -> Settings:
    """Of the user's own modules here, which may have been set since they were imported."""
    own = (name for name in sorted(sys.modules) if name.partition(".")[0] not in _OURS)
    return {
        module: {
            n: v for n, v in vars(sys.modules[module]).items() if n[:2] != "__" and _is_plain(v)
        }
        for module in filter(is_users_own, own)
    }


def _is_plain(value: object, depth: int = 4) -> bool:
    if type(value) is dict:
        value = [*value.items()]
    if type(value) is list or type(value) is tuple:
        return depth > 0 and all(_is_plain(each, depth - 1) for each in value)
    return type(value) in (bool, int, float, str, type(None)) or isinstance(value, PurePath)


def adopt(given: Settings) -> None:
    """Give the user's modules these values, now or when they are imported."""
    _settings.update(given)
    for module in given.keys() & sys.modules.keys():
        vars(sys.modules[module]).update(given[module])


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

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).update(_settings.get(module.__name__, {}))
