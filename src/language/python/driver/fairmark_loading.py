"""Loads a student's module a statement at a time, leaving out what the graded code does not need.

Prints, prompts and trial calls around a function then cost it nothing, however they behave.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from fairmark_probes import parsed
from fairmark_replies import TRACING

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
# Calls that change how later code behaves without touching any of its variables.
SETTINGS = {
    "getcontext", "path", "register", "set_int_max_str_digits", "setattr", "setcontext",
    "setlocale", "setrecursionlimit", "stack_size",
}  # fmt: skip
# Code that uses these can reach any variable.
REFLECTION = {"eval", "exec", "globals", "vars"}


class NeedsInput(BaseException):
    """Raised in place of waiting for the keyboard."""


class Statement:
    def __init__(self, node: ast.stmt, path: str, flags: int) -> None:
        self.node = node
        self.code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
        self.mentions: set[str] = set()
        codes = [self.code]
        while codes:
            code = codes.pop()
            self.mentions.update(code.co_names)
            codes += [inner for inner in code.co_consts if isinstance(inner, type(code))]
        self.defines: set[str] = set()
        self.stores: set[str] = set()
        self.prompts = False
        self.survey()
        self.done = False

    def survey(self) -> None:
        """Notes what the statement itself does, as opposed to the functions that it defines."""
        waiting: list[ast.AST] = [self.node]
        while waiting:
            node = waiting.pop()
            if isinstance(node, DEFINITIONS):
                self.defines.add(node.name)
            elif isinstance(node, IMPORTS):
                self.defines.update((a.asname or a.name).split(".")[0] for a in node.names)
            elif not isinstance(node, ast.Lambda):
                if isinstance(getattr(node, "ctx", None), ast.Store):
                    self.stores.add(root_name(node))
                self.prompts |= isinstance(node, ast.Call) and root_name(node.func) == "input"
                waiting.extend(ast.iter_child_nodes(node))

    def only_reports(self) -> bool:
        call = self.node.value if isinstance(self.node, ast.Expr) else None
        prints = isinstance(call, ast.Call) and root_name(call.func) == "print"
        return prints or isinstance(self.node, ast.Assert)


def root_name(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


class Module:
    def __init__(self, path: str, namespace: dict[str, Any], graded: Iterable[str] = ()) -> None:
        self.path, self.namespace, self.graded = path, namespace, set(graded)
        body = parsed(path, TRACING).body
        is_future = (isinstance(n, ast.ImportFrom) and n.module == "__future__" for n in body)
        flags = annotations.compiler_flag if any(is_future) else 0
        self.statements = [Statement(node, path, flags) for node in body]
        self.bodies: dict[str, set[str]] = {}
        for statement in self.statements:
            if not isinstance(statement.node, IMPORTS):
                for name in statement.defines:
                    self.bodies.setdefault(name, set()).update(statement.mentions)
        self.variables = {name for statement in self.statements for name in statement.stores}
        for statement in self.statements:
            globals_ = (n for n in ast.walk(statement.node) if isinstance(n, ast.Global))
            self.variables.update(name for node in globals_ for name in node.names)
        # Why each name that should have been set was not.
        self.troubles: dict[str, BaseException] = {}

    def reach(self, names: set[str]) -> set[str]:
        """The names, and all that the functions and classes among them mention."""
        reached, waiting = set(), list(names)
        while waiting:
            name = waiting.pop()
            if name not in reached:
                reached.add(name)
                waiting.extend(self.bodies.get(name, ()))
        return reached

    def affects(self, statement: Statement, needed: set[str]) -> bool:
        if statement.defines & needed or statement.stores & needed:
            return True
        reached = self.reach(statement.mentions)
        if statement.defines or statement.only_reports() or reached & self.graded:
            return False
        return bool(reached & needed & self.variables or reached & SETTINGS)

    def needed_by(self, names: Iterable[str]) -> list[Statement]:
        needed = self.reach(set(names))
        # Decorators, default values and base classes are evaluated even for unused definitions.
        for statement in self.statements:
            for decorator in getattr(statement.node, "decorator_list", ()):
                needed |= self.reach({root_name(getattr(decorator, "func", decorator))})
        while True:
            if needed & REFLECTION:
                needed |= self.variables
            chosen = [s for s in self.statements if self.affects(s, needed)]
            wider = self.reach(needed.union(*(s.mentions for s in chosen if not s.prompts)))
            if wider == needed:
                return [s for s in self.statements if s.defines or s in chosen]
            needed = wider

    def provide(self, names: Iterable[str]) -> None:
        """Runs, in their order, the statements that these names depend on."""
        for statement in self.needed_by(names):
            if not statement.done:
                self.run(statement)

    def run(self, statement: Statement) -> None:
        statement.done = True
        functions = {n: f for n in self.graded if callable(f := self.namespace.get(n))}
        try:
            if statement.prompts and not statement.defines:
                raise NeedsInput
            exec(statement.code, self.namespace)
        except BaseException as error:
            # A name is often missing only because an earlier statement failed.
            cause = self.cause_of(error)
            for name in statement.defines | statement.stores:
                self.troubles.setdefault(name, cause)
        for name, function in functions.items():
            # As after `area = area(2, 3)`.
            if not callable(self.namespace.get(name)):
                self.namespace[name] = function

    def cause_of(self, error: BaseException) -> BaseException:
        """The failure at load time that explains a NameError, or else the error itself."""
        words = str(error).split("'") if type(error) is NameError else []
        if len(words) < 2:
            return error
        return self.troubles.get(words[1]) or self.troubles.get("*") or error
