"""Compiles a scenario's preamble and steps, and finds what they ask of the student's code."""

from __future__ import annotations

import _ast as ast

from fairmark_changes import bound_by, run_at_once
from fairmark_loading import IMPORTS, mentions_in
from fairmark_trees import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

FILE_NAME = "<scenario>"


class Unreadable(Exception):
    """The scenario is not Python. `step` is None for the preamble."""

    def __init__(self, step: int | None, message: str) -> None:
        super().__init__(message)
        self.step = step


class Part:
    """One statement. That which ends a step gives its value, if it is an expression."""

    def __init__(self, node: ast.stmt, ends_step: bool, flags: int) -> None:
        self.has_value = ends_step and isinstance(node, ast.Expr)
        self.code: CodeType
        if ends_step and isinstance(node, ast.Expr):
            self.code = compile(ast.Expression(node.value), FILE_NAME, "eval", flags, True)
        else:
            self.code = compile(ast.Module([node], []), FILE_NAME, "exec", flags, True)
        self.binds = names_bound_by(node)
        self.node = node


class Script:
    def __init__(self, preamble: str, steps: list[str]) -> None:
        self.flags = 0
        self.preamble = self.read(preamble, None)
        self.steps = [self.read(code, number) for number, code in enumerate(steps)]
        # The names that the script sets, and those that it uses before it has set them.
        self.bound: set[str] = set()
        self.free: set[str] = set()
        # Every name after a dot.
        self.attributes: set[str] = set()
        # What it takes from each module, by `from a import b` or as `a.b`.
        self.taken: dict[str, set[str]] = {}
        parts = [part for parts in (self.preamble, *self.steps) for part in parts]
        for part in parts:
            self.note_names(part)
        self.note_imports([node for part in parts for node in walk(part.node)])

    def read(self, text: str, step: int | None) -> list[Part]:
        try:
            tree = compile(text, FILE_NAME, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
            assert isinstance(tree, ast.Module)
            if any(getattr(node, "module", None) == "__future__" for node in tree.body):
                self.flags = annotations.compiler_flag
            nodes = [single for node in tree.body for single in one_name_each(node)]
            return [Part(n, step is not None and n is nodes[-1], self.flags) for n in nodes]
        except SyntaxError as error:
            raise Unreadable(step, f"{type(error).__name__}: {error.msg}") from None
        except (ValueError, RecursionError, MemoryError) as error:
            raise Unreadable(step, f"{type(error).__name__}: {error}") from None

    def note_names(self, part: Part) -> None:
        mentions = mentions_in(part.code)
        # `n = n + 1` needs an earlier n, but `for n in ...: f(n)` does not.
        if not isinstance(part.node, (ast.Assign, ast.AugAssign)):
            self.bound |= part.binds
        self.free |= {name for name in mentions if name[0] != "."} - self.bound
        self.bound |= part.binds

    def note_imports(self, nodes: list[ast.AST]) -> None:
        modules = {}
        for node in nodes:
            if isinstance(node, ast.Import):
                modules.update({alias.asname or alias.name: alias.name for alias in node.names})
            elif isinstance(node, ast.ImportFrom):
                self.taken.setdefault(node.module or "", set()).update(a.name for a in node.names)
        for node in nodes:
            if isinstance(node, ast.Attribute):
                self.attributes.add(node.attr)
                owner = getattr(node.value, "id", None) or getattr(node.value, "attr", "")
                for name, module in modules.items():
                    if owner == name.rpartition(".")[2]:
                        self.taken.setdefault(module, set()).add(node.attr)


def names_bound_by(statement: ast.stmt) -> set[str]:
    return {name for node in run_at_once(statement) for name in bound_by(node)}


def one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    """Splits an import, so that one missing name does not take the others with it."""
    if not isinstance(node, IMPORTS):
        yield node
        return
    for alias in node.names:
        fields = {name: getattr(node, name) for name in (*node._fields, *node._attributes)}
        yield type(node)(**{**fields, "names": [alias]})
