"""Gives a public function the declared options as real keywords."""

import inspect
import textwrap
from annotationlib import Format
from collections.abc import Callable
from functools import wraps
from typing import Any, cast, get_args, get_origin

from weka_metrics.declaring import Converted, check_names, declared
from weka_metrics.errors import InputError


def keywords_of[**P, R](
    arguments: Callable[P, object], usage: str = ""
) -> Callable[[Callable[..., R]], Callable[P, R]]:
    """For a function that takes `**options`.

    `arguments` is a dataclass that has the function's own parameters as fields, and inherits its
    groups of options. Type checkers read the signature from that class. For `help()` and
    notebooks it is set here, and each option's help joins the docstring. `usage` is the advice
    for a call with too many arguments.
    """

    def decorate(function: Callable[..., R]) -> Callable[P, R]:
        @wraps(function)
        def checked(*positional: Any, **keywords: Any) -> R:
            check_names(keywords, (name for name in signature.parameters if name != "self"))
            if usage and len(positional) > function.__code__.co_argcount:
                raise InputError(f"{function.__name__} takes its options as keywords. {usage}")
            return function(*positional, **keywords)

        signature = _signature(function, arguments)
        checked.__signature__ = signature  # type: ignore[attr-defined]
        checked.__doc__ = f"{inspect.getdoc(function)}\n\nKeyword Args:\n{_help(arguments)}"
        return cast(Callable[P, R], checked)

    return decorate


def _signature(function: Callable[..., object], arguments: object) -> inspect.Signature:
    # As text, since to evaluate `pd.DataFrame` would import pandas.
    own = inspect.signature(function, annotation_format=Format.STRING)
    parameters = list(own.parameters.values())[:-1]
    for each, _ in declared(arguments):
        given = get_args(each.type)[0] if get_origin(each.type) is Converted else each.type
        kind = inspect.Parameter.KEYWORD_ONLY
        parameters.append(
            inspect.Parameter(each.name, kind, default=each.default, annotation=given)
        )
    return own.replace(parameters=parameters)


def _help(arguments: object) -> str:
    wrapper = textwrap.TextWrapper(96, initial_indent=" " * 4, subsequent_indent=" " * 8)
    lines = (f"{each.name}: {declaration.help}." for each, declaration in declared(arguments))
    return "\n".join(map(wrapper.fill, lines))
