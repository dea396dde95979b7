"""Builds and sends replies. They hold raw facts, which fairmark words: see docs/drivers.md."""

from __future__ import annotations

import os

from fairmark_files import ALL_FILES, STUDENT_FILES
from fairmark_json import to_json

Reply = dict[str, object]

# EACCES and EROFS.
REFUSALS = (13, 30)
LONGEST_MESSAGE = 2000
# Most lines fit, and Python takes so little from memory that it is using already.
USUAL_BYTES = 400
PIECE_BYTES = 1 << 16
LINE_END = ord("\n")

# Kept now, since the student's code may replace them.
read = os.read
write = os.write
stop = os._exit


class TooNested(BaseException):
    """Python could not make a tree of the source, or code of the tree."""


def write_all(descriptor: int, data: bytes) -> None:
    done = write(descriptor, data)
    while done < len(data):
        done += write(descriptor, memoryview(data)[done:])


def read_line(descriptor: int) -> bytes:
    """One request or reply, each of which waits for the other. Empty if the stream ends first."""
    piece = read(descriptor, USUAL_BYTES)
    if not piece or piece[-1] == LINE_END:
        return piece
    pieces = [piece]
    while piece := read(descriptor, PIECE_BYTES):
        pieces.append(piece)
        if piece[-1] == LINE_END:
            return b"".join(pieces)
    return b""


def frame(token: str, reply: Reply) -> bytes:
    """The bytes to send. A lone surrogate becomes a question mark."""
    return f"\n@fairmark {to_json({'id': token, **reply})}\n".encode(errors="replace")


def place(path: str, line: int | None) -> Reply:
    return {"file": ALL_FILES.get(path, "?"), "line": line or 1}


def innermost_place(error: BaseException) -> Reply | None:
    """The last of the student's own lines that the error passed through."""
    found, trace = None, error.__traceback__
    while trace is not None:
        if trace.tb_frame.f_code.co_filename in STUDENT_FILES:
            found = (trace.tb_frame.f_code.co_filename, trace.tb_lineno)
        trace = trace.tb_next
    return place(*found) if found else None


def message_of(error: BaseException) -> str:
    """The error's text, with no path of this machine. Its `__str__` may be the student's own."""
    try:
        message = str(error)[:LONGEST_MESSAGE]
    except Exception:
        return ""
    if isinstance(error, ImportError) and error.path:
        message = message.replace(f" ({error.path})", "")
    for path, name in ALL_FILES.items():
        message = message.replace(path, name)
        folder = path
        for _ in name.split("/"):
            folder = os.path.dirname(folder)
            message = message.replace(folder + os.sep, "")
    return without_addresses(message)


def without_addresses(text: str) -> str:
    """Drops the " at 0x7f..." that differs from run to run."""
    first, *rest = text.split(" at 0x")
    return first + "".join(part.lstrip("0123456789abcdefABCDEF") for part in rest)


def failure(error: BaseException) -> Reply:
    """The reply for an exception that ended a case."""
    if isinstance(error, SyntaxError) and error.filename in ALL_FILES:
        return {
            "outcome": "compile-error",
            "at": [place(error.filename, error.lineno)],
            "message": f"{type(error).__name__}: {error.msg}",
            "in_helper": error.filename not in STUDENT_FILES,
        }
    if isinstance(error, SystemExit):
        # As the interpreter does, `exit("text")` gives 1 and `exit()` gives 0.
        code = error.code if isinstance(error.code, int) else int(error.code is not None)
        return {"outcome": "exited", "code": code % 256}
    if isinstance(error, TooNested):
        message = "The code is nested too deeply to be loaded."
        return {"outcome": "blocked", "kind": "undecided", "message": message}
    if isinstance(error, MemoryError):
        return {"outcome": "memory"}
    if isinstance(error, RecursionError):
        return {"outcome": "deep", "at": innermost_place(error)}
    types = [kind.__name__ for kind in type(error).__mro__ if kind is not object]
    at = innermost_place(error)
    reply: Reply = {"outcome": "threw", "types": types, "message": message_of(error), "at": at}
    if isinstance(error, OSError) and str(error.filename).startswith("/psm_"):
        reply["left_out"] = "The sandbox has no shared memory with a name, as `SharedMemory` needs"
    elif is_refused_beside_code(error):
        reply["left_out"] = "The folder of the code's own file is read-only when it is graded"
    return reply


def is_refused_beside_code(error: BaseException) -> bool:
    if not isinstance(error, OSError) or error.errno not in REFUSALS:
        return False
    path = os.path.abspath(str(error.filename))
    return any(path.startswith(os.path.dirname(own) + os.sep) for own in STUDENT_FILES)
