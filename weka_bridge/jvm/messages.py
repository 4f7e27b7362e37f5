"""What the worker is asked to do, and what it answers."""

from dataclasses import dataclass, field

from weka_bridge.resampling.splits import Split
from weka_metrics.arrays import Floats
from weka_metrics.errors import WekaBridgeError

Variables = tuple[tuple[str, str], ...]
"""The name and value of each variable of the environment that a spec names."""
ALL_EXTENSIONS = "*"


class WekaError(WekaBridgeError):
    """Weka refused or failed one request."""


class TimedOut(WekaError):
    """A request passed its time limit, and the worker ends because Java cannot stop a thread."""


@dataclass(frozen=True)
class Spec:
    """A classifier that Weka has accepted."""

    scheme: str
    arguments: tuple[str, ...]
    """The options as typed."""
    options: str
    """The options as Weka reports them."""
    version_uid: str
    identity: str
    """The digest of the configured object, of which each fold gets a copy."""
    words: tuple[str, ...]
    """Every word of the options, nested ones too, with variables filled in. Any may name a file."""
    files: tuple[tuple[str, str], ...] = ()
    """The words that do, each with a digest."""
    variables: Variables = ()
    extensions: tuple[str, ...] = ()
    """The packages that it uses, or ALL_EXTENSIONS. Their code may keep static state."""
    has_costs: bool = False
    """It holds a cost matrix, which follows the order of the classes."""


@dataclass(frozen=True)
class Task:
    """Train on one split and predict its test rows."""

    spec: Spec
    split: Split
    describe: bool = False
    """Return the model's text."""
    export: bool = False
    """Return the model as Weka saves it."""
    model: bytes | None = None
    """A saved model to apply, in place of training."""


@dataclass
class Answer:
    """The probabilities are in the order of the split's test rows. Seconds are CPU time."""

    probabilities: Floats
    train_seconds: float
    test_seconds: float
    text: str = ""
    sizes: dict[str, float] = field(default_factory=dict)
    model: bytes | None = None
    cached: bool = False
