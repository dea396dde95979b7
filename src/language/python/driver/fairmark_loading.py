"""Loads a student's module a statement at a time, leaving out what the graded code does not need.

Prints, prompts and trial calls around a function then cost it nothing, however they behave.
"""

from __future__ import annotations

import _ast as ast
import builtins

from fairmark_files import (
    PROVIDED_FILES,
    STUDENT_FILES,
    compile_file,
    import_own,
    is_notebook,
    stem_of,
)
from fairmark_probes import parsed, probes
from fairmark_trees import RoomForTrees, children, globals_used, walk
from fairmark_trials import Halt, Overdue, attempt, let_halts_through

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable
    from types import CodeType
    from typing import Any

    from fairmark_changes import Change
    from fairmark_set_up import SetUp

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
# Calls that change how later code behaves without touching any of its variables.
SETTINGS = {
    "chdir", "getcontext", "path", "register", "set_int_max_str_digits", "setattr", "setcontext",
    "setlocale", "setrecursionlimit", "stack_size",
}  # fmt: skip
# What these put in a file, a function may read from it.
WRITERS = {".dump", ".write", ".writelines", ".writerow", ".writerows"}
# Code that uses these can reach any variable.
REFLECTION = {"eval", "exec", "globals", "vars"}
# What these start could not be halted.
WORKERS = {"Pool", "Process", "ProcessPoolExecutor", "Thread", "ThreadPoolExecutor", "fork"}
# Stands for all the state in the student's other files, as if it were one variable.
SIBLINGS = "<siblings>"


class NeedsInput(Halt):
    """Raised in place of waiting for the keyboard."""


class Loaded:
    """All the files that a case uses."""

    # What may have mattered and did not run, in a sentence.
    left_out: str
    # A failure while loading that may have left a variable half made: its place, and a sentence.
    mishap: tuple[object, str] | None = None


class Statement:
    """One top-level statement, compiled by itself."""

    def __init__(self, node: ast.stmt, path: str, flags: int) -> None:
        self.node = node
        self.code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
        self.mentions = mentions_in(self.code)
        # Functions, classes and imports.
        self.defines: set[str] = set()
        # Variables that it assigns to, or whose item or attribute it does.
        self.stores: set[str] = set()
        # Names that it takes from the student's other files.
        self.imported: set[str] = set()
        self.prompts = False
        self.survey()
        self.done = self.tried = False

    def survey(self) -> None:
        """Notes what the statement itself does, as opposed to the functions that it defines."""
        waiting: list[ast.AST] = [self.node]
        while waiting:
            node = waiting.pop()
            if isinstance(node, DEFINITIONS):
                self.defines.add(node.name)
            elif isinstance(node, IMPORTS):
                for alias in node.names:
                    name = (alias.asname or alias.name).split(".")[0]
                    self.defines.add(name)
                    path = f"{getattr(node, 'module', '')}.{alias.name}".split(".")
                    if any(stem_of(file) in path for file in (*STUDENT_FILES, *PROVIDED_FILES)):
                        self.imported.add(name)
            elif not isinstance(node, ast.Lambda):
                if isinstance(getattr(node, "ctx", None), ast.Store):
                    self.stores.add(root_name(node))
                self.prompts |= isinstance(node, ast.Call) and root_name(node.func) == "input"
                waiting.extend(children(node))

    def only_reports(self) -> bool:
        call = self.node.value if isinstance(self.node, ast.Expr) else None
        prints = isinstance(call, ast.Call) and root_name(call.func) == "print"
        return prints or isinstance(self.node, ast.Assert)


def mentions_in(outermost: CodeType) -> set[str]:
    """The globals that the code uses. Any other name, such as an attribute, follows a dot."""
    mentions: set[str] = set()
    codes = [outermost]
    while codes:
        code = codes.pop()
        mentions.update(f".{name}" for name in code.co_names)
        mentions.update(globals_used(code))
        codes += [inner for inner in code.co_consts if isinstance(inner, type(code))]
    return mentions


def mentions_in_files(paths: Iterable[str]) -> set[str]:
    """One that does not compile mentions nothing. Whatever imports it reports that."""
    mentions: set[str] = set()
    for path in paths:
        try:
            mentions |= mentions_in(compile_file(path))  # type: ignore[arg-type]
        except SyntaxError:
            continue
    return mentions


def is_main_guard(node: ast.stmt) -> bool:
    if not isinstance(node, ast.If):
        return False
    parts = walk(node.test)
    words = [getattr(part, "id", None) or getattr(part, "value", None) for part in parts]
    is_negated = any(
        isinstance(p, (ast.Not, ast.NotEq, ast.NotIn, ast.IsNot, ast.Or)) for p in parts
    )
    return "__name__" in words and "__main__" in words and not is_negated


