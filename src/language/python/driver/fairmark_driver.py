"""The driver for calls. It loads the student's code once, and forks a fresh copy for each case."""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]
import gc
import os
import sys

# By name, since each look at an attribute in a child copies a page.
from os import SEEK_CUR, SEEK_SET, close, dup2, lseek, pipe, waitpid

import fairmark_probes
from fairmark_calls import LoadedCode
from fairmark_console import Console
from fairmark_files import TRACED_FILES, import_own
from fairmark_json import from_json
from fairmark_replies import Reply, failure, frame, read_line, stop, write_all
from fairmark_seeds import Seeding, use_seed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from fairmark_loading import Loaded

    Request = dict[str, Any]

# Room for the driver's own frames, so that a function can go as deep as it would alone.
OWN_FRAMES = 13
# Those of a call with none that are optional. To count them is quicker than to look for each.
USUAL_FIELDS = 12
# Windows has none.
set_timer = getattr(signal, "setitimer", None)
PROCESSOR_TIME = getattr(signal, "ITIMER_PROF", None)


class Driver:
    """After a fork, each page that either process touches is copied, and that is most of what a
    case costs. So all that can be is done once, before the first, and the parent does next to nothing.
    """

    def __init__(self) -> None:
        self.requests = os.dup(0)
        self.replies = os.dup(2)
        self.console = Console()
        self.watched_input = self.console.watched_input
        # With no fork, as on Windows, a process can serve only one case.
        self.can_fork = hasattr(os, "fork")
        self.is_spent = not self.can_fork
        self.code: LoadedCode
        self.loaded: Loaded
        self.request: Request

    def serve(self) -> None:
        write_all(self.replies, frame("ready", {}))
        if line := read_line(self.requests):
            request = self.request = from_json(line)
            write_all(self.replies, frame(request["id"], self.load(request)))
        self.serve_cases()

    def serve_cases(self) -> None:
        while line := read_line(self.requests):
            if self.can_fork:
                write_all(self.replies, self.in_child(line))
            else:
                self.answer(line)

    def load(self, request: Request) -> Reply:
        sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
        sys.argv[:] = [""]
        use_seed(request["seed"])
        own_descriptors = open_descriptors()
        try:
            trouble = self.load_code(request["target"])
        except BaseException as error:
            return failure(error)
        self.prepare_to_fork(own_descriptors)
        return trouble or {"outcome": "returned"}

    def prepare_to_fork(self, own_descriptors: list[int]) -> None:
        # A fork would lose the threads, such as a pool's.
        self.can_fork &= len(sys._current_frames()) == 1
        # And it would share an open file's position, and shared memory.
        self.is_spent |= open_descriptors() != own_descriptors or "mmap" in sys.modules
        self.is_spent |= not self.can_fork
        self.console.end_case = self.finish
        if set_timer:
            signal.signal(signal.SIGPROF, lambda *_: self.finish({"outcome": "slow"}))
        for owner in (self, self.loaded, Seeding):
            look_up_attributes(owner)
        # A collection in a child would touch every page that it shares.
        gc.freeze()

    def load_code(self, target: dict[str, Any]) -> Reply | None:
        """Gives a reply only if something cannot be loaded."""
        self.loaded = self.code = LoadedCode(target, self.console)
        trouble = self.code.load_helpers()
        self.code.finish_loading()
        return trouble

    def in_child(self, line: bytes) -> bytes:
        reader, writer = pipe()
        child = os.fork()
        if child == 0:
            dup2(writer, self.replies, False)
            self.answer(line)
        close(writer)
        # The line's end ends the reply, even if a stray process keeps the pipe open.
        reply = read_line(reader)
        close(reader)
        wait_status = waitpid(child, 0)[1]
        if reply:
            return reply
        # Negative for a signal.
        status = os.waitstatus_to_exitcode(wait_status)
        cause = {"code": status} if status >= 0 else {"signal": -status}
        spent = {"spent": True} if self.is_spent else {}
        return frame(from_json(line)["id"], {"outcome": "ended", **cause, **spent})

    def answer(self, line: bytes) -> NoReturn:
        """Runs a case, writes its reply and ends the process."""
        request = self.request = from_json(line)
        try:
            self.begin(request)
            if len(request) > USUAL_FIELDS:
                self.take_extras(request)
            self.finish(self.perform(request))
        except BaseException as error:
            self.finish(self.explain(error))

    def begin(self, request: Request) -> None:
        """Starts the case's random numbers, probes and clock, and the watch on its input."""
        lseek(self.watched_input, 0, SEEK_SET)
        use_seed(request["seed"])
        if TRACED_FILES:
            fairmark_probes.begin(request["cut"], request["steps"], self.finish)
        self.start_clock(request)

    def start_clock(self, request: Request) -> None:
        if set_timer:
            set_timer(PROCESSOR_TIME, request["cpu_ms"] / 1000)

    def take_extras(self, request: Request) -> None:
        if "keep_bytes" in request:
            self.console.keep(request["keep_bytes"], request["output_bytes"])
        if "before" in request:
            self.make_earlier_calls(request)
        self.set_scene(request)

    def set_scene(self, request: Request) -> None:
        if "input" in request:
            self.console.type_in(request["input"])
        if request.get("draws"):
            import_own("fairmark_draws").script(request["draws"])

    def make_earlier_calls(self, request: Request) -> None:
        """Only what they leave behind matters. Their own cases report how they end."""
        for earlier in request["before"]:
            try:
                self.set_scene(request)
                self.perform({**earlier, "watch": False})
            except BaseException:  # noqa: S110
                pass
            use_seed(request["seed"])
        self.console.forget_output()

    def explain(self, error: BaseException) -> Reply:
        return self.code.explain(error)

    def perform(self, request: Request) -> Reply:
        if request["op"] == "call":
            return self.code.call(request)
        if request["op"] == "eval":
            return self.code.evaluate(request["expr"])
        tested: Reply = import_own("fairmark_tests").run(self.code.main, request["function"])
        return tested

    def with_extras(self, reply: Reply) -> Reply:
        self.console.end_case = None
        if "keep_bytes" in self.request:
            reply.update(self.console.take_output())
            if self.console.screen.is_flooded:
                return {"outcome": "output"}
        if "keep_files" in self.request and reply["outcome"] in ("returned", "threw", "exited"):
            import_own("fairmark_closing").close_files()
        return reply

    def finish(self, reply: Reply) -> NoReturn:
        try:
            # A timer or a read can bring us here from the bottom of a deep recursion.
            if reply["outcome"] != "returned":
                sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000) + 500)
            if set_timer:
                set_timer(PROCESSOR_TIME, 0)
            if lseek(self.watched_input, 0, SEEK_CUR) > 0:
                reply = {"outcome": "input"}
            if len(self.request) > USUAL_FIELDS:
                reply = self.with_extras(reply)
            if "after" in self.request:
                reply["args"] = self.request["after"]
            if TRACED_FILES:
                reply.update(fairmark_probes.findings())
            if self.loaded.left_out:
                reply["left_out"] = self.loaded.left_out
            if self.loaded.mishap:
                at, note = self.loaded.mishap
                if at != reply.get("at"):
                    reply.setdefault("note", note)
            if self.is_spent:
                reply["spent"] = True
            write_all(self.replies, frame(self.request["id"], reply))
        finally:
            stop(0)


def look_up_attributes(owner: object) -> None:
    """Python remembers where it found each one. In a child, every such note would copy a page."""
    for name in dir(owner):
        getattr(owner, name, None)


def open_descriptors() -> list[int]:
    """The lowest numbers are given out first, so a few are enough to look at."""
    found = []
    for descriptor in range(3, 24):
        try:
            os.get_inheritable(descriptor)
        except OSError:
            continue
        found.append(descriptor)
    return found


def main() -> None:
    Driver().serve()
    stop(0)
