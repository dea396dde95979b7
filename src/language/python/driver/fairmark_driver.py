"""The driver for calls. It loads the student's code once, and forks a fresh copy for each case."""

from __future__ import annotations

import gc
import io
import json
import os
import random
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import fairmark_probes
import fairmark_tests
from fairmark_calls import LoadedCode
from fairmark_files import TRACING
from fairmark_loading import NeedsInput
from fairmark_replies import Reply, failure, frame, stop, write_all

Request = dict[str, Any]

# Room for the driver's own frames, so that a function can go as deep as it would alone.
OWN_FRAMES = 12
CASE_FOLDER = "case"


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
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.dup(2)
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        # Code that goes round sys.stdin reads this byte, and so moves the offset.
        watched_input = os.open("input", os.O_RDWR | os.O_CREAT)
        os.write(watched_input, b"\n")
        os.dup2(watched_input, 0)
        self.watched_input = watched_input
        self.home = os.getcwd()
        self.keyboard = Keyboard()
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self.keyboard), "utf-8")
        self.code: LoadedCode | None = None

    def serve(self) -> None:
        write_all(self.replies, frame("ready", {}))
        for line in self.requests:
            request = json.loads(line)
            if request["op"] == "load":
                write_all(self.replies, frame(request["id"], self.load(request)))
            elif hasattr(os, "fork"):
                write_all(self.replies, self.in_child(request))
            else:
                # With no fork, as on Windows, a process can serve only one case.
                self.answer(request, self.replies, {"spent": True})

    def load(self, request: Request) -> Reply:
        sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
        sys.argv[:] = [""]
        random.seed(request["seed"])
        try:
            self.code = LoadedCode(request["target"])
            trouble = self.code.load_helpers()
        except BaseException as error:
            return failure(error)
        # A collection in a child would touch, and so copy, every page that it shares.
        gc.freeze()
        return trouble or {"outcome": "returned"}

    def in_child(self, request: Request) -> bytes:
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(self.replies)
            self.answer(request, writer, {})
        os.close(writer)
        # The reply's second line ends it, even if a stray process keeps the pipe open.
        with os.fdopen(reader, "rb") as pipe:
            reply = pipe.readline() + pipe.readline()
        # Negative for a signal.
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        clear(os.path.join(self.home, CASE_FOLDER))
        if reply.endswith(b"}\n"):
            return reply
        cause = {"code": status} if status >= 0 else {"signal": -status}
        return frame(request["id"], {"outcome": "ended", **cause})

    def answer(self, request: Request, channel: int, extra: Reply) -> NoReturn:
        """Runs a case, writes its reply to `channel` and ends the process."""

        def finish(reply: Reply) -> NoReturn:
            try:
                # A timer or a read can bring us here from the bottom of a deep recursion.
                sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000) + 500)
                if hasattr(signal, "setitimer"):
                    signal.setitimer(signal.ITIMER_PROF, 0)
                if os.lseek(self.watched_input, 0, os.SEEK_CUR) > 0:
                    reply = {"outcome": "input"}
                if "after" in request:
                    reply["args"] = request["after"]
                findings = fairmark_probes.findings() if TRACING else {}
                write_all(channel, frame(request["id"], {**reply, **findings, **extra}))
            finally:
                stop(0)

        assert self.code is not None
        try:
            self.begin(request, finish)
            finish(self.perform(self.code, request))
        except BaseException as error:
            finish(self.code.explain(error))

    def begin(self, request: Request, finish: Callable[[Reply], None]) -> None:
        folder = os.path.join(self.home, CASE_FOLDER)
        os.makedirs(folder, exist_ok=True)
        os.chdir(folder)
        os.lseek(self.watched_input, 0, os.SEEK_SET)
        random.seed(request["seed"])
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


def clear(folder: str) -> None:
    """Empties the folder that a case worked in."""
    for parent, folders, files in os.walk(folder, topdown=False):
        for name in (*files, *folders):
            path = os.path.join(parent, name)
            try:
                (os.rmdir if os.path.isdir(path) and not os.path.islink(path) else os.unlink)(path)
            except OSError:
                continue


def main() -> None:
    Driver().serve()
    stop(0)