def undotted(mentions: Iterable[str]) -> set[str]:
    return {name.lstrip(".") for name in mentions}


def root_name(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


class Module:
    """One of the student's files. `graded` has the spellings of the function that cases call.

    `family` is all that have been loaded, the graded one first. This one joins it.
    """

    def __init__(
        self, path: str, namespace: dict[str, Any], family: list[Module], graded: Iterable[str] = ()
    ) -> None:
        self.path, self.namespace, self.family, self.graded = path, namespace, family, set(graded)
        with RoomForTrees():
            tree = parsed(path)
            let_halts_through(tree)
            body = tree.body
            is_future = (isinstance(n, ast.ImportFrom) and n.module == "__future__" for n in body)
            self.flags = annotations.compiler_flag if any(is_future) else 0
            self.statements: list[Statement] = []
            # What stands under the main guard, which runs only where the file is the program.
            self.guards: list[Statement] = []
            for node in body:
                if isinstance(node, ast.If) and is_main_guard(node):
                    self.statements += [Statement(part, path, self.flags) for part in node.orelse]
                    self.guards += [] if family else [Statement(node, path, self.flags)]
                else:
                    self.statements.append(Statement(node, path, self.flags))
        self.under_guards: list[Statement] = []
        # What each function or class mentions.
        self.bodies: dict[str, set[str]] = {}
        for statement in self.statements:
            if not isinstance(statement.node, IMPORTS):
                for name in statement.defines:
                    self.bodies.setdefault(name, set()).update(statement.mentions)
        self.variables = {name for statement in self.statements for name in statement.stores}
        for statement in self.statements:
            globals_ = (n for n in walk(statement.node) if isinstance(n, ast.Global))
            self.variables.update(name for node in globals_ for name in node.names)
        self.classes = {node.name for node in body if isinstance(node, ast.ClassDef)}
        self.link_siblings()
        self.state = self.variables | self.classes | {SIBLINGS}
        # In a notebook: those that bind a function's or class's name, where several do.
        self.rebinding: list[Statement] = []
        if is_notebook(path):
            import_own("fairmark_notebook").keep_order(self, SETTINGS)
        self.is_overdue = False
        # Why each name that should have been set was not.
        self.troubles: dict[str, BaseException] = {}
        # The first error of a statement that was setting up a variable.
        self.mishap: Exception | None = None
        # Changes that were never made, each with the reason, and those that only a script makes.
        self.lost: list[tuple[Change, str]] = []
        self.replaced: list[Change] = []
        family.append(self)

    def guarded(self) -> list[Statement]:
        """The statements under the main guard. Few files need them compiled one by one."""
        if not self.under_guards:
            nodes = (node for guard in self.guards for node in getattr(guard.node, "body", ()))
            with RoomForTrees():
                self.under_guards = [Statement(node, self.path, self.flags) for node in nodes]
        return self.under_guards

    def mentions(self) -> set[str]:
        return {name for s in (*self.statements, *self.guards) for name in s.mentions}

    def set_up_for(self, wanted: Iterable[str]) -> SetUp:
        set_up: SetUp = import_own("fairmark_set_up").SetUp(self, wanted)
        return set_up

    def may_lack_set_up(self, wanted: set[str]) -> bool:
        """A quick test of whether code that has not run touches anything that these names reach."""
        waiting = [s for s in (*self.statements, *self.guards) if not s.done and not s.tried]
        if self.lost or self.replaced or self.has_run_among_trials():
            return True
        bound = {name for statement in waiting for name in statement.stores | statement.defines}
        touched = self.reach(bound.union(*(s.mentions for s in waiting)), self.graded)
        shared = touched & self.reach(wanted) & (self.state | bound)
        return bool(shared or undotted(touched) & SETTINGS)

    def has_run_among_trials(self) -> bool:
        follows_trial = False
        for statement in self.statements:
            if statement.tried or (follows_trial and statement.done and not statement.defines):
                return True
            follows_trial = follows_trial or self.is_trial(statement)
        return False

    def link_siblings(self) -> None:
        """Has each name that comes from another of the student's files lead to SIBLINGS."""
        imported = {name for statement in self.statements for name in statement.imported}
        if "*" in imported:
            used = {name for name in self.mentions() if name[0] != "."}
            defined = {name for statement in self.statements for name in statement.defines}
            imported |= used - defined - self.variables - set(vars(builtins))
        for name in imported:
            self.bodies.setdefault(name, set()).add(SIBLINGS)

    def reach(self, names: set[str], avoiding: Container[str] = ()) -> set[str]:
        """The names, and all that the functions and classes among them mention.

        fairmark cannot do this walk for us: it is needed in the middle of an import, and its edges
        are read from this interpreter's bytecode.
        """
        reached, waiting = set(), list(names)
        while waiting:
            name = waiting.pop()
            if name not in reached:
                reached.add(name)
                waiting.extend(() if name in avoiding else self.bodies.get(name, ()))
        return reached

    def is_trial(self, statement: Statement) -> bool:
        """Whether running the statement may call the graded function."""
        is_lambda = isinstance(getattr(statement.node, "value", None), ast.Lambda)
        if statement.defines or is_lambda or statement.stores & self.graded:
            return False
        # A class mentions its own methods, which is no call of them.
        return bool(undotted(self.reach(statement.mentions, self.classes)) & self.graded)

    def changes(self, reached: set[str], needed: set[str]) -> bool:
        """Whether code that reaches these names may change something that is needed."""
        writes = "open" in needed and "open" in reached and reached & WRITERS
        return bool(reached & needed & self.state or undotted(reached) & SETTINGS or writes)

    def affects(self, statement: Statement, needed: set[str]) -> bool:
        """Whether the statement must run for the needed names to have their values."""
        is_trial = self.is_trial(statement)
        # After `sum = f(3)`, f still means the built-in one.
        stores = statement.stores - set(vars(builtins)) if is_trial else statement.stores
        if statement.defines & needed or stores & needed:
            return True
        if statement.defines or statement.only_reports() or is_trial:
            return False
        reached = self.reach(statement.mentions)
        return not reached & self.graded and self.changes(reached, needed)

    def may_affect(self, statement: Statement, needed: set[str]) -> bool:
        """As `affects`, but also for set-up that is mixed with a call of the graded function."""
        if self.affects(statement, needed):
            return True
        names = undotted(self.reach(statement.mentions))
        if statement.defines or names & WORKERS or not names & self.graded:
            return False
        reached = self.reach(statement.mentions, self.reach(self.graded) - self.classes)
        if statement.only_reports():
            reached -= statement.mentions
        return self.changes(reached - self.graded, needed)

    def needed_by(
        self, names: set[str], matters: Callable[[Statement, set[str]], bool]
    ) -> list[Statement]:
        """All the definitions, and whatever `matters` to the names or to another such."""
        needed = self.reach(names)
        # Decorators, default values and base classes are evaluated even for unused definitions.
        for statement in self.statements:
            for decorator in getattr(statement.node, "decorator_list", ()):
                needed |= self.reach({root_name(getattr(decorator, "func", decorator))})
        while True:
            if needed & REFLECTION:
                needed |= self.variables
            chosen = [s for s in self.statements if matters(s, needed)]
            wider = self.reach(needed.union(*(s.mentions for s in chosen if not s.prompts)))
            if wider == needed:
                return [s for s in self.statements if s.defines or s in chosen]
            needed = wider

    def provide(self, names: Iterable[str]) -> None:
        """Runs, in their order, the statements that these names depend on."""
        wanted = undotted(names)
        certain = self.needed_by(wanted, self.affects)
        if not all(statement.done for statement in certain):
            for statement in self.rebinding:
                statement.done &= statement not in certain
        for statement in self.needed_by(wanted, self.may_affect):
            if statement.done:
                continue
            if statement in certain:
                self.run(statement)
            elif self.may_try(statement):
                self.try_out(statement, self.set_up_for(self.graded))

    def may_try(self, statement: Statement) -> bool:
        names = undotted(self.reach(statement.mentions))
        has_workers_try = names & WORKERS and names & self.graded
        return not (statement.tried or self.is_overdue or has_workers_try)

    def try_out(self, statement: Statement, set_up: SetUp) -> BaseException | None:
        """Runs a statement for the set-up in it, and gives what ended it early."""
        statement.tried = True
        unseen = [probe for probe in probes if not probe.seen]
        ending = attempt(statement.code, self.namespace, self.graded, set_up.needs_trial)
        statement.done, self.is_overdue = ending is None, isinstance(ending, Overdue)
        if ending and not isinstance(ending, SystemExit):
            set_up.note_early_end(ending)
        # Recursion in the graded function's own helpers stays on record: it may have filled a memo.
        helpers = undotted(self.reach(self.graded))
        for probe in unseen:
            if probe.name not in helpers:
                probe.forget()
        return ending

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
            if isinstance(cause, Exception) and statement.stores:
                self.mishap = self.mishap or cause
            if isinstance(error, Halt) and self.graded:
                self.set_up_for(self.graded).note_early_end(error)
            if isinstance(cause, Halt) and self.graded:
                self.set_up_for(self.graded).note_prompt(statement)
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
