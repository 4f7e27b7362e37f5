"""How a training set was typed, so that other rows can be typed in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from weka_bridge.data.dataset import Attribute, Kind, Relation
from weka_bridge.options import Preparation
from weka_metrics.arrays import Floats


@dataclass(frozen=True, eq=False)
class Schema:
    """It holds no rows, and can be pickled. `preparing.matching.match` applies it."""

    attributes: tuple[Attribute, ...]
    target: Attribute
    target_position: int
    preparation: Preparation
    source_columns: tuple[str, ...]
    """All that the source had, by which a file with no header is matched."""
    has_names: bool = True
    forced: Mapping[str, Kind] = field(default_factory=dict)
    """The columns whose type an option chose."""
    edges: Floats | None = None
    """Where a numeric target was cut into classes."""
    ordered: bool = True
    """Whether the order of the classes is declared, and does not just follow the rows."""
    date_formats: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each column whose text was read as dates, the formats that fitted it."""

    @classmethod
    def of_header(cls, header: Relation, preparation: Preparation) -> Self:
        """As much as a saved model of Weka's tells."""
        attributes, names = list(header.attributes), tuple(each.name for each in header.attributes)
        target = attributes.pop(header.class_index)
        has_names = not all(name.startswith("column ") for name in names)
        return cls(tuple(attributes), target, header.class_index, preparation, names, has_names)
