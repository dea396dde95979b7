"""Replies, and the words for what went wrong.

A program pays for every import, and a student's file may hide any library module, so this
imports only what the interpreter has loaded already.
"""

from __future__ import annotations

import os

Reply = dict[str, object]

# Each file's copy, and the name that its author knows it by. The first holds the target.
STUDENT_FILES: dict[str, str] = {}
HELPER_FILES: dict[str, str] = {}
for _line in os.environ.pop("FAIRMARK_FILES", "").split("\n")[:-1]:
    _owner, _path, _name = _line.split("\t")
    (HELPER_FILES if _owner == "helper" else STUDENT_FILES)[os.path.normpath(_path)] = _name
TRACING = os.environ.pop("FAIRMARK_TRACE", "") == "1"

ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}
LONGEST_MESSAGE = 2000

# Kept now, since the student's code may replace them.
write = os.write
stop = os._exit


def to_json(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return f'"{value.translate(ESCAPES)}"'
    if isinstance(value, list):
        return f"[{','.join(map(to_json, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f'"{key}":{to_json(item)}' for key, item in value.items()) + "}"
    return repr(value)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[write(descriptor, rest) :]


def frame(token: str, reply: Reply) -> bytes:
    return f"\n@fairmark {to_json({'id': token, **reply})}\n".encode(errors="replace")


def place(path: str, line: int | None) -> Reply:
    return {"file": STUDENT_FILES.get(path) or HELPER_FILES.get(path, "?"), "line": line or 1}


def innermost_place(error: BaseException) -> Reply | None:
    """The last of the student's own lines that the error passed through."""
    found, trace = None, error.__traceback__
    while trace is not None:
        if trace.tb_frame.f_code.co_filename in STUDENT_FILES:
            found = (trace.tb_frame.f_code.co_filename, trace.tb_lineno)
        trace = trace.tb_next
    return place(*found) if found else None


def message_of(error: BaseException) -> str:
    try:
        message = str(error)[:LONGEST_MESSAGE]
    except Exception:
        return ""
    if isinstance(error, ImportError) and error.path:
        message = message.replace(f" ({error.path})", "")
    for path, name in {**STUDENT_FILES, **HELPER_FILES}.items():
        message = message.replace(path, name).replace(os.path.dirname(path) + os.sep, "")
    return without_addresses(message)


def without_addresses(text: str) -> str:
    """Drops the " at 0x7f..." that differs from run to run."""
    first, *rest = text.split(" at 0x")
    return first + "".join(part.lstrip("0123456789abcdefABCDEF") for part in rest)


def blocked(kind: str, message: str, at: list[Reply]) -> Reply:
    return {"outcome": "blocked", "kind": kind, "message": message, "at": at}


def does_not_compile(error: SyntaxError) -> Reply:
    at = place(error.filename or "", error.lineno)
    story = f"{at['file']}:{at['line']}: {type(error).__name__}: {error.msg}"
    code = (error.text or "").strip()[:120]
    message = f"{at['file']} does not compile:\n{story}\n    {code}"
    return blocked("does-not-compile", message, [at])


def failure(error: BaseException) -> Reply:
    if isinstance(error, SyntaxError) and error.filename in STUDENT_FILES:
        return does_not_compile(error)
    if isinstance(error, SyntaxError) and error.filename in HELPER_FILES:
        return {"outcome": "fault", "message": does_not_compile(error)["message"]}
    if isinstance(error, SystemExit):
        code = error.code if isinstance(error.code, int) else int(error.code is not None)
        return {"outcome": "exited", "code": code % 256}
    if isinstance(error, MemoryError):
        return {"outcome": "memory"}
    if isinstance(error, RecursionError):
        return {"outcome": "deep", "at": innermost_place(error)}
    types = [kind.__name__ for kind in type(error).__mro__ if kind is not object]
    at = innermost_place(error)
    return {"outcome": "threw", "types": types, "message": message_of(error), "at": at}


def compile_file(path: str, flags: int = 0) -> object:
    with open(path, "rb") as file:
        source = file.read()
    try:
        return compile(source, path, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        error.filename = path
        raise
    except ValueError as error:
        raise SyntaxError(str(error), (path, 1, 1, "")) from None
