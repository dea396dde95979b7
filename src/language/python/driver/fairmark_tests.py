"""Runs the student's own tests of one function: asserts, test_ functions and unittest methods."""

from __future__ import annotations

import _ast as ast
import sys
from _functools import partial  # type: ignore[import-not-found]

from fairmark_files import compile_file
from fairmark_loading import Module
from fairmark_replies import Reply, message_of, place
from fairmark_trees import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


def run(module: Module, function: str) -> Reply:
    module.provide([*module.bodies, *module.variables])
    tree = compile_file(module.path, ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    with open(module.path, encoding="utf-8", errors="replace") as file:
        lines = file.read().split("\n")
    tests: list[object] = []
    for node, action in discover(tree.body, module):
        names = (getattr(part, "id", None) or getattr(part, "attr", "") for part in walk(node))
        if folded(function) in map(folded, module.reach({str(name) for name in names})):
            text = "\n".join(line[node.col_offset :] for line in lines[span(node)])
            at = place(module.path, node.lineno)
            tests.append({"at": at, "text": text, "result": result_of(action)})
    return {"outcome": "tested", "tests": tests}


def folded(name: str) -> str:
    """The rubric may spell `sum_digits` as `sumDigits`."""
    return name.lstrip(".").replace("_", "").replace("-", "").lower()


def span(node: ast.stmt) -> slice:
    return slice(node.lineno - 1, node.end_lineno)


def discover(
    body: list[ast.stmt], module: Module
) -> Iterator[tuple[ast.stmt, Callable[[], object]]]:
    """Each test, with a function that runs it."""
    names = module.namespace
    for node in body:
        if isinstance(node, ast.Assert):
            yield node, partial(exec, compile(ast.Module([node], []), module.path, "exec"), names)
        elif isinstance(node, ast.If):
            yield from discover(node.body, module)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            yield node, partial(eval, f"{node.name}()", names)
        elif isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and method.name.startswith("test"):
                    yield method, partial(run_method, names.get(node.name), method.name)


def run_method(owner: Any, name: str) -> None:
    unittest = sys.modules.get("unittest")
    if unittest is not None and issubclass(owner, unittest.TestCase):
        owner.setUpClass()
        owner(name).debug()
    else:
        getattr(owner(), name)()


def result_of(test: Callable[[], object]) -> str:
    try:
        test()
    except AssertionError as error:
        return f"failed: {message_of(error)}".removesuffix(": ")
    except BaseException as error:
        return f"raised {type(error).__name__}: {message_of(error)}".removesuffix(": ")
    return "passed"
