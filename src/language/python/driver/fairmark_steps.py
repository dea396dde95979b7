"""Counts steps: each call of a student's function, and each turn of a loop or comprehension.

A step takes the next item of an iterator that is written in C, so it is quick and adds no frame.
"""

from __future__ import annotations

import _ast as ast
import builtins
import sys
from itertools import chain, repeat

from fairmark_replies import Reply
from fairmark_trees import body_start, template, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

STEP = "__fairmark_step__"
# For the reply, which may be made at the bottom of a deep recursion.
REPLY_FRAMES = 500


def place_counters(tree: ast.Module) -> None:
    # Until a case begins, steps are free.
    vars(builtins).setdefault(STEP, repeat(True).__next__)
    for node in walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            node.body.insert(body_start(node), template(f"{STEP}()", node)[0])
        elif isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
            node.body.insert(0, template(f"{STEP}()", node)[0])
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, template(f"{STEP}()", node.target)[0].value)
        elif isinstance(node, ast.Lambda):
            both = template(f"{STEP}() and 0", node)[0].value
            both.values[1], node.body = node.body, both


def allow(steps: int, end_case: Callable[[Reply], object]) -> None:
    """`end_case` must end the process, so that no `except` can carry on."""

    def run_out() -> None:
        sys.setrecursionlimit(sys.getrecursionlimit() + REPLY_FRAMES)
        end_case({"outcome": "slow"})

    allowed = repeat(True, min(steps, sys.maxsize))
    vars(builtins)[STEP] = chain(allowed, iter(run_out, True)).__next__
