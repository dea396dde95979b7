"""Walks and makes syntax trees, and walks bytecode, without the slow imports of `ast` and `dis`."""

from __future__ import annotations

import _ast
import sys
from opcode import EXTENDED_ARG, opmap

from fairmark_replies import TooNested

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

GLOBAL_USES = {
    opmap.get(name)
    for name in (
        "DELETE_GLOBAL", "DELETE_NAME", "LOAD_FROM_DICT_OR_GLOBALS", "LOAD_GLOBAL", "LOAD_NAME",
        "STORE_GLOBAL",
    )
}  # fmt: skip
EXTRA_LEVELS = 4000
# This instruction keeps a flag in the lowest bit of its argument.
FLAGGED = opmap["LOAD_GLOBAL"] if sys.version_info >= (3, 11) else None


class RoomForTrees:
    """Python compiles deeper source than it will take as a tree under the same recursion limit."""

    def __enter__(self) -> None:
        sys.setrecursionlimit(sys.getrecursionlimit() + EXTRA_LEVELS)

    def __exit__(self, kind: object, *_: object) -> None:
        sys.setrecursionlimit(sys.getrecursionlimit() - EXTRA_LEVELS)
        if kind is RecursionError:
            raise TooNested


def children(node: _ast.AST) -> Iterator[_ast.AST]:
    for field in node._fields:
        content = getattr(node, field, None)
        for part in content if isinstance(content, list) else (content,):
            if isinstance(part, _ast.AST):
                yield part


def walk(root: _ast.AST) -> list[_ast.AST]:
    """Every node, a level at a time."""
    nodes = [root]
    for node in nodes:
        nodes.extend(children(node))
    return nodes


def globals_used(code: CodeType) -> Iterator[str]:
    """The names that this code, and not that inside it, looks up or sets at the top level."""
    instructions, argument = code.co_code, 0
    for operation, low_byte in zip(instructions[::2], instructions[1::2]):
        argument |= low_byte
        if operation in GLOBAL_USES:
            yield code.co_names[argument >> (operation == FLAGGED)]
        argument = argument << 8 if operation == EXTENDED_ARG else 0


def template(text: str, at: _ast.stmt | _ast.expr) -> list[Any]:
    """The statements of `text`, placed on the line of `at` for the sake of tracebacks."""
    tree = compile(text, "<probe>", "exec", _ast.PyCF_ONLY_AST)
    assert isinstance(tree, _ast.Module)
    statements = tree.body
    for statement in statements:
        for node in walk(statement):
            if isinstance(node, (_ast.stmt, _ast.expr)):
                node.lineno = node.end_lineno = at.lineno
                node.col_offset = node.end_col_offset = 0
    return statements


def body_start(function: _ast.FunctionDef | _ast.AsyncFunctionDef) -> int:
    """Where a statement can be put first. A docstring has to stay before it."""
    first = function.body[0].value if isinstance(function.body[0], _ast.Expr) else None
    return int(isinstance(first, _ast.Constant) and isinstance(first.value, str))
