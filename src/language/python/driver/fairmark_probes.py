"""Watches for functions that are entered while they are already active.

Probes are written into a function's own body. They add no frame, so it can go as deep as ever.
"""

from __future__ import annotations

import _ast as ast
import builtins
import sys
from _frozen_importlib_external import PathFinder, SourceFileLoader

from fairmark_files import PROBE_KINDS, STUDENT_FILES, TRACED_FILES, compile_file, import_own
from fairmark_replies import Reply, place
from fairmark_trees import RoomForTrees, body_start, children, template, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType, FrameType, ModuleType
    from typing import Any

# How far up the stack a lambda or generator looks for itself each time it starts.
NEARBY_FRAMES = 40
# How often a function may seem re-entered, through another closure or thread, and be checked.
MOST_CHECKS = 1000

COUNTING = """
if PROBE.depth and PROBE.watching and PROBE.enter_again():
    return DEFAULT
PROBE.depth += 1
try:
    pass
finally:
    PROBE.depth -= 1
"""

probes: list[Probe] = []
listeners: list[Callable[[], None]] = []
cut_keys: set[str] = set()
untraced: list[str] = []


class Probe:
    """What is known of one function.

    `seen` says that it has ever been re-entered.
    `watching` is turned off once there is no more to learn, since each check walks the stack.
    """

    __slots__ = ("at", "checks", "depth", "key", "name", "seen", "watching")

    def __init__(self, name: str, path: str, node: ast.stmt | ast.expr) -> None:
        self.name, self.at = name, place(path, node.lineno)
        self.key = f"{self.at['file']}:{node.lineno}:{node.col_offset}"
        self.depth = self.checks = 0
        self.watching = True
        self.seen = False

    def enter_again(self, reach: int = sys.maxsize) -> bool:
        """Notes a re-entry, if that is what this is, and says whether to cut it short."""
        is_cut = self.key in cut_keys
        if not is_reentered(sys._getframe(1), reach):
            self.checks += reach > NEARBY_FRAMES
            self.watching = self.checks < MOST_CHECKS
            return False
        self.watching = is_cut
        if not self.seen:
            self.seen = True
            announce()
        return is_cut

    def forget(self) -> None:
        self.seen, self.watching = False, True


def is_reentered(frame: FrameType, reach: int) -> bool:
    """Whether the same function is further up. One wrapper around two functions is not."""
    above = frame.f_back
    while above is not None and reach > 0:
        if above.f_code is frame.f_code and same_functions(above, frame):
            return True
        above, reach = above.f_back, reach - 1
    return False


def same_functions(one: FrameType, other: FrameType) -> bool:
    held = [(one.f_locals.get(name), other.f_locals.get(name)) for name in one.f_code.co_freevars]
    codes = [(getattr(a, "__code__", None), getattr(b, "__code__", None)) for a, b in held]
    return all(a is b for a, b in codes)


def announce() -> None:
    for listener in listeners:
        listener()


def begin(cut: Sequence[str], steps: int, end_case: Callable[[Reply], object]) -> None:
    cut_keys.update(cut)
    if "steps" in PROBE_KINDS:
        import_own("fairmark_steps").allow(steps, end_case)
    for probe in probes:
        probe.watching = True


def findings() -> Reply:
    seen = [probe for probe in probes if probe.seen]
    reentered = [{"key": p.key, "name": p.name, "at": p.at} for p in seen]
    return {"reentered": reentered, "untraced": bool(untraced)}


def own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """What a function holds, apart from the insides of other functions."""
    waiting = list(children(function))
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            waiting.extend(children(node))


def new_probe(name: str, path: str, node: ast.stmt | ast.expr) -> str:
    """Makes a probe, and gives the name by which code anywhere can reach it."""
    probes.append(Probe(name, path, node))
    reference = f"__fairmark_{len(probes)}__"
    setattr(builtins, reference, probes[-1])
    return reference


def probe_function(node: ast.FunctionDef | ast.AsyncFunctionDef, path: str) -> None:
    probe = new_probe(node.name, path, node)
    inside = list(own_nodes(node))
    start = body_start(node)
    # A suspended function is not active, so these cannot simply be counted in and out.
    if isinstance(node, ast.AsyncFunctionDef) or any(
        isinstance(part, (ast.Yield, ast.YieldFrom)) for part in inside
    ):
        check = f"if {probe}.watching and {probe}.enter_again({NEARBY_FRAMES}): return"
        node.body[start:start] = template(check, node)
        return
    gives_value = any(isinstance(part, ast.Return) and part.value for part in inside)
    text = COUNTING.replace("PROBE", probe).replace("DEFAULT", "0" if gives_value else "None")
    *opening, guarded = template(text, node)
    guarded.body = node.body[start:] or guarded.body
    node.body[start:] = [*opening, guarded]


def probe_lambda(node: ast.Lambda, path: str) -> None:
    probe = new_probe("lambda", path, node)
    text = f"0 if {probe}.watching and {probe}.enter_again({NEARBY_FRAMES}) else 0"
    choice = template(text, node)[0].value
    choice.orelse, node.body = node.body, choice


def watch_recursion(tree: ast.Module, path: str) -> None:
    may_miss = False
    for node in walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            probe_function(node, path)
        elif isinstance(node, ast.Lambda):
            probe_lambda(node, path)
        # A task runs apart from the call that made it, and what `exec` defines has no probes.
        may_miss |= isinstance(node, ast.AsyncFunctionDef) or getattr(node, "id", "") == "exec"
    if may_miss:
        untraced.append(path)
        announce()


def parsed(path: str, tracing: bool = True) -> ast.Module:
    """A file's tree, with probes where they are wanted and the file still compiles with them."""
    # Some errors, such as a `return` outside a function, show only in a full compilation.
    compile_file(path)
    tree = compile_file(path, ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    if not tracing or path not in TRACED_FILES:
        return tree
    try:
        if "steps" in PROBE_KINDS:
            import_own("fairmark_steps").place_counters(tree)
        if "recursion" in PROBE_KINDS:
            watch_recursion(tree, path)
        compile(tree, path, "exec", dont_inherit=True)
    except (SyntaxError, RecursionError, ValueError):
        untraced.append(path)
        announce()
        return parsed(path, tracing=False)
    return tree


def compiled(path: str) -> CodeType:
    with RoomForTrees():
        return compile(parsed(path), path, "exec", dont_inherit=True)


def hook_imports(run: Callable[[str, dict[str, Any]], None]) -> None:
    """Has each of the student's files that is imported executed by `run`."""

    class Loader(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            # A file that is imported by two names must not define its classes twice.
            for other in [*sys.modules.values()]:
                is_same_file = getattr(other, "__dict__", {}).get("__file__") == self.path
                if is_same_file and other is not module:
                    sys.modules[self.name] = other
                    return
            run(str(self.path), vars(module))

    class Finder(PathFinder):
        @classmethod
        def find_spec(
            cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path, target)
            if spec is not None and spec.origin in STUDENT_FILES:
                spec.loader = Loader(name, spec.origin)
            return spec

    sys.meta_path[sys.meta_path.index(PathFinder)] = Finder
