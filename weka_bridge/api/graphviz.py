"""A model's tree or network as Graphviz source."""

import json
import shutil
import subprocess
from typing import Self
from xml.etree import ElementTree


class Dot(str):
    """Graphviz source. A notebook draws it if Graphviz's program `dot` is installed."""

    @classmethod
    def of_network(cls, xml: str) -> Self:
        """From the XML in which Weka gives a Bayesian network."""
        lines = []
        for definition in ElementTree.fromstring(xml.strip()).iter("DEFINITION"):
            node = _quoted(definition.findtext("FOR"))
            lines.append(node)
            lines += [f"{_quoted(parent.text)} -> {node}" for parent in definition.iter("GIVEN")]
        return cls("\n".join(["digraph BayesNet {", *lines, "}", ""]))

    def _repr_svg_(self) -> str | None:
        if not (dot := shutil.which("dot")):
            return None
        drawn = subprocess.run([dot, "-Tsvg"], input=self.encode(), capture_output=True)
        return drawn.stdout.decode() or None


def _quoted(name: str | None) -> str:
    return json.dumps(name or "", ensure_ascii=False)
