"""Stands in for `gradescope_utils`, whose decorators only leave attributes on a test."""

from __future__ import annotations

import functools
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PACKAGE = "gradescope_utils.autograder_utils"
PLAIN_MARKS = ("weight", "number", "visibility", "tags")


def marking(attribute: str) -> Callable[..., Any]:
    def with_value(value: object = True, *_more: object, val: object = None) -> Any:
        def mark(test: Any) -> Any:
            setattr(test, f"__{attribute}__", value if val is None else val)
            return test

        return mark

    return with_value


def with_setter(test: Any, parameter: str, attribute: str) -> Any:
    """The test, handed a function by which it leaves a value."""

    @functools.wraps(test)
    def run(*given: object, **named: object) -> object:
        return test(*given, **{**named, parameter: lambda value: setattr(run, attribute, value)})

    return run


def partial_credit(weight: float) -> Callable[[Any], Any]:
    return lambda test: marking("weight")(weight)(with_setter(test, "set_score", "__score__"))


def leaderboard(*_given: object, **_named: object) -> Callable[[Any], Any]:
    return lambda test: with_setter(test, "set_leaderboard_value", "__leaderboard_value__")


def check_submitted_files(paths: list[str], base: str = "") -> list[str]:
    return [path for path in paths if not os.path.exists(path)]


def install() -> None:
    decorators = {name: marking(name) for name in (*PLAIN_MARKS, "hide_errors")}
    contents: dict[str, dict[str, Any]] = {
        "gradescope_utils": {},
        PACKAGE: {},
        f"{PACKAGE}.decorators": {
            **decorators,
            "partial_credit": partial_credit,
            "leaderboard": leaderboard,
        },
        f"{PACKAGE}.files": {"check_submitted_files": check_submitted_files},
        f"{PACKAGE}.json_test_runner": {"JSONTestRunner": object},
    }
    for name, members in contents.items():
        module = sys.modules[name] = type(sys)(name)
        vars(module).update(members, __path__=[])
        if "." in name:
            owner, _, own = name.rpartition(".")
            setattr(sys.modules[owner], own, module)
