"""Runs a statement for the set-up in it, and halts it where it first calls the graded function.

That call never begins, so it fills no memo and leaves no trace of recursion. It is let through only
where more set-up lies beyond it.
"""

from __future__ import annotations

import _ast as ast
import _signal as signal  # type: ignore[import-not-found]
import _thread
import builtins
import sys

from fairmark_trees import template, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

CPU_SECONDS = 1.0
WALL_SECONDS = 3.0
# A timer rings again, in case its first exception was swallowed.
AGAIN_SECONDS = 0.05

# On Windows, a lock for each statement that is being timed.
running: list[Any] = []


class Halt(BaseException):
    """Ends a statement that runs while the code loads."""


class Overdue(Halt):
    """The statement's time is up."""


class TrialCall(Halt):
    """The statement has come to call the graded function."""


def let_halts_through(tree: ast.Module) -> None:
    """Keeps a bare `except` in a retry loop from catching a Halt for ever."""
    vars(builtins)["__fairmark_halt__"] = Halt
    for node in [node for node in walk(tree) if isinstance(node, ast.Try)]:
        caught = (handler.type for handler in node.handlers)
        if any(kind is None or getattr(kind, "id", "") == "BaseException" for kind in caught):
            passing = template("try: pass\nexcept __fairmark_halt__: raise", node)[0]
            node.handlers[:0] = passing.handlers


def set_timers(is_on: bool) -> None:
    def ring(_signal: int, frame: FrameType | None) -> None:
        if frame is not None and frame.f_code not in (attempt.__code__, set_timers.__code__):
            raise Overdue

    if hasattr(signal, "setitimer"):
        for timer, alarm, seconds in (
            (signal.ITIMER_VIRTUAL, signal.SIGVTALRM, CPU_SECONDS),
            (signal.ITIMER_REAL, signal.SIGALRM, WALL_SECONDS),
        ):
            if is_on:
                signal.signal(alarm, ring)
            signal.setitimer(timer, seconds if is_on else 0, AGAIN_SECONDS)
    elif is_on:
        signal.signal(signal.SIGINT, ring)
        running.append(_thread.allocate_lock())
        running[-1].acquire()
        _thread.start_new_thread(interrupt_until_released, (running[-1],))
    else:
        signal.signal(signal.SIGINT, lambda *_: None)
        running.pop().release()


def interrupt_until_released(lock: Any) -> None:
    """Windows has no timers that send signals."""
    seconds = CPU_SECONDS
    while not lock.acquire(timeout=seconds):
        signal.raise_signal(signal.SIGINT)
        seconds = AGAIN_SECONDS


def attempt(
    code: CodeType,
    namespace: dict[str, Any],
    graded: set[str],
    is_needed: Callable[[FrameType], bool],
) -> BaseException | None:
    """What ended the code early, if anything did."""
    codes = [getattr(namespace.get(name), "__code__", None) for name in graded]

    def on_call(frame: FrameType, _event: str, _argument: object) -> None:
        name = frame.f_code.co_name
        if name in graded or (name == "<lambda>" and any(frame.f_code is c for c in codes)):
            if not is_needed(frame):
                raise TrialCall
            sys.settrace(None)

    try:
        set_timers(True)
        sys.settrace(on_call)
        exec(code, namespace)
    except BaseException as error:
        return error
    finally:
        sys.settrace(None)
        set_timers(False)
    return None
