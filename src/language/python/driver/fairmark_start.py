"""Where every process begins. With arguments it runs the module that they name, and with none it is
the starter of docs/drivers.md, which forks a process for each request.

Starting Python and importing take longer than most cases. So the driver's modules use the parts of
the library that are written in C, such as `_json` and `_ast`, and not the modules around them.
"""

from __future__ import annotations

import gc
import os
import sys

import fairmark_files
from fairmark_json import from_json
from fairmark_replies import frame, read_line, stop, write_all

SIGNAL_BASE = 128
ROLES = {
    "calls": "fairmark_driver",
    "program": "fairmark_program",
    "scenarios": "fairmark_scenarios",
    "suite": "fairmark_suite",
}


def serve() -> None:
    """Returns only in a new process, which has what its request asked for."""
    # Done once here, or else by every program: the second sets up Python's syntax trees.
    __import__("fairmark_program")
    compile("", "", "exec")
    # A collection in a child would touch, and so copy, every page that it shares.
    gc.freeze()
    write_all(2, frame("ready", {}))
    while line := read_line(0):
        request = from_json(line)
        child = os.fork()
        if child == 0:
            take_streams(request["streams"])
            os.environ.update(request["env"])
            sys.argv[1:] = request["argv"]
            return
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        code = status if status >= 0 else SIGNAL_BASE - status
        if status < 0:
            write_all(2, b"Killed\n")
        replies = os.open(request["streams"][2], os.O_WRONLY)
        write_all(replies, frame(request["id"], {"code": code}))
        os.close(replies)
    stop(0)


def take_streams(paths: list[str]) -> None:
    for number, path in enumerate(paths):
        opened = os.open(path, os.O_WRONLY if number else os.O_RDONLY)
        os.dup2(opened, number)
        os.close(opened)
    # The old one remembers that it was a pipe, and this may be a file.
    old = sys.stdin
    new = open(0, encoding=old.encoding, errors=old.errors, newline="\n", closefd=False)  # noqa: SIM115
    new.buffer.raw.name = "<stdin>"  # type: ignore[attr-defined]
    sys.stdin = sys.__stdin__ = new  # type: ignore[misc]


def main() -> None:
    # It was for this interpreter, and not for any program that the student starts.
    os.environ.pop("LD_BIND_NOW", None)
    # Importing makes no garbage that is worth looking for.
    gc.disable()
    if len(sys.argv) == 1:
        serve()
    fairmark_files.read_settings()
    role = __import__(ROLES[sys.argv.pop(1)])
    gc.freeze()
    gc.enable()
    role.main()
