"""The driver for calls. It loads the student's code once, and forks a fresh copy for each case."""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]
import gc
import io
import os
import sys

import fairmark_probes
from fairmark_calls import LoadedCode
from fairmark_files import DRIVER_FOLDER, TRACED_FILES, import_own
from fairmark_json import from_json
from fairmark_loading import NeedsInput
from fairmark_replies import Reply, failure, frame, read_line, stop, write_all
from fairmark_seeds import use_seed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    Request = dict[str, Any]

# Room for the driver's own frames, so that a function can go as deep as it would alone.
OWN_FRAMES = 13
WATCHED_INPUT = os.path.join(DRIVER_FOLDER, "one_line.txt")
# Windows has none.
set_timer = getattr(signal, "setitimer", None)


class Keyboard(io.RawIOBase):
    """Standard input, which a function has no business reading."""

    def __init__(self) -> None:
        self.on_read: Callable[[], None] = self.refuse

    def refuse(self) -> None:
        raise NeedsInput

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.on_read()
        return 0


class Driver:
    """After a fork, each page that either process touches is copied, and that is most of what a
    case costs. So all that can be is done once, before the first, and the parent does next to nothing.
    """

    def __init__(self) -> None:
        self.requests = os.dup(0)
        self.replies = os.dup(2)
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        # A case that goes round sys.stdin reads this file, and so moves its offset.
        self.watched_input = os.open(WATCHED_INPUT, os.O_RDONLY)
        os.lseek(self.watched_input, 0, os.SEEK_END)
        os.dup2(self.watched_input, 0)
        self.keyboard = Keyboard()
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self.keyboard), "utf-8")
        # With no fork, as on Windows, a process can serve only one case.
        self.can_fork = hasattr(os, "fork")
        self.is_spent = not self.can_fork
        self.code: LoadedCode
        self.request: Request

    def serve(self) -> None:
        write_all(self.replies, frame("ready", {}))
        if line := read_line(self.requests):
            request = from_json(line)
            write_all(self.replies, frame(request["id"], self.load(request)))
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
            self.code = LoadedCode(request["target"])
            trouble = self.code.load_helpers()
            self.code.finish_loading()
        except BaseException as error:
            return failure(error)
        # A fork would lose the threads, such as a pool's.
        self.can_fork &= len(sys._current_frames()) == 1
        # And it would share an open file's position, and shared memory.
        self.is_spent |= open_descriptors() != own_descriptors or "mmap" in sys.modules
        self.is_spent |= not self.can_fork
        self.keyboard.on_read = lambda: self.finish({"outcome": "input"})
        if set_timer:
            signal.signal(signal.SIGPROF, lambda *_: self.finish({"outcome": "slow"}))
        # A collection in a child would touch every page that it shares.
        gc.freeze()
        return trouble or {"outcome": "returned"}

    def in_child(self, line: bytes) -> bytes:
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            os.dup2(writer, self.replies, False)
            self.answer(line)
        os.close(writer)
        # The line's end ends the reply, even if a stray process keeps the pipe open.
        reply = read_line(reader)
        os.close(reader)
        wait_status = os.waitpid(child, 0)[1]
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
            os.lseek(self.watched_input, 0, os.SEEK_SET)
            use_seed(request["seed"])
            if TRACED_FILES:
                fairmark_probes.begin(request["cut"], request["steps"], self.finish)
            if set_timer:
                set_timer(signal.ITIMER_PROF, request["cpu_ms"] / 1000)
            if "keep_bytes" in request:
                self.code.printed.room = request["keep_bytes"]
            if "before" in request:
                self.make_earlier_calls(request)
            self.finish(self.perform(request))
        except BaseException as error:
            self.finish(self.code.explain(error))

    def make_earlier_calls(self, request: Request) -> None:
        """Only what they leave behind matters. Their own cases report how they end."""
        for earlier in request["before"]:
            try:
                self.perform({**earlier, "watch": False})
            except BaseException:  # noqa: S110
                pass
            use_seed(request["seed"])
        self.code.forget_output()

    def perform(self, request: Request) -> Reply:
        if request["op"] == "call":
            return self.code.call(request)
        if request["op"] == "eval":
            return self.code.evaluate(request["expr"])
        tested: Reply = import_own("fairmark_tests").run(self.code.main, request["function"])
        return tested

    def finish(self, reply: Reply) -> NoReturn:
        try:
            # A timer or a read can bring us here from the bottom of a deep recursion.
            if reply["outcome"] != "returned":
                sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000) + 500)
            if set_timer:
                set_timer(signal.ITIMER_PROF, 0)
            if os.lseek(self.watched_input, 0, os.SEEK_CUR) > 0:
                reply = {"outcome": "input"}
            if "keep_bytes" in self.request:
                reply["stdout"] = self.code.kept_output()
            if "after" in self.request:
                reply["args"] = self.request["after"]
            if TRACED_FILES:
                reply.update(fairmark_probes.findings())
            if self.code.left_out:
                reply["left_out"] = self.code.left_out
            if self.is_spent:
                reply["spent"] = True
            write_all(self.replies, frame(self.request["id"], reply))
        finally:
            stop(0)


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
