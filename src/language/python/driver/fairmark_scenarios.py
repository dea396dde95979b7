"""The driver for scenarios. Each case's process loads what it needs, and takes its steps."""

from __future__ import annotations

import os
import sys

from fairmark_calls import blocked, explain, reply_for
from fairmark_driver import Driver
from fairmark_files import import_own
from fairmark_inspection import encode_harmlessly
from fairmark_replies import Reply, frame, message_of, stop, write_all
from fairmark_scope import Fallback, Submission
from fairmark_scripts import FILE_NAME, Part, Script, Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fairmark_driver import Request

# A step is this many more frames down than a call is.
STEP_FRAMES = 2


class ScenarioDriver(Driver):
    def __init__(self) -> None:
        # Reports do not go by way of the parent, which waits for one line.
        self.reports = os.dup(2)
        super().__init__()
        self.submission: Submission
        self.namespace: dict[str, Any] = {"__name__": "scenario"}
        # Why each name that the preamble should have set was not.
        self.troubles: dict[str, BaseException] = {}

    def load_code(self, target: dict[str, Any]) -> None:
        sys.setrecursionlimit(sys.getrecursionlimit() + STEP_FRAMES)
        import_own("fairmark_set_up")
        self.loaded = self.submission = Submission(target["modules"], target["words"])
        self.submission.prepare()

    def set_scene(self, request: Request) -> None:
        """That waits until the code is loaded."""

    def perform(self, request: Request) -> Reply:
        steps = request["script_steps"]
        try:
            script = Script(request["preamble"], [step["code"] for step in steps])
        except Unreadable as error:
            story = f"The scenario is not valid Python, through no fault of the submission: {error}"
            return {**blocked("undecided", story), "step": error.step}
        if trouble := self.open_scope(script):
            return trouble
        self.begin(request)
        super().set_scene(request)
        self.console.forget_output()
        self.console.keep(request["output_bytes"], request["output_bytes"])
        for step, parts in zip(steps, script.steps):
            self.console.type_in(step.get("stdin") or None)
            report = self.take_step(parts)
            was_read_directly = os.lseek(self.watched_input, 0, os.SEEK_CUR) > 0
            if report["outcome"] not in ("returned", "threw") or was_read_directly:
                return report
            write_all(self.reports, frame(request["id"], {"step": report}))
        return {"outcome": "returned"}

    def open_scope(self, script: Script) -> Reply | None:
        """Loads the student's code and runs the preamble. Gives a reply only if no step can run."""
        # As for calls, a prompt that is met while loading ends only its own statement.
        self.console.end_case = None
        self.console.keep(0, 1)
        self.submission.begin(script)
        self.namespace["__builtins__"] = Fallback(self.submission)
        # A dataclass looks for its module.
        sys.modules["scenario"] = sys.modules.get("scenario") or type(sys)("scenario")
        for part in script.preamble:
            try:
                exec(part.code, self.namespace)
            except BaseException as error:
                cause = self.cause_of(error)
                self.troubles.update(dict.fromkeys(part.binds, cause))
                if not part.binds and not isinstance(cause, NameError):
                    reply = self.explain(cause)
                    if reply["outcome"] != "threw":
                        return reply
                    story = f"The lines before the cases fail: {type(cause).__name__}"
                    return blocked("does-not-compile", f"{story}: {message_of(cause)}")
        for name in sorted(script.free & self.submission.wanted):
            try:
                self.submission.look_up(name)
            except BaseException:  # noqa: S112
                continue  # The step that uses it will say so.
        self.console.end_case = self.finish
        return None

    def take_step(self, parts: list[Part]) -> Reply:
        value = None
        try:
            for part in parts:
                value = eval(part.code, self.namespace)
        except BaseException as error:
            report = self.explain(error)
        else:
            report = {"outcome": "returned", "void": True}
            if parts and parts[-1].has_value:
                report = reply_for(value, encode_harmlessly(value, self.replies), self.console)
                if value is None and not self.submission.gives_value(parts[-1].node):
                    report["void"] = True
        is_over = report["outcome"] not in ("returned", "threw")
        return report if is_over else {**report, **self.console.take_output()}

    def cause_of(self, error: BaseException) -> BaseException:
        return self.troubles.get(missing_name(error), error) if type(error) is NameError else error

    def explain(self, error: BaseException) -> Reply:
        cause = self.cause_of(error)
        reply = explain(cause, self.submission.family)
        if reply["outcome"] == "threw" and not reply["at"]:
            del reply["at"]
            if name := self.lacking(cause, missing_name(error)):
                reply["lacks"] = name
        return reply

    def lacking(self, error: BaseException, asked: str) -> str:
        """The name, if the error is that the student's code does not have it."""
        if isinstance(error, ModuleNotFoundError):
            return asked
        if type(error) is NameError:
            is_own = missing_name(error) in self.submission.script.bound - self.troubles.keys()
            return "" if is_own else missing_name(error)
        if type(error) is not AttributeError or not is_raised_by_script(error):
            return ""
        # A member of None or of a list is missing because the value is wrong.
        owner, _, _ = str(error).partition(" object has no attribute ")
        built_in = {f"'{name}'" for name in (*vars(sys.modules["builtins"]), "NoneType")}
        return "" if owner in built_in else missing_name(error)


def missing_name(error: BaseException) -> str:
    """Python 3.9 gives it only in the message."""
    words = message_of(error).split("'") if isinstance(error, (NameError, AttributeError)) else []
    if len(words) > 2 and (words[0] == "name " or words[-3].endswith("has no attribute ")):
        return words[1] if words[0] == "name " else words[-2]
    return ""


def is_raised_by_script(error: BaseException) -> bool:
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    return trace is not None and trace.tb_frame.f_code.co_filename == FILE_NAME


def main() -> None:
    ScenarioDriver().serve()
    stop(0)
