"""Reads from the student's code which top-level variables it uses, and where it changes them.

It goes by names alone, across all the files. Most submissions never need it imported.
"""

from __future__ import annotations

import _ast as ast

from fairmark_trees import children, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
MAY_HOLD_FUNCTIONS = (ast.Lambda, ast.Dict, ast.List, ast.Tuple, ast.Name)
CONTAINERS = (ast.List, ast.ListComp, ast.Set, ast.Dict)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
# The library's methods that change their object. `clear` is not here, since it sets nothing up.
CHANGING_METHODS = {
    "add", "append", "appendleft", "difference_update", "discard", "extend", "extendleft", "fill",
    "insert", "intersection_update", "pop", "popitem", "popleft", "put", "remove", "reverse",
    "rotate", "setdefault", "sort", "subtract", "update",
}  # fmt: skip
# And its functions that change their first argument.
CHANGING_FUNCTIONS = {"heapify", "heappush", "insort", "setattr", "shuffle"}
# How many functions an object is followed through, so that the stack has room.
MOST_HANDS = 50
# Python's own state, as if it were variables that all code reads.
DEPTH, SETTING = "the recursion limit", "a setting of Python's"
SETTERS = {
    "setrecursionlimit": DEPTH, "getcontext": SETTING, "setcontext": SETTING, "setlocale": SETTING,
}  # fmt: skip


class Change:
    """One place that changes a variable, or one attribute of it."""

    def __init__(
        self, chain: list[str], path: str, line: int, value: ast.expr | None = None
    ) -> None:
        self.name, self.attribute = chain[0], next(iter(chain[1:]), "")
        self.path, self.line = path, line
        # What it assigns, where it replaces the whole of what was there.
        self.value = value
        # It only makes the variable empty, zero or None.
        self.is_reset = value is not None and is_blank(value)

    def is_literal(self) -> bool:
        """Whether it assigns something that depends on no variable or function."""
        return self.value is not None and not any(isinstance(n, ast.Name) for n in walk(self.value))

    def repeats(self, present: object) -> bool:
        """Whether it assigns the constant that is there already."""
        if not isinstance(self.value, ast.Constant):
            return False
        return type(present) is type(self.value.value) and present == self.value.value


class Scope:
    """A function, or a statement at the top level."""

    def __init__(self, node: ast.stmt, path: str, is_top: bool = True) -> None:
        self.node, self.path = node, path
        self.parameters: list[str] = []
        self.is_method = False
        # As after `row = GRID[0]`, `for row in GRID` or `def fill(grid=GRID)`.
        self.aliases: dict[str, list[str]] = {}
        if isinstance(node, FUNCTIONS) and not is_top:
            self.nodes = walk(node)[1:]
            for parameter, default in zip(node.args.args[::-1], node.args.defaults[::-1]):
                self.aliases[parameter.arg] = chain_of(default)
            self.parameters = [part.arg for part in walk(node.args) if isinstance(part, ast.arg)]
            self.locals = {name for part in self.nodes for name in bound_by(part)}
            self.locals -= {n for p in self.nodes if isinstance(p, ast.Global) for n in p.names}
        else:
            self.nodes = run_at_once(node)
            loops = (part for part in self.nodes if isinstance(part, ast.comprehension))
            self.locals = {
                n for loop in loops for part in walk(loop.target) for n in bound_by(part)
            }
        for part in self.nodes:
            if isinstance(part, (ast.Assign, ast.For)):
                is_loop = isinstance(part, ast.For)
                target = getattr(part, "target", None) or part.targets[0]  # type: ignore[union-attr]
                chain = chain_of(getattr(part, "iter" if is_loop else "value"))
                if isinstance(target, ast.Name) and chain:
                    self.aliases[target.id] = chain

    def alterations(self) -> Iterator[tuple[list[str], ast.AST]]:
        """Each object that is changed in place, other than by a function of the student's."""
        for node in self.nodes:
            if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
                yield chain_of(node), node
            elif isinstance(node, ast.AugAssign) and isinstance(node.value, CONTAINERS):
                yield chain_of(node.target), node
            elif isinstance(node, ast.Call):
                name = called_name(node)
                if name in CHANGING_METHODS and isinstance(node.func, ast.Attribute):
                    yield chain_of(node.func.value), node
                elif name in CHANGING_FUNCTIONS and node.args:
                    yield chain_of(node.args[0]), node

    def spellings(self, chain: list[str]) -> list[list[str]]:
        """The chain, and the one that its first name stands for."""
        return [*filter(None, (chain, self.aliases.get(chain[0])))] if chain else []

    def loop_around(self, line: int) -> ast.stmt | None:
        """The outermost one."""
        loops = (node for node in self.nodes if isinstance(node, LOOPS) and holds(node, line))
        return min(loops, key=lambda loop: loop.lineno, default=None)


