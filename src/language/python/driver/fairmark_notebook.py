"""Loads a notebook's text as Jupyter would run its cells.

A cell that does not compile sets nothing. Only code that then misses one of its names hears of it.
"""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fairmark_loading import Module

SET_ASIDE = "#:~ "
FUTURE = "from __future__ import "


def compilable(source: bytes, path: str) -> str:
    """Every line keeps its number."""
    vars(builtins).setdefault("display", lambda *_values, **_options: None)
    vars(builtins)["__fairmark_broken__"] = broken
    lines = source.decode(errors="replace").split("\n")
    starts = [n for n, line in enumerate(lines) if is_heading(line)]
    for heading, end in zip(starts, [*starts[1:], len(lines) - 1]):
        lines[heading + 1 : end] = compilable_cell(lines[heading + 1 : end], heading + 1, path)
    # Any cell may open with one of these, but only the first line of a file.
    futures = [line.partition("#")[0] for line in lines if line.startswith(FUTURE)]
    if starts and futures:
        lines = ["" if line.startswith(FUTURE) else line for line in lines]
        lines[0] = "; ".join(futures)
    # As text, so that Python does not take "encoding: ..." in the first cell for its own.
    return "\n".join(lines)


def is_heading(line: str) -> bool:
    number = line[len("# ---- cell ") : -len(" ----")]
    return number.isdigit() and line == f"# ---- cell {number} ----"


def compilable_cell(lines: list[str], above: int, path: str) -> list[str]:
    if all(line.startswith(SET_ASIDE) for line in lines):
        lines = [line[len(SET_ASIDE) :] for line in lines]
    try:
        # With the real path, Python would quote that file's line of the same number.
        compile("\n".join(lines) + "\n", "<cell>", "exec", dont_inherit=True)
    except SyntaxError as error:
        where = (path, above + min(error.lineno or 1, len(lines)), 1, "")
        # A program runs every statement, and would end at this one.
        is_program = "fairmark_loading" not in sys.modules
        names = "" if is_program else " = ".join(filter(None, map(name_set_by, lines)))
        raising = f"{names} = __fairmark_broken__({error.msg!r}, {where!r})" if names else ""
        return [raising, *[""] * (len(lines) - 1)]
    return lines


def keep_order(module: Module, settings: set[str]) -> None:
    """Has a variable get the value that it would from top to bottom, though it is worked out late.

    Cells often define a function again, or seed the random numbers that later ones draw.
    """
    settings.add("seed")
    module.state |= {"random", ".random"}
    seen: set[str] = set()
    rebound: set[str] = set()
    for statement in module.statements:
        rebound |= seen & (statement.defines | statement.stores)
        seen |= statement.defines | statement.stores
    rebound &= module.bodies.keys()
    module.rebinding = [s for s in module.statements if rebound & (s.defines | s.stores)]


def name_set_by(line: str) -> str:
    from keyword import iskeyword

    words = line.replace("(", " ( ").replace(":", " : ").replace("=", " = ").split()
    if line[:1].isspace() or len(words) < 2:
        return ""
    name = words[1] if words[0] in ("def", "class") else words[0] if words[1] == "=" else ""
    return name if name.isidentifier() and not iskeyword(name) and name != "__debug__" else ""


def broken(message: str, where: tuple[str, int, int, str]) -> None:
    raise SyntaxError(message, where)
