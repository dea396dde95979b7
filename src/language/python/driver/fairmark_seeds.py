"""Seeds `random` for a case. Most code never uses it, so it is not imported until the code does."""

from __future__ import annotations

import sys

from fairmark_files import import_own
from fairmark_imports import ADJUSTMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# How many generators that were made as the code loaded are seeded again for each case.
MOST_FOLLOWERS = 100


class Seeding:
    seed = 1
    module: Any = None
    # The generators that were given no seed, and would have taken one from the system.
    followers: list[Any] = []  # noqa: RUF012
    made = 0
    on_import: Callable[[Any], None] | None = None
    seed_numpy: Callable[[int], None] | None = None


def use_seed(seed: int) -> None:
    # To set it would make Python forget where the class's attributes are.
    if seed != Seeding.seed:
        Seeding.seed = seed
    if Seeding.module is not None:
        Seeding.module._inst.seed(seed)
        Seeding.made = 0
        for generator in Seeding.followers:
            generator.seed(next_seed())
    if Seeding.seed_numpy is not None:
        Seeding.seed_numpy(seed)


def next_seed() -> int:
    Seeding.made += 1
    return Seeding.seed + (Seeding.made << 64)


def seed_new_module(module: Any) -> None:
    # A student's own random.py has none.
    if not hasattr(module, "_inst"):
        return
    seed_plainly = module.Random.seed

    def seed(generator: object, a: object = None, version: int = 2) -> None:
        if a is None and generator is module._inst:
            return
        if a is None and len(Seeding.followers) < MOST_FOLLOWERS:
            Seeding.followers.append(generator)
        seed_plainly(generator, next_seed() if a is None else a, version)

    module.Random.seed = seed
    Seeding.module, module.seed = module, module._inst.seed
    use_seed(Seeding.seed)
    if Seeding.on_import:
        Seeding.on_import(module)


ADJUSTMENTS["random"] = seed_new_module
ADJUSTMENTS["numpy.random"] = lambda module: import_own("fairmark_numpy").adjust(module)
if "random" in sys.modules:
    seed_new_module(sys.modules["random"])
