"""`doctor`: what is wrong with an installation, and how to mend it."""

import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from weka_bridge import __version__
from weka_bridge.jvm.setup import Setup, weka_jars
from weka_bridge.storage import cache
from weka_bridge.storage.files import write
from weka_metrics.errors import WekaBridgeError
lazy from weka_bridge.api.comparison import compare

_LIBRARIES = (
    *("numpy", "scipy", "pandas", "matplotlib", "jinja2", "requests", "tqdm"),
    *("charset_normalizer", "jpype", "python_calamine"),
)
_DISTRIBUTIONS = {"jpype": "jpype1"}


@dataclass(frozen=True)
class Check:
    part: str
    ok: Literal["yes", "NO"]
    detail: str


def checks() -> list[Check]:
    """Each part, whether it works, and what was found or what to do."""
    parts: dict[str, Callable[[], str]] = {
        "weka-bridge": lambda: f"{__version__} on Python {platform.python_version()}",
        "Libraries": _libraries,
        "Weka": lambda: str(weka_jars()[0]),
        "Java": _java,
        "Cache": _cache,
        "A real run": _real_run,
        "Parquet": lambda: _optional("pyarrow"),
        "Dask": lambda: _optional("distributed"),
    }
    found = []
    for part, check in parts.items():
        try:
            found.append(Check(part, "yes", check()))
        except (WekaBridgeError, ImportError, OSError) as error:
            found.append(Check(part, "NO", str(error)))
    return found


def _libraries() -> str:
    for module in _LIBRARIES:
        try:
            import_module(module)
        except ImportError as error:
            raise WekaBridgeError(
                f"{error}. Run: pip install --force-reinstall {_DISTRIBUTIONS.get(module, module)}"
            ) from None
    return "all import"


def _optional(module: str) -> str:
    return "installed" if find_spec(module) else f"optional: pip install {module}"


def _java() -> str:
    setup = Setup.find(Path())
    return f"{setup.java_version} in {setup.java}"


def _cache() -> str:
    probe = cache.folder() / "results" / "probe"
    try:
        write(probe, b"\0")
    except WekaBridgeError as error:
        raise WekaBridgeError(
            f"{error} Set WEKA_BRIDGE_CACHE to a folder that you can write."
        ) from None
    probe.unlink()
    return str(cache.folder())


def _real_run() -> str:
    result = compare("iris", "J48", cache=False)
    if result.failures:
        raise WekaBridgeError(str(result.failures[0]))
    accuracy = result.analysis.comparable(result.run.problems[0].evaluations["J48"], "accuracy")
    return f"J48 gets {accuracy:.0%} of iris right in Weka {result.run.provenance.versions['weka']}"
