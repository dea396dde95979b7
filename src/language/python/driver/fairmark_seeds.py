"""Seeds `random` for a case. Most code never uses it, so it is not imported until the code does."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class SeedingImporter:
    """Stands first among the finders, and then in for the loader of `random`."""

    def __init__(self) -> None:
        self.seed = 1
        self.generator: Any = getattr(sys.modules.get("random"), "_inst", None)
        self.loader: Any = None

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "random":
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        specs = (finder.find_spec(name, path, target) for finder in others)
        spec: Any = next(filter(None, specs), None)
        if spec is not None:
            self.loader, spec.loader = spec.loader, self
        return spec

    def create_module(self, _spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        # A student's own random.py has none.
        self.generator = getattr(module, "_inst", self.generator)
        use_seed(self.seed)


importer = SeedingImporter()
sys.meta_path.insert(0, importer)


def use_seed(seed: int) -> None:
    importer.seed = seed
    if importer.generator is not None:
        importer.generator.seed(seed)
