"""`python:package.Class(name=literal)`: an estimator in a line of text. Nothing is evaluated."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Self

from weka_metrics.errors import InputError, suggestion

PREFIX = "python:"
_FORM = f"Write it as {PREFIX}package.Class(name=value), where each value is a literal."


@dataclass(frozen=True)
class PythonSpec:
    module: str
    name: str
    parameters: Mapping[str, Any]

    @classmethod
    def parse(cls, line: str) -> Self:
        path, bracket, rest = line.removeprefix(PREFIX).partition("(")
        module, _, name = path.strip().rpartition(".")
        try:
            call = ast.parse(f"call({rest if bracket else ')'}", mode="eval").body
        except SyntaxError, ValueError, MemoryError, RecursionError:
            call = None
        named = all(part.isidentifier() for part in (*module.split("."), name))
        if not (named and isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise InputError(f"Bad classifier '{line}'. {_FORM}")
        keys = [each.arg for each in call.keywords if each.arg]
        if call.args or len({*keys}) < len(call.keywords):
            raise InputError(f"Bad classifier '{line}': name each parameter, once. {_FORM}")
        return cls(module, name, {str(each.arg): _literal(each, line) for each in call.keywords})

    def using(self, more: Mapping[str, Any]) -> Self:
        return replace(self, parameters={**self.parameters, **more})

    @property
    def label(self) -> str:
        told = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        return f"{self.name}({told})" if told else self.name

    def __str__(self) -> str:
        return f"{PREFIX}{self.module}.{self.label}"

    def build(self) -> Any:
        """Import the class and make the estimator. Nothing but such a class is ever called."""
        try:
            module = import_module(self.module)
        except Exception as error:
            raise InputError(
                f"Bad classifier '{self}': cannot import {self.module}: {error}."
            ) from None
        kind = getattr(module, self.name, None)
        if not _is_estimator(kind):
            known = [name for name, each in vars(module).items() if _is_estimator(each)]
            hint = suggestion(self.name, known) if known else ""
            raise InputError(
                f"Bad classifier '{self}': {self.module} has no class {self.name} with the "
                f"methods fit and predict. {hint}".strip()
            )
        try:
            return getattr(module, self.name)(**self.parameters)
        except Exception as error:
            raise InputError(f"Bad classifier '{self}': {error}.") from None


def _is_estimator(kind: object) -> bool:
    return isinstance(kind, type) and {"fit", "predict"} <= {*dir(kind)}


def _literal(keyword: ast.keyword, line: str) -> Any:
    try:
        return ast.literal_eval(keyword.value)
    except ValueError, TypeError:
        written = ast.unparse(keyword.value)
        advice = "For anything else, pass the estimator itself in Python."
        if isinstance(keyword.value, ast.Name):
            advice = f"If it is text, write {keyword.arg}='{written}'."
        raise InputError(
            f"Bad classifier '{line}': {written} is not a literal, such as a number, a list, None "
            f"or text in quotes. {advice}"
        ) from None