class Program:
    """All the student's top-level statements, each with the path of its file."""

    def __init__(self, statements: Iterable[tuple[ast.stmt, str]]) -> None:
        self.tops = {node: Scope(node, path) for node, path in statements}
        # What may run when a name is used: a function, a class's methods or a table of functions.
        self.definitions: dict[str, list[Scope]] = {}
        self.functions: list[Scope] = []
        self.known_changes: dict[Scope, list[Change]] = {}
        self.known_altered: dict[Scope, set[str]] = {}
        # In `table.T`, such a name only says where the variable is.
        self.modules: set[str] = set()
        for top in self.tops.values():
            for node in top.nodes:
                self.note_definition(node, top)

    def note_definition(self, node: ast.AST, top: Scope) -> None:
        if isinstance(node, FUNCTIONS):
            self.define(node.name, node, top.path)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self.modules.update(bound_by(node))
        elif isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, FUNCTIONS):
                    scope = self.define(method.name, method, top.path)
                    scope.is_method = True
                    if method.name.startswith("__"):
                        self.definitions.setdefault(node.name, []).append(scope)
        elif isinstance(node, ast.Assign) and isinstance(node.value, MAY_HOLD_FUNCTIONS):
            value = Scope(node, top.path)
            value.nodes = walk(node.value)
            value.locals = {name for part in value.nodes for name in bound_by(part)}
            for name in bound_by(node.targets[0]):
                self.definitions.setdefault(name, []).append(value)

    def define(self, name: str, node: ast.stmt, path: str) -> Scope:
        scope = Scope(node, path, is_top=False)
        self.functions.append(scope)
        self.definitions.setdefault(name, []).append(scope)
        return scope

    def names_in(self, nodes: Iterable[ast.AST], scope: Scope) -> Iterator[str]:
        """The top-level names that these use, and the methods."""
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                if node.id not in scope.locals:
                    yield node.id
            elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                if node.target.id not in scope.locals:
                    yield node.target.id
            elif isinstance(node, ast.Attribute):
                owner = getattr(node.value, "id", None)
                is_module = owner in self.modules and owner not in scope.locals
                known = self.definitions.get(node.attr, ())
                if is_module or any(isinstance(own.node, FUNCTIONS) for own in known):
                    yield node.attr

    def reach(self, names: Iterable[str], avoiding: Container[str] = ()) -> set[str]:
        """The names, and all that using them may use in turn."""
        reached, waiting = set(), list(names)
        while waiting:
            name = waiting.pop()
            if name not in reached and name not in avoiding:
                reached.add(name)
                for scope in self.definitions.get(name, ()):
                    waiting.extend(self.names_in(scope.nodes, scope))
        return reached

    def changes_by(self, names: Iterable[str]) -> list[Change]:
        """In the bodies of these functions."""
        scopes = (scope for name in sorted(names) for scope in self.definitions.get(name, ()))
        return [change for scope in scopes for change in self.own_changes(scope)]

    def changes_from(self, scope: Scope, line: int, avoiding: Container[str]) -> list[Change]:
        """From this line to the scope's end, and in all that is called there."""
        nodes = (node for node in scope.nodes if getattr(node, "lineno", 0) >= line)
        own = [change for change in self.own_changes(scope) if change.line >= line]
        return own + self.changes_by(self.reach(self.names_in(nodes, scope), avoiding))

    def own_changes(self, scope: Scope) -> list[Change]:
        if scope not in self.known_changes:
            self.known_changes[scope] = [*self.find_changes(scope)]
        return self.known_changes[scope]

    def find_changes(self, scope: Scope) -> Iterator[Change]:
        assignments = (node for node in scope.nodes if isinstance(node, ast.Assign))
        values: dict[ast.AST, ast.expr] = {
            t: node.value for node in assignments for t in node.targets
        }
        for node in scope.nodes:
            line = getattr(node, "lineno", 0)
            for name in () if isinstance(node, ast.arg) else bound_by(node):
                if name not in scope.locals:
                    yield Change([name], scope.path, line, values.get(node))
            if isinstance(node, ast.Call) and called_name(node) in SETTERS:
                yield Change([SETTERS[called_name(node)]], scope.path, line)
        for chain, node in (*scope.alterations(), *self.alterations_by_calls(scope)):
            value = values.get(node) if isinstance(node, ast.Attribute) else None
            for spelling in scope.spellings(chain):
                if spelling[0] not in scope.locals:
                    start = int(len(spelling) > 1 and spelling[0] in self.modules)
                    yield Change(spelling[start:], scope.path, getattr(node, "lineno", 0), value)

    def alterations_by_calls(
        self, scope: Scope, hands: int = 0
    ) -> Iterator[tuple[list[str], ast.AST]]:
        """Each object that is passed to a function of the student's which changes it."""
        for node in scope.nodes:
            if not isinstance(node, ast.Call):
                continue
            for called in self.definitions.get(called_name(node), ()):
                arguments: list[ast.AST] = [*node.args]
                if called.parameters and called.is_method:
                    arguments.insert(0, getattr(node.func, "value", node))
                named = [(keyword.arg or "", keyword.value) for keyword in node.keywords]
                for parameter, argument in (*zip(called.parameters, arguments), *named):
                    if parameter in self.altered_parameters(called, hands + 1):
                        yield chain_of(argument), node

    def altered_parameters(self, scope: Scope, hands: int) -> set[str]:
        if scope not in self.known_altered and hands <= MOST_HANDS:
            # It may call itself.
            altered = self.known_altered[scope] = set()
            for found in (scope.alterations(), self.alterations_by_calls(scope, hands)):
                altered.update(own[0] for chain, _ in found for own in scope.spellings(chain))
        return self.known_altered.get(scope, set())

    def changes_between_trials(self, nodes: list[ast.stmt], graded: set[str]) -> list[Change]:
        """Those that have a call of the graded function before them and another after.

        They are in these top-level statements, or in one function that those call. What such a
        call is given is only its argument.
        """
        tops = [self.tops[node] for node in nodes]
        called = self.reach((n for top in tops for n in self.names_in(top.nodes, top)), graded)
        bodies = ([scope] for name in sorted(called) for scope in self.definitions.get(name, ()))
        changes: list[Change] = []
        for scopes in (tops, *bodies):
            calls = (n for scope in scopes for n in scope.nodes if isinstance(n, ast.Call))
            if trials := [call for call in calls if called_name(call) in graded]:
                lines = [call.lineno for call in trials]
                between = range(min(lines) + 1, max(lines))
                given = {getattr(part, "id", "") for call in trials for part in call.args}
                own = (change for scope in scopes for change in self.own_changes(scope))
                changes += (c for c in own if c.line in between and c.name not in given)
        return changes

    def scope_at(self, path: str, line: int, is_top: bool) -> Scope | None:
        scopes = self.tops.values() if is_top else self.functions
        return next((own for own in scopes if own.path == path and holds(own.node, line)), None)


def run_at_once(statement: ast.stmt) -> list[ast.AST]:
    """A top-level statement's nodes, but for the insides of what it defines."""
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        if not isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.Lambda)):
            nodes.extend(children(node))
        else:
            nodes.extend(getattr(node, "decorator_list", ()))
    return nodes


def bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [(alias.asname or alias.name).split(".")[0] for alias in node.names]
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return [node.name]
    return [node.arg] if isinstance(node, ast.arg) else []


def chain_of(node: ast.AST) -> list[str]:
    """`a`, `b` for `a.b[0]`. Empty for what starts from no name, or from a probe's."""
    names: list[str] = []
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        names = [node.attr, *names] if isinstance(node, ast.Attribute) else []
        node = node.value
    if isinstance(node, ast.Name) and not node.id.startswith("__fairmark"):
        return [node.id, *names]
    return []


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def is_blank(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return called_name(value) in ("dict", "list", "set") and not (value.args or value.keywords)
    if isinstance(value, ast.Constant):
        return not value.value
    return getattr(value, "elts", None) == [] or getattr(value, "keys", None) == []


def holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)
