"""Completes the files that a case left open, as the end of a program would."""

from __future__ import annotations

import gc
import io
import sys


def close_files() -> None:
    if exits := sys.modules.get("atexit"):
        exits._run_exitfuncs()
    # A file that was opened as the code loaded is among the frozen objects.
    gc.unfreeze()
    made = gc.get_objects()
    kinds = {kind for kind in map(type, made) if hasattr(kind, "__del__")}
    # The student's own `__del__` may write, and each layer of a file writes to the next.
    for each in sorted((each for each in made if type(each) in kinds), key=layer):
        try:
            if not isinstance(each, io.FileIO):
                each.__del__()
        except BaseException:  # noqa: S112
            continue  # Python passes over these too.


def layer(each: object) -> int:
    if isinstance(each, (io.BufferedWriter, io.BufferedRandom)):
        return 3
    return 1 if isinstance(each, io.TextIOBase) else 2 if isinstance(each, io.IOBase) else 0
