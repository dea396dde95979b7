"""Finds the graded function in the loaded code, and calls it."""

from __future__ import annotations

import _ast as ast
import os
import sys
from _collections_abc import Iterator

import fairmark_probes
from fairmark_files import (
    ALL_FILES,
    HELPER_FILES,
    PROVIDED_FILES,
    compile_file,
    is_library_module,
    open_imports,
    package_of,
    stem_of,
)
from fairmark_loading import Loaded, Module, NeedsInput, mentions_in, mentions_in_files, undotted
from fairmark_replies import Reply, failure, innermost_place, message_of, place
from fairmark_trees import walk
from fairmark_values import decode, encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from fairmark_console import Console


class LoadedCode(Loaded):
    """The student's code and the instructor's helpers, loaded."""

    def __init__(self, target: dict[str, Any], console: Console) -> None:
        self.target, self.console = target, console
        self.function: Any = None
        self.modules: list[Module] = []
        self.helpers: list[dict[str, Any]] = []
        self.wanted = {*target["names"], *target["classes"]}
        self.left_out = ""
        path = next(iter(ALL_FILES))
        open_imports(path)
        fairmark_probes.hook_imports(self.load_sibling)
        own = type(sys)(stem_of(path))
        own.__file__, own.__package__ = path, package_of(path)
        # A file called math.py must still be able to import the real math.
        if is_library_module(own.__name__):
            own.__name__ = "student"
        sys.modules["student"] = sys.modules[own.__name__] = own
        self.main = Module(path, vars(own), self.modules, target["names"])
        # There is no telling what a helper will ask for.
        wanted = [*self.main.bodies, *self.main.variables] if HELPER_FILES else []
        self.main.provide([*target["names"], *target["classes"], *wanted])

    def load_sibling(self, path: str, namespace: dict[str, Any]) -> None:
        module = Module(path, namespace, self.modules)
        asked = (user.mentions() for user in self.modules[:-1])
        module.provide(mentions_in_files(PROVIDED_FILES).union(*asked))

    def load_helpers(self) -> Reply | None:
        """Gives a reply only if one of them cannot be loaded."""
        for path, name in HELPER_FILES.items():
            try:
                if stem_of(path) not in sys.modules:
                    helper = sys.modules[stem_of(path)] = type(sys)(stem_of(path))
                    code: Any = compile_file(path)
                    self.wanted |= undotted(mentions_in(code))
                    exec(code, vars(helper))
            except ImportError as error:
                return blocked("not-found", f"{name} needs more: {message_of(error)}.")
            except Exception as error:
                if innermost_place(error) or isinstance(error, SyntaxError):
                    return failure(error)
                return blocked("undecided", f"{name} could not be loaded: {message_of(error)}")
            self.helpers.append(vars(sys.modules[stem_of(path)]))
        return None

    def finish_loading(self) -> None:
        """Does once what each case would otherwise do for itself."""
        self.complete_set_up(self.wanted)
        self.function = next(filter(callable, self.top_level_candidates()), None)
        self.console.forget_output()

    def complete_set_up(self, wanted: set[str], for_expression: bool = False) -> None:
        if self.main.may_lack_set_up(wanted):
            set_up = self.main.set_up_for(wanted)
            set_up.complete()
            self.left_out = set_up.left_out() or set_up.added(for_expression)
        if (error := self.main.mishap) and (at := innermost_place(error)):
            thrown = f"{type(error).__name__}: {message_of(error)}"
            self.mishap = at, f"Before that, {at['file']}:{at['line']} threw {thrown}"

    def top_level_candidates(self) -> Iterator[object]:
        for namespace in (*self.helpers, self.main.namespace):
            yield from (namespace.get(name) for name in self.target["names"])

    def methods(self) -> Iterator[object]:
        """A method counts when the rubric's `module` names its class."""
        for owner in map(self.main.namespace.get, self.target["classes"]):
            for name in self.target["names"]:
                if isinstance(owner, type) and hasattr(owner, name):
                    is_plain = type(vars(owner).get(name)).__name__ == "function"
                    yield getattr(owner() if is_plain else owner, name)

    def missing(self) -> Reply:
        """Why there is no function to call. fairmark looks for a misspelling of it."""
        troubles = self.main.troubles
        for name in self.target["names"]:
            if name in troubles:
                return self.explain(troubles[name])
            for owner in self.main.namespace.values():
                code = isinstance(owner, type) and getattr(vars(owner).get(name), "__code__", None)
                if code:
                    facts = {"name": name, "at": place_of(code), "owner": owner.__name__}
                    return {"outcome": "not-a-function", **facts}
        return {"outcome": "undefined", "name": self.target["names"][0]}

    def explain(self, error: BaseException) -> Reply:
        return explain(error, self.modules)

    def call(self, request: dict[str, Any]) -> Reply:
        function = self.function
        if function is None:
            function = next(filter(callable, self.methods()), None)
            self.console.forget_output()
        if function is None:
            return self.missing()
        arguments = [*map(decode, request["args"])]
        try:
            value = function(*arguments)
            return reply_for(value, encode(value), self.console)
        except TypeError as error:
            code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
            # An error that passed through none of the student's lines came from the call itself.
            if code is None or innermost_place(error) or "argument" not in str(error):
                raise
            if code.co_filename in HELPER_FILES:
                if misfit := self.misfit_with_helper(error):
                    return misfit
                raise
            names = self.target["names"]
            return {
                "outcome": "wrong-arity",
                "name": code.co_name if code.co_name in names else names[0],
                "at": place_of(code),
                "given": len(arguments),
                "message": message_of(error),
            }
        finally:
            # Left in the request, since the reply for an exception is made elsewhere.
            if request["watch"]:
                request["after"] = [encode(argument) for argument in arguments]

    def misfit_with_helper(self, error: TypeError) -> Reply | None:
        """For a call that a helper made, if the error names a function of the student's."""
        *owners, name = str(error).partition("(")[0].split(".")
        for module in self.modules:
            for statement in module.statements:
                if owners and owners[0] not in statement.defines:
                    continue
                for node in walk(statement.node):
                    if isinstance(node, ast.FunctionDef) and node.name == name:
                        at = place(module.path, node.lineno)
                        story = (
                            f"{at['file']}:{node.lineno} defines {name}, but the instructor's test "
                            f"code calls it with other arguments: {message_of(error)}."
                        )
                        return {**blocked("near-miss", story), "at": [at]}
        return None

    def evaluate(self, expression: str) -> Reply:
        try:
            code = compile(expression.strip(), "<case>", "eval")
        except SyntaxError as error:
            return {"outcome": "fault", "message": f"`{expression}` is not Python: {error.msg}"}
        words = "".join(c if c.isalnum() or c == "_" else " " for c in expression)
        self.main.provide(words.split())
        self.complete_set_up(undotted(mentions_in(code)), for_expression=True)
        namespace = dict(self.main.namespace)
        for helper in self.helpers:
            namespace.update(helper)
        self.console.forget_output()
        value = eval(code, namespace)
        return reply_for(value, encode(value), self.console)


def explain(error: BaseException, modules: list[Module]) -> Reply:
    for module in modules:
        error = module.cause_of(error)
    return {"outcome": "input"} if isinstance(error, NeedsInput) else failure(error)


def reply_for(value: object, encoded: object, console: Console) -> Reply:
    reply: Reply = {"outcome": "returned", "value": encoded}
    if value is None:
        if printed := console.first_words():
            reply["note"] = f'It printed "{printed}". Printing a value does not return it.'
    elif encoded is not value and isinstance(value, Iterator):
        reply["note"] = "That only promises its items. list(...) would collect them."
    return reply


def place_of(code: CodeType) -> Reply:
    return place(os.path.normpath(code.co_filename), code.co_firstlineno)


def blocked(kind: str, message: str) -> Reply:
    return {"outcome": "blocked", "kind": kind, "message": message}
