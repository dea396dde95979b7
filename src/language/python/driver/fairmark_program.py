"""Runs a student's file as `python file.py` would, and reports how it failed."""

from __future__ import annotations

import builtins
import os
import sys
from _warnings import filters

from fairmark_exit import allow_finalizers, exit_quickly_if_unobserved, note_start
from fairmark_files import TRACED_FILES, compile_file, import_own, open_imports, package_of
from fairmark_replies import Reply, failure, frame, stop, write_all
from fairmark_seeds import use_seed

# The frames of this launcher, and the one that `exec` takes, which the program must not pay for.
OWN_FRAMES = 4
# These speak of the source, by its copy's path, and are no part of what the program writes.
UNSHOWN_WARNINGS = (SyntaxWarning, DeprecationWarning)
# What a probe calls at the bottom of a recursion.
PROBE_FRAMES = 2


def report(reply: Reply) -> None:
    if TRACED_FILES:
        reply.update(sys.modules["fairmark_probes"].findings())
    try:
        write_all(2, frame("program", reply))
    except OSError:
        return  # The program closed the stream, so its exit code must tell the story.


def end_at_limit(reply: Reply) -> None:
    report(reply)
    stop(1)


def prepare(path: str) -> object:
    """Sets the process up as the case asks, and gives the file's code."""
    filters[:0] = [("ignore", None, kind, None, 0) for kind in UNSHOWN_WARNINGS]
    use_seed(int(os.environ.get("FAIRMARK_SEED", "1")))
    if draws := os.environ.get("FAIRMARK_DRAWS"):
        import_own("fairmark_draws").script(map(float, draws.split()))
    if os.environ.get("FAIRMARK_TYPED") == "1":
        sys.stdout = type(sys.stdout)(  # type: ignore[call-arg]
            open(1, "wb", buffering=0, closefd=False),  # noqa: SIM115
            encoding="utf-8",
            write_through=True,
        )
    if not TRACED_FILES:
        return compile_file(path)
    import fairmark_probes

    cut, steps = os.environ["FAIRMARK_CUT"].split("\n"), int(os.environ["FAIRMARK_STEPS"])
    fairmark_probes.begin(cut, steps, end_at_limit)
    # fairmark goes by the last reply, so findings survive any kind of ending.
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
        module.__package__ = package_of(path)
        # The module that started us is still running, so it must not be freed.
        sys.modules["fairmark_command"] = sys.modules["__main__"]
        sys.modules["__main__"] = module
        own_frames = OWN_FRAMES + (PROBE_FRAMES if TRACED_FILES else 0)
        sys.setrecursionlimit(sys.getrecursionlimit() + own_frames)
        note_start()
        exec(code, vars(module))  # type: ignore[arg-type]
    except SystemExit:
        raise
    except BaseException as error:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
        report(failure(error))
        raise SystemExit(1) from None
    else:
        exit_quickly_if_unobserved()
    finally:
        allow_finalizers()
