"""Encodes a step's value without letting that cost the case anything.

The step did not ask for the value's `__repr__` or `__iter__`, which may fail, print, change the
object or never end. So they run in a copy of the process, and for only so many lines.
"""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]
import os
import sys

from fairmark_files import ALL_FILES, import_own
from fairmark_json import from_json, to_json
from fairmark_replies import read_line, stop, write_all
from fairmark_trials import Halt
from fairmark_values import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

MOST_LINES = 100_000
# For a loop within the library, which has no lines to count.
CPU_SECONDS = 0.25


def encode_harmlessly(value: object, replies: int) -> object:
    """`replies` is the descriptor by which the case can be ended."""
    try:
        return encode_within(value, 0)
    except BaseException:  # noqa: S110
        pass
    try:
        if hasattr(os, "fork"):
            return encode_in_copy(value, replies)
        return encode_within(copy_of(value), MOST_LINES)
    except BaseException:
        return {"other": f"<{type(value).__name__} object>"}


def copy_of(value: object) -> object:
    """Stands in for a copy of the process, on Windows. A generator, for one, cannot be copied."""
    try:
        return import_own("copy").deepcopy(value)
    except Exception:
        return value


def encode_within(value: object, lines: int) -> object:
    """Raises Halt rather than run more of the submission than that."""
    allowed = iter(range(lines))

    def count(frame: FrameType, _event: str, _argument: object) -> Any:
        if frame.f_code.co_filename not in ALL_FILES:
            return None
        if next(allowed, None) is None:
            raise Halt
        return count

    sys.settrace(count)
    try:
        return encode(value, names_constants=True)
    finally:
        sys.settrace(None)


def encode_in_copy(value: object, replies: int) -> object:
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(replies)
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            text = to_json({"value": encode_within(value, MOST_LINES)})
            write_all(writer, f"{text}\n".encode(errors="replace"))
        finally:
            stop(0)
    os.close(writer)
    line = read_line(reader)
    os.close(reader)
    os.waitpid(child, 0)
    return from_json(line)["value"]
