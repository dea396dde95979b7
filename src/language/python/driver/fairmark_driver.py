"""The driver for calls. It loads the student's code once, and forks a fresh copy for each case."""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]
import gc
import io
import os
import sys

import fairmark_probes
import fairmark_tests
from fairmark_calls import LoadedCode
from fairmark_files import TRACED_FILES
from fairmark_json import from_json
from fairmark_loading import NeedsInput
from fairmark_replies import Reply, failure, frame, lines_from, read, stop, write_all
from fairmark_seeds import use_seed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    Request = dict[str, Any]

# Room for the driver's own frames, so that a function can go as deep as it would alone.
OWN_FRAMES = 13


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
    def __init__(self) -> None:
        self.requests = os.dup(0)
        self.replies = os.dup(2)
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        os.dup2(nowhere, 0)
        # Added to the reply for each case.
        self.extra: Reply = {}
        self.keyboard = Keyboard()
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self.keyboard), "utf-8")
        self.code: LoadedCode | None = None

    def serve(self) -> None:
        write_all(self.replies, frame("ready", {}))
        for line in lines_from(self.requests):
            request = from_json(line)
            if request["op"] == "load":
                write_all(self.replies, frame(request["id"], self.load(request)))
            elif hasattr(os, "fork"):
                write_all(self.replies, self.in_child(request))
            else:
                # With no fork, as on Windows, a process can serve only one case.
                self.extra["spent"] = True
                self.answer(request, self.replies)

    def load(self, request: Request) -> Reply:
        sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
        sys.argv[:] = [""]
        use_seed(request["seed"])
        own_descriptors = open_descriptors()
        try:
            self.code = LoadedCode(request["target"])
            trouble = self.code.load_helpers()
        except BaseException as error:
            return failure(error)
        # A fork copies neither an open file's position, nor shared memory, nor a running thread.
        has_threads = len(sys._current_frames()) > 1
        if open_descriptors() != own_descriptors or "mmap" in sys.modules or has_threads:
            self.extra["spent"] = True
        # A collection in a child would touch, and so copy, every page that it shares.
        gc.freeze()
        return trouble or {"outcome": "returned"}

    def in_child(self, request: Request) -> bytes:
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(self.replies)
            self.answer(request, writer)
        os.close(writer)
        # The reply's own line ends it, even if a stray process keeps the pipe open.
        reply = next(filter(None, lines_from(reader)), b"")
        os.close(reader)
        # Negative for a signal.
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if reply:
            return b"\n%b\n" % reply
        cause = {"code": status} if status >= 0 else {"signal": -status}
        return frame(request["id"], {"outcome": "ended", **cause, **self.extra})

    def answer(self, request: Request, channel: int) -> NoReturn:
        """Runs a case, writes its reply to `channel` and ends the process."""

        def finish(reply: Reply) -> NoReturn:
            try:
                # A timer or a read can bring us here from the bottom of a deep recursion.
                sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000) + 500)
                if hasattr(signal, "setitimer"):
                    signal.setitimer(signal.ITIMER_PROF, 0)
                if not read(watched_input, 1):
                    reply = {"outcome": "input"}
                if "after" in request:
                    reply["args"] = request["after"]
                findings = fairmark_probes.findings() if TRACED_FILES else {}
                write_all(channel, frame(request["id"], {**reply, **findings, **self.extra}))
            finally:
                stop(0)

        assert self.code is not None
        watched_input = watch_input()
        try:
            self.begin(request, finish)
            finish(self.perform(self.code, request))
        except BaseException as error:
            finish(self.code.explain(error))

    def begin(self, request: Request, finish: Callable[[Reply], None]) -> None:
        use_seed(request["seed"])
        fairmark_probes.begin(request["cut"])
        self.keyboard.on_read = lambda: finish({"outcome": "input"})
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, lambda *_: finish({"outcome": "slow"}))
            signal.setitimer(signal.ITIMER_PROF, request["cpu_ms"] / 1000)

    def perform(self, code: LoadedCode, request: Request) -> Reply:
        if request["op"] == "call":
            return code.call(request)
        if request["op"] == "eval":
            return code.evaluate(request["expr"])
        return fairmark_tests.run(code.main, request["function"])


def watch_input() -> int:
    """Puts one byte on standard input, so that a read which goes round sys.stdin shows."""
    reader, writer = os.pipe()
    write_all(writer, b"\n")
    os.close(writer)
    os.dup2(reader, 0)
    return reader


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
