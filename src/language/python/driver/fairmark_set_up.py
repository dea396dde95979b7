"""Finds the set-up that stands among trial calls, prints and prompts, or under the main guard.

Such code may as well be a demonstration, whose traces would spoil the cases. So it runs only where
the graded function plainly lacks it. What else might have mattered is named in `left_out`.
"""

from __future__ import annotations

import builtins
import sys

from fairmark_changes import DEPTH, SETTING, Change, Program
from fairmark_files import ALL_FILES, STUDENT_FILES
from fairmark_trials import Halt, Overdue, TrialCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType

    from fairmark_loading import Module, Statement

UNSET = object()
# By how many files had been loaded when it was read.
programs: dict[int, Program] = {}


class SetUp:
    """What the `wanted` functions of one module read, and which code would change that."""

    def __init__(self, module: Module, wanted: Iterable[str]) -> None:
        self.module = module
        self.program = program_of(module.family)
        self.read = self.program.reach(wanted)
        # Memos, counters and the like. What else changes these is more often a trial than set-up.
        self.own = {change.name for change in self.program.changes_by(self.read)}
        # Set while code is run only for the sake of these variables.
        self.filling: set[str] | None = None

    def value_of(self, change: Change) -> object:
        namespaces = (file.namespace for file in self.module.family)
        value = next((own[change.name] for own in namespaces if change.name in own), UNSET)
        # As for `fib.memo = {}`.
        if change.attribute and hasattr(value, "__dict__"):
            return vars(value).get(change.attribute, UNSET)
        return value

    def is_missing(self, change: Change) -> bool:
        """Whether the variable has no value that the function could work with."""
        value = self.value_of(change)
        if value is UNSET or value is None:
            return change.name not in (DEPTH, SETTING)
        return change.name not in self.own and not change.is_reset and is_unfilled(value)

    def matters(self, change: Change) -> bool:
        if change.name not in self.read:
            return change.name == SETTING and not {"decimal", "locale"}.isdisjoint(sys.modules)
        value = self.value_of(change)
        if is_fixture(value, change) or (value is not UNSET and change.repeats(value)):
            return False
        return self.is_missing(change) or not self.is_clearing(change)

    def is_clearing(self, change: Change) -> bool:
        return change.is_reset and change.name in self.own

    def changes_in(self, statement: Statement) -> list[Change]:
        return self.program.changes_from(self.program.tops[statement.node], 0, self.read)

    def changes_ahead(self, frames: list[tuple[FrameType, int]], resumes: bool) -> list[Change]:
        """What these frames, each at its line, have yet to change that matters.

        Unless the code `resumes` there, that line and any loop around it are passed over: what a
        loop makes of the keyboard's input is no set-up.
        """
        codes = [(f.f_code, line) for f, line in frames if f.f_code.co_filename in STUDENT_FILES]
        under_way = {code.co_name for code, _ in codes}
        changes = []
        for code, line in codes:
            scope = self.program.scope_at(code.co_filename, line, code.co_name == "<module>")
            if scope is None or code.co_name in self.module.graded:
                continue
            loop = scope.loop_around(line)
            if loop:
                start = loop.lineno if resumes else (loop.end_lineno or line) + 1
            else:
                start = line + 1
                # On the line itself, the call that is under way is judged by its own frame.
                if resumes:
                    changes += self.program.changes_from(scope, line, self.read | under_way)
            changes += self.program.changes_from(scope, start, self.read)
        return [*filter(self.matters, changes)]

    def needs_trial(self, call: FrameType) -> bool:
        """Whether set-up lies beyond this call of the graded function, which must then be made."""
        frames = []
        frame = call.f_back
        while frame is not None:
            frames.append((frame, frame.f_lineno))
            frame = frame.f_back
        ahead = self.changes_ahead(frames, resumes=True)
        if self.filling is not None:
            return any(change.name in self.filling for change in ahead)
        return any(change.name not in self.own or self.is_missing(change) for change in ahead)

    def note_early_end(self, ending: BaseException) -> None:
        if isinstance(ending, Overdue):
            why = "the code before it takes too long"
        elif isinstance(ending, TrialCall):
            why = "it follows a trial call"
        elif isinstance(ending, Halt):
            why = "the code before it waits for input"
        else:
            why = "the code before it fails"
        resumes = isinstance(ending, (Overdue, TrialCall))
        ahead = self.changes_ahead(frames_of(ending), resumes)
        self.module.lost += [(change, why) for change in ahead]

    def note_prompt(self, statement: Statement) -> None:
        """For a statement that needs the keyboard, though some of what it assigns does not."""
        constants = filter(Change.is_literal, self.changes_in(statement))
        why = "the code around it waits for input"
        self.module.lost += [(change, why) for change in constants if self.is_missing(change)]

    def complete(self) -> None:
        """Runs, of all that loading passed over, what gives missing variables their values."""
        passed_over = [s for s in self.module.statements if not s.done and not s.tried]
        statements = [*passed_over, *(s for s in self.module.guarded() if not s.tried)]
        changes = {statement: self.changes_in(statement) for statement in statements}
        chosen = self.choose(changes)
        depth = sys.getrecursionlimit()
        for statement in statements:
            if statement in chosen and self.module.may_try(statement):
                self.try_out(statement, changes[statement])
        sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
        self.filling = None
        for position, statement in enumerate(statements):
            if not statement.tried:
                is_guarded = position >= len(passed_over)
                why = (
                    "it is under the main guard" if is_guarded else "it seems only to try the code"
                )
                self.module.lost += [(change, why) for change in changes[statement]]
        for statement in (*self.module.statements, *self.module.guarded()):
            if statement.tried and statement.done:
                # As after `if len(sys.argv) < 2: return`.
                unset = filter(self.is_missing, self.changes_in(statement))
                self.module.lost += [(change, "the code passes it by") for change in unset]

    def choose(self, changes: dict[Statement, list[Change]]) -> set[Statement]:
        """Those that fill a missing variable of the function's, or one that such code reads."""
        needed, chosen = set(self.read), set()
        self.filling = set()
        missing = {s: {c.name for c in changes[s] if self.is_wanting(c)} for s in changes}
        while fresh := [s for s in changes if s not in chosen and missing[s] & needed]:
            chosen.update(fresh)
            for statement in fresh:
                self.filling |= missing[statement] & needed
                scope = self.program.tops[statement.node]
                needed |= self.program.reach(self.program.names_in(scope.nodes, scope))
        for statement, own in changes.items():
            if any(c.name == DEPTH for c in own) and not any(map(self.matters, own)):
                chosen.add(statement)
        return chosen

    def is_wanting(self, change: Change) -> bool:
        is_builtin = not change.attribute and change.name in vars(builtins)
        return self.is_missing(change) and not is_builtin

    def try_out(self, statement: Statement, changes: list[Change]) -> None:
        module = self.module
        module.provide(name for name in statement.mentions if name[0] != ".")
        if statement.done or statement.tried:
            return
        had_values = [c for c in changes if self.matters(c) and self.value_of(c) is not UNSET]
        ending = module.try_out(statement, self)
        if ending is None or isinstance(ending, Halt):
            module.replaced += had_values
        elif not any(frame.f_code.co_name in module.graded for frame, _ in frames_of(ending)):
            module.lost += [(c, "its statement fails") for c in changes if self.is_missing(c)]
        for name in statement.stores if ending and not isinstance(ending, TrialCall) else ():
            module.troubles.setdefault(name, module.cause_of(ending))  # type: ignore[arg-type]

    def left_out(self) -> str:
        """The first change that matters and was not made, in a sentence."""
        for change, why in self.module.lost:
            if self.matters(change):
                return f"{describe(change)}, but was not run, as {why}"
        return ""

    def added(self, for_expression: bool) -> str:
        """The first that was made, and may have been only for the sake of a trial."""
        module = self.module
        statements = (*module.statements, *module.guarded())
        made = [s.node for s in statements if s.tried or s.done or module.is_trial(s)]
        amid = self.program.changes_between_trials(made, module.graded)
        # What was run for the function's sake may be in the way of an expression.
        replaced = module.replaced if for_expression else []
        for change in (*replaced, *(c for c in amid if not self.is_clearing(c))):
            if change.name in self.read and not is_fixture(self.value_of(change), change):
                return f"{describe(change)}, and was run as set-up, though it may be only a trial"
        return ""


def is_fixture(value: object, change: Change) -> bool:
    """After `sum = f(3)`, `f = f(3)` or a second `import math`, the cases mean the same."""
    present = vars(builtins).get(change.name) if value is UNSET else value
    return (callable(present) or isinstance(present, type(sys))) and not change.attribute


def program_of(family: list[Module]) -> Program:
    if len(family) not in programs:
        programs[len(family)] = Program(
            (statement.node, file.path)
            for file in family
            for statement in (*file.statements, *file.guarded())
        )
    return programs[len(family)]


def frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    frames, trace = [], error.__traceback__
    while trace is not None:
        frames.append((trace.tb_frame, trace.tb_lineno))
        trace = trace.tb_next
    return frames


def is_unfilled(value: object) -> bool:
    """An empty container, or a table of one value such as `[0] * 100`."""
    if type(value) is list and len(value) > 1:
        rows = value if all(type(row) is list and row for row in value) else [value]
        return all(item is rows[0][0] for row in rows for item in row)
    return isinstance(value, (list, dict, set, tuple, bytearray, frozenset)) and not value


def describe(change: Change) -> str:
    name = ".".join(filter(None, (change.name, change.attribute)))
    return f"{ALL_FILES[change.path]}:{change.line} changes {name}"
