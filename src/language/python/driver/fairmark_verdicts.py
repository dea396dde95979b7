"""Makes a report of what a framework says of a test."""

from __future__ import annotations

import os

from fairmark_calls import blocked, explain
from fairmark_loading import mentions_in
from fairmark_replies import Reply, innermost_place, message_of
from fairmark_scenarios import missing_name
from fairmark_suite_imports import Absent, SuiteImports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_LINES_SHOWN = 6
LONGEST_DESCRIPTION = 120


class NotStarted(Exception):
    """The framework gave up before it came to any test, for a reason that it does not tell."""


class Verdicts:
    def __init__(self, imports: SuiteImports) -> None:
        self.imports = imports
        self.folder = os.getcwd()

    def describe(self, name: str, function: Any, line: int) -> Reply:
        """The optional fields of a test's heading."""
        self.imports.used_absence = None
        fields: Reply = {}
        description = str(getattr(function, "__doc__", None) or "").strip() if function else ""
        if description:
            fields["name"] = f"{name} ({description.splitlines()[0][:LONGEST_DESCRIPTION]})"
        if isinstance(weight := getattr(function, "__weight__", None), (int, float)):
            fields["weight"] = weight
        hides_errors = getattr(function, "__hide_errors__", None)
        if hides_errors or getattr(function, "__visibility__", "visible") != "visible":
            fields["hidden"] = True
        if line := line or getattr(code_of(function), "co_firstlineno", 0):
            fields["line"] = line
        return fields

    def of_test(self, function: Any, error: BaseException | None, is_failure: bool) -> Reply:
        """`is_failure` says that the framework takes the error for an assertion's."""
        # To expect any exception must not pass a function that is not there.
        if absence := self.imports.used_absence or self.absence_named_by(function):
            return {**self.failure(absence), **self.line_of_test(error)}
        report: Reply = self.failure(error, is_failure) if error else {"outcome": "returned"}
        # From Gradescope's `partial_credit`.
        score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", 0)
        if isinstance(score, (int, float)) and weight:
            if score >= weight:
                return {"outcome": "returned"}
            message = report.get("message") or f"it earned {score:g} of {weight:g}"
            return {**report, "outcome": "failed", "message": message, "credit": score / weight}
        return report

    def absence_named_by(self, function: Any) -> Absent | None:
        code = code_of(function) if self.imports.has_absences else None
        for name in sorted(mentions_in(code)) if code else ():
            if absence := self.imports.absence_behind(unwrapped(function).__globals__.get(name)):
                return absence
        return None

    def failure(self, error: BaseException, is_assertion: bool = False) -> Reply:
        shown = self.line_of_test(error)
        cause = self.imports.cause_of(error)
        if isinstance(cause, Absent):
            return {**cause.report(), **shown}
        if isinstance(cause, NotStarted):
            return blocked("undecided", f"{cause}.")
        if isinstance(cause, SyntaxError) and cause.filename in self.imports.files:
            return self.unreadable(cause)
        if is_assertion and not innermost_place(cause):
            # These lines of pytest's only say which object a method belongs to.
            lines = (own for own in message_of(cause).split("\n") if "<bound method " not in own)
            report: Reply = {"outcome": "failed", "message": "\n".join(lines)}
        else:
            report = explain(cause, self.imports.submission.family)
        if report["outcome"] == "threw" and not report["at"] and (name := lacking(cause)):
            report["lacks"] = name
        if isinstance(report.get("message"), str):
            report["message"] = str(report["message"]).replace(self.folder + os.sep, "")
        return {**report, **shown}

    def unreadable(self, error: SyntaxError) -> Reply:
        """A mistake in the course's suite must not cost a student anything."""
        at = {"file": os.path.basename(error.filename or ""), "line": error.lineno or 1}
        kind = "does-not-compile" if self.imports.is_students else "undecided"
        message = f"{at['file']}:{at['line']} of the tests does not compile: {error.msg}"
        return {**blocked(kind, message), "at": [at]}

    def line_of_test(self, error: BaseException | None) -> Reply:
        """The statement of the test that was running."""
        trace = error.__traceback__ if error else None
        while trace and trace.tb_frame.f_code.co_filename not in self.imports.files:
            trace = trace.tb_next
        if not trace:
            return {}
        statement = ""
        lines = self.imports.text_of(trace.tb_frame.f_code.co_filename).split("\n")
        for line in lines[trace.tb_lineno - 1 :][:MOST_LINES_SHOWN]:
            statement += f" {line.strip()}"
            if sum(map(statement.count, "([{")) <= sum(map(statement.count, ")]}")):
                break
        return {"shown": statement.strip()}


def lacking(error: BaseException) -> str:
    """The name that a test asked for. A member of None is missing because a value is wrong."""
    is_built_in = type(getattr(error, "obj", error)).__module__ == "builtins"
    is_module = isinstance(getattr(error, "obj", None), (type, type(os)))
    if type(error) is AttributeError and hasattr(error, "obj") and is_built_in and not is_module:
        return ""
    return missing_name(error)


def unwrapped(function: Any) -> Any:
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function


def code_of(function: Any) -> Any:
    return getattr(unwrapped(function), "__code__", None)
