"""Adjusts a module of the library once the student's code has imported it, which most never does."""

from __future__ import annotations

import sys

from fairmark_files import TRACED_FILES, import_own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

ADJUSTMENTS: dict[str, Callable[[Any], None]] = {}


class AdjustingFinder:
    """Stands first among the finders."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in ADJUSTMENTS:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        specs = (finder.find_spec(name, path, target) for finder in others)
        spec: Any = next(filter(None, specs), None)
        if spec is not None and spec.loader is not None:
            spec.loader = AdjustingLoader(spec.loader)
        return spec


class AdjustingLoader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def create_module(self, _spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        ADJUSTMENTS[module.__name__](module)


def adjust_pools(module: Any) -> None:
    # A student's own multiprocessing.py has no context.
    if not hasattr(module, "context"):
        return
    if TRACED_FILES:
        note_workers(module.process.BaseProcess)
    # Only Linux has a sandbox.
    if sys.platform == "linux":
        import_own("fairmark_pools").adjust()


def note_workers(kind: Any) -> None:
    """What happens in another process is out of the probes' sight."""
    start = kind.start

    def start_noted(worker: Any) -> None:
        probes = sys.modules["fairmark_probes"]
        probes.untraced.append(worker.name)
        probes.announce()
        start(worker)

    kind.start = start_noted


ADJUSTMENTS["multiprocessing"] = adjust_pools
sys.meta_path.insert(0, AdjustingFinder())
