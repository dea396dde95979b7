"""Runs a student's file as `python file.py` would, and reports how it failed."""

from __future__ import annotations

import builtins
import os
import sys

from fairmark_replies import (
    HELPER_FILES,
    STUDENT_FILES,
    TRACING,
    Reply,
    compile_file,
    failure,
    frame,
    write_all,
)

# The frames of this launcher, and the one that `exec` takes, which the program must not pay for.
OWN_FRAMES = 3


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def open_imports(main: str) -> None:
    """Lets the student's files import each other, and hide library modules as they would."""
    files = [main, *STUDENT_FILES, *HELPER_FILES]
    folders = [os.path.dirname(path) for path in files]
    folders = list(dict.fromkeys([*folders, *map(os.path.dirname, folders)]))
    library = getattr(sys, "stdlib_module_names", ())
    # A file called random.py that imports random does not mean itself.
    sys.path[:] = sys.path[1:] + folders if stem_of(main) in library else folders + sys.path[1:]
    for path in files[1:]:
        if path != main and stem_of(path) not in (*sys.builtin_module_names, "os"):
            sys.modules.pop(stem_of(path), None)


def mentions_random() -> bool:
    for path in STUDENT_FILES:
        with open(path, "rb") as file:
            if b"random" in file.read():
                return True
    return False


def report(reply: Reply) -> None:
    if TRACING:
        reply.update(sys.modules["fairmark_probes"].findings())
    try:
        write_all(2, frame("program", reply))
    except OSError:
        return  # The program closed the stream, so its exit code must tell the story.


def prepare(path: str) -> object:
    if mentions_random():
        import random

        random.seed(int(os.environ.get("FAIRMARK_SEED", "1")))
    if os.environ.get("FAIRMARK_TYPED") == "1":
        sys.stdout = type(sys.stdout)(  # type: ignore[call-arg]
            open(1, "wb", buffering=0, closefd=False),  # noqa: SIM115
            encoding="utf-8",
            write_through=True,
        )
    if not TRACING:
        return compile_file(path)
    import fairmark_probes

    fairmark_probes.begin(os.environ.get("FAIRMARK_CUT", "").split("\n"))
    # The host goes by the last reply, so findings survive any kind of ending.
    fairmark_probes.listeners.append(lambda: report({"outcome": "returned"}))
    fairmark_probes.hook_imports(lambda file, names: exec(fairmark_probes.compiled(file), names))
    return fairmark_probes.compiled(path)


def main() -> None:
    path = os.path.normpath(sys.argv[1])
    sys.argv[:2] = [os.path.basename(path)]
    module = type(sys)("__main__")
    # A case's files are in the working folder, and programs look for them beside themselves.
    vars(module).update(__file__=os.path.abspath(sys.argv[0]), __builtins__=builtins)
    try:
        code = prepare(path)
        open_imports(path)
        sys.modules["fairmark_start"] = sys.modules["__main__"]
        sys.modules["__main__"] = module
        sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES + TRACING * 2)
        exec(code, vars(module))  # type: ignore[arg-type]
    except SystemExit:
        raise
    except BaseException as error:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
        report(failure(error))
        raise SystemExit(1) from None
