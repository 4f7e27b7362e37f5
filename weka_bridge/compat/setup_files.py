"""A saved setup of Weka's Experimenter, as its file has it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from weka_bridge.data.reading.text import decode, plain_xml, read_bytes
from weka_bridge.jvm.session import Session
from weka_metrics.errors import InputError
from weka_metrics.spelling import as_typed

SUFFIXES = (".xml", ".exp", ".koml")
_SERIALIZED = b"\xac\xed"


@dataclass(frozen=True)
class Configured:
    """One of Weka's objects, by its class and its options."""

    name: str
    words: Sequence[str]

    @property
    def short_name(self) -> str:
        return self.name.removeprefix("weka.experiment.")

    def has(self, flag: str) -> bool:
        return flag in self._own

    def value(self, flag: str, default: str = "") -> str:
        return dict(zip(self._own, self._own[1:], strict=False)).get(flag, default)

    @property
    def inner(self) -> Configured:
        """The one that it names with -W."""
        return Configured(self.value("-W"), self.words[len(self._own) + 1 :])

    @property
    def _own(self) -> Sequence[str]:
        return self.words[: self.words.index("--")] if "--" in self.words else self.words


@dataclass(frozen=True)
class SavedSetup:
    datasets: list[str]
    runs: range
    producer: Configured
    varied: str | None
    """The property that the experiment goes through, which is usually "classifier"."""
    values: list[Configured]
    """Those that it takes."""
    class_first: bool
    version: str | None
    """Of the Weka that saved it, if the file says."""


def read_setup(path: Path, session: Session) -> SavedSetup:
    """XML is only parsed. A binary file is opened by Java, which runs whatever code it holds."""
    content, where = read_bytes(path), str(path)
    is_binary = content.startswith(_SERIALIZED)
    text = _as_xml(content, where, session) if is_binary else decode(content, where)
    if "<koml" in text[:1000]:
        raise InputError(f"{where} is KOML, which is not read. In Weka, save it as .xml or .exp.")
    try:
        root = ElementTree.fromstring(plain_xml(text, where))
    except ElementTree.ParseError as error:
        raise InputError(f"{where} is not a setup of the Experimenter's: {error}.") from None
    parts = _parts(root)
    try:
        path_nodes = list(parts["propertyPath"]) if _is_true(parts, "usePropertyIterator") else []
        return SavedSetup(
            [_text(file) for file in parts["datasets"]],
            range(int(_text(parts["runLower"])), int(_text(parts["runUpper"])) + 1),
            _configured(parts["resultProducer"]),
            _text(_parts(path_nodes[-1])["property"]) if path_nodes else None,
            [*map(_configured, parts["propertyArray"])] if path_nodes else [],
            _is_true(parts, "classFirst"),
            None if is_binary else root.get("version"),
        )
    except (KeyError, ValueError) as error:
        raise InputError(
            f"{where} is not a whole setup of the Experimenter's: it has no usable {error}."
        ) from None


def _as_xml(content: bytes, where: str, session: Session) -> str:
    try:
        return str(session.ask(f"Weka cannot open the setup {where}", "experiment_as_xml", content))
    except InputError as error:
        if not re.search("InvalidClass|ClassNotFound|ClassCast", str(error)):
            raise
        raise InputError(
            f"{error}. A binary setup needs the classes that saved it: name that version of Weka "
            f"with {as_typed('weka_jar')} and any others with {as_typed('jars')}, or save it as "
            "XML in that Weka."
        ) from None


def _parts(element: ElementTree.Element) -> dict[str | None, ElementTree.Element]:
    return {child.get("name"): child for child in element}


def _text(element: ElementTree.Element) -> str:
    return element.text or ""


def _is_true(parts: dict[str | None, ElementTree.Element], name: str) -> bool:
    return name in parts and _text(parts[name]).strip() == "true"


def _configured(element: ElementTree.Element) -> Configured:
    options = _parts(element).get("options", ())
    return Configured(element.get("class", ""), [*filter(None, map(_text, options))])
