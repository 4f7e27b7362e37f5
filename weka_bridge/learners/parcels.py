"""What a scheme needs on another machine, besides that machine's own installation."""

import tempfile
import threading
import weakref
from dataclasses import dataclass, replace
from pathlib import Path

from weka_bridge import __version__
from weka_bridge.jvm.messages import Spec
from weka_bridge.jvm.setup import Setup
from weka_bridge.storage.files import file_digest, write
from weka_bridge.tasks import LearnerError
from weka_metrics.errors import WekaBridgeError

_OTHER_WEKA = "weka.jar"
_packed: weakref.WeakValueDictionary[Setup, Kit] = weakref.WeakValueDictionary()
_unpacked: dict[str, Setup] = {}
_unpacking = threading.Lock()


@dataclass(frozen=True, eq=False)
class Kit:
    """Any other Weka, extra jars and installed packages. All schemes of a run share it."""

    fingerprint: str
    version: str
    heap_megabytes: int | None
    jars: tuple[str, ...]
    files: dict[str, bytes]

    @classmethod
    def of(cls, setup: Setup) -> Kit:
        if (kit := _packed.get(setup)) is None:
            jars = {f"jars/{number}/{jar.name}": jar for number, jar in enumerate(setup.jars)}
            installed = {
                f"home/{path.relative_to(setup.home).as_posix()}": path
                for path in setup.home.glob("packages/*/**/*")
                if path.is_file()
            }
            weka = {_OTHER_WEKA: setup.weka_jars[0]} if setup.other_weka else {}
            files = {name: path.read_bytes() for name, path in (jars | installed | weka).items()}
            kit = cls(setup.fingerprint, __version__, setup.heap_megabytes, tuple(jars), files)
            _packed[setup] = kit
        return kit

    def unpack(self, scratch: Path) -> Setup:
        with _unpacking:
            if self.fingerprint not in _unpacked:
                folder = Path(tempfile.mkdtemp(prefix="weka-bridge-", dir=scratch))
                for name, content in self.files.items():
                    write(folder / name, content)
                weka = _OTHER_WEKA if _OTHER_WEKA in self.files else None
                _unpacked[self.fingerprint] = Setup.find(
                    folder, self.jars, None, folder / "home", weka
                )
        setup = _unpacked[self.fingerprint]
        if setup.fingerprint != self.fingerprint or self.version != __version__:
            raise WekaBridgeError(
                f"A Dask worker has other versions (weka-bridge {__version__}, Java "
                f"{setup.java_version}, or its Weka) than this machine. Install the same on all."
            )
        return replace(setup, heap_megabytes=self.heap_megabytes)


@dataclass(frozen=True, eq=False)
class NamedFiles:
    """The files that one scheme's options name by a relative path."""

    contents: dict[str, bytes]

    @classmethod
    def of(cls, spec: Spec, folder: Path) -> NamedFiles:
        below = (word for word, _ in spec.files if _is_below(Path(word)))
        return cls({word: (folder / word).read_bytes() for word in below})

    def unpack(self, spec: Spec, folder: Path) -> None:
        with _unpacking:
            for word, digest in spec.files:
                if word in self.contents and not _holds(folder / word, digest):
                    write(folder / word, self.contents[word])
                if not _holds(folder / word, digest):
                    raise LearnerError(
                        f"A worker lacks {word}. Name it by a relative path to send it."
                    )


def _is_below(path: Path) -> bool:
    return not path.is_absolute() and ".." not in path.parts


def _holds(path: Path, digest: str) -> bool:
    return path.is_file() and file_digest(path) == digest
