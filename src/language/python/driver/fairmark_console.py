"""The standard streams of a call or a scenario: what it may read, and what is kept of its printing."""

from __future__ import annotations

import io
import os
import sys

from fairmark_files import DRIVER_FOLDER
from fairmark_loading import NeedsInput
from fairmark_replies import Reply, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

WATCHED_INPUT = os.path.join(DRIVER_FOLDER, "one_line.txt")
SHOWN_OUTPUT = 60
# For the reply, which may be made at the bottom of a deep recursion.
REPLY_FRAMES = 50


class Screen(io.RawIOBase):
    """Discards output, but for its start."""

    def __init__(self, on_flood: Callable[[], None]) -> None:
        self.kept = bytearray()
        self.room = SHOWN_OUTPUT
        # Whether to print more than there is room for is to pass the limit on output.
        self.is_limited = self.is_flooded = False
        self.on_flood = on_flood

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        left = self.room - len(self.kept)
        self.kept += data[:left]
        if self.is_limited and len(data) > left:
            self.is_flooded = True
            self.on_flood()
        return len(data)

    def fileno(self) -> int:
        return 1


class Keyboard(io.RawIOBase):
    """Gives a line at a time of what was typed, which is None where there is nothing to read."""

    def __init__(self, on_line: Callable[[], None], on_refusal: Callable[[], None]) -> None:
        self.typed: io.BytesIO | None = None
        self.is_within_line = False
        self.on_line, self.on_refusal = on_line, on_refusal

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.typed is None:
            self.on_refusal()
            return 0
        piece = self.typed.readline(len(buffer))
        if piece and not self.is_within_line:
            self.on_line()
        self.is_within_line = not piece.endswith(b"\n")
        buffer[: len(piece)] = piece
        return len(piece)


class Console:
    def __init__(self) -> None:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        # A case that goes round sys.stdin reads this file, and so moves its offset.
        self.watched_input = os.open(WATCHED_INPUT, os.O_RDONLY)
        os.lseek(self.watched_input, 0, os.SEEK_END)
        os.dup2(self.watched_input, 0)
        # None unless a case is under way. It does not return.
        self.end_case: Callable[[Reply], object] | None = None
        self.screen = Screen(lambda: self.end("output"))
        self.keyboard = Keyboard(self.note_line, self.refuse_input)
        self.typed_at: list[int] = []
        self.stdin = io.TextIOWrapper(io.BufferedReader(self.keyboard), "utf-8")
        self.stdout = io.TextIOWrapper(io.BufferedWriter(self.screen), "utf-8", "replace", "\n")
        sys.stdin = self.stdin
        sys.stdout = sys.__stdout__ = self.stdout  # type: ignore[misc]

    def end(self, outcome: str) -> None:
        if self.end_case:
            sys.setrecursionlimit(sys.getrecursionlimit() + REPLY_FRAMES)
            self.end_case({"outcome": outcome})

    def refuse_input(self) -> None:
        self.end("input")
        raise NeedsInput

    def type_in(self, text: str | None) -> None:
        """Replaces whatever is still unread. After None, to read is to end the case."""
        if self.keyboard.typed is not None:
            self.keyboard.typed = io.BytesIO()
            if not self.stdin.closed:
                self.stdin.read()
            os.dup2(self.watched_input, 0)
        self.keyboard.typed = None if text is None else io.BytesIO(text.encode())
        self.keyboard.is_within_line = False
        if text is not None and os.name == "posix":
            offer_directly(text.encode())

    def note_line(self) -> None:
        self.flush()
        self.typed_at.append(len(self.screen.kept))

    def keep(self, wanted: int, limit: int) -> None:
        self.screen.room, self.screen.is_limited = wanted, wanted >= limit

    def flush(self) -> None:
        for stream in (sys.stdout, self.stdout):
            try:
                stream.flush()
            except (AttributeError, ValueError, RuntimeError):
                continue  # The code has closed or replaced it, or is in the middle of writing.

    def forget_output(self) -> None:
        self.flush()
        self.screen.kept.clear()
        self.typed_at = []

    def first_words(self) -> str:
        self.flush()
        return self.screen.kept[:SHOWN_OUTPUT].decode(errors="replace").strip().split("\n")[0]

    def take_output(self) -> Reply:
        """The fields of a reply. What is taken still counts towards the limit."""
        self.flush()
        fields: Reply = {"stdout": self.screen.kept.decode(errors="replace")}
        if self.keyboard.typed is not None:
            fields["typed_at"] = self.typed_at
        self.screen.room -= len(self.screen.kept)
        self.forget_output()
        return fields


def offer_directly(typed: bytes) -> None:
    """For `open(0)`. More than a pipe holds can be read only from `sys.stdin`."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    if write(writer, typed) == len(typed):
        os.dup2(reader, 0)
    os.close(reader)
    os.close(writer)
