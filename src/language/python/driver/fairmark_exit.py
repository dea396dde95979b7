"""Ends a program that has finished. Python would take itself apart first, which in a forked process
copies every page and takes longer than most cases. That is left out where nobody could tell.
"""

from __future__ import annotations

import gc
import sys

from fairmark_replies import stop

# With these, code can run or output can appear after the program's last statement.
ACTIVE_AT_EXIT = ("atexit", "threading", "_ctypes")


def note_start() -> None:
    """What exists now is fairmark's or Python's own, and `gc.get_objects` will pass over it."""
    gc.freeze()


def allow_finalizers() -> None:
    """Without this the program's variables would never be collected, nor its files flushed."""
    gc.unfreeze()


def has_finalizers() -> bool:
    """Such as an open file, a suspended generator or a class with `__del__`."""
    made = gc.get_objects()
    kinds = {each if isinstance(each, type) else type(each) for each in made}
    return any(hasattr(kind, "__del__") for kind in kinds)


def exit_quickly_if_unobserved() -> None:
    try:
        if any(name in sys.modules for name in ACTIVE_AT_EXIT) or has_finalizers():
            return
        for stream in (sys.stdout, sys.__stdout__, sys.stderr, sys.__stderr__):
            stream.flush()  # type: ignore[union-attr]
    except Exception:
        return  # Python's own way out knows what to do with a closed stream.
    stop(0)
