"""Seeds `random` for a case. Most code never uses it, so it is not imported until the code does."""

from __future__ import annotations

import sys

from fairmark_imports import ADJUSTMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Seeding:
    seed = 1
    generator: Any = getattr(sys.modules.get("random"), "_inst", None)


def use_seed(seed: int) -> None:
    Seeding.seed = seed
    if Seeding.generator is not None:
        Seeding.generator.seed(seed)


def seed_new_module(module: Any) -> None:
    # A student's own random.py has none.
    Seeding.generator = getattr(module, "_inst", Seeding.generator)
    use_seed(Seeding.seed)


ADJUSTMENTS["random"] = seed_new_module
