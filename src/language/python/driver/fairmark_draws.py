"""Scripted random numbers. Each draw takes the next fraction, whichever function or generator asks.

All of `random` and `secrets` comes down to three methods, which are replaced in the classes.
"""

from __future__ import annotations

import gc
import sys

from fairmark_seeds import Seeding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

# From here up, a float cannot hold every whole number.
EXACT_FLOATS = 1 << 53

# The next is the last.
waiting: list[float] = []


def script(draws: Iterable[float]) -> None:
    waiting[:] = [*draws][::-1]
    if Seeding.on_import is None:
        Seeding.on_import = take_over
        if Seeding.module is not None:
            take_over(Seeding.module)
            replace_early_copies(Seeding.module)


def part_of(count: int) -> int:
    """Rounds as `int(random() * count)` does, so that it and `randrange` agree."""
    fraction = waiting.pop()
    if count < EXACT_FLOATS:
        return min(int(fraction * count), count - 1)
    above, below = fraction.as_integer_ratio()
    return min(count * above // below, count - 1)


def take_over(module: Any) -> None:
    shared, plain = module._inst, module.Random
    seeded_fraction, seeded_bits = plain.random, plain.getrandbits
    seeded_below = plain._randbelow

    def source(generator: object) -> object:
        return shared if isinstance(generator, module.SystemRandom) else generator

    def random(generator: object) -> float:
        return float(waiting.pop() if waiting else seeded_fraction(source(generator)))

    def getrandbits(generator: object, k: int) -> int:
        return part_of(1 << k) if waiting else int(seeded_bits(source(generator), k))

    def below(generator: object, count: int) -> int:
        return part_of(count) if waiting and count > 0 else int(seeded_below(generator, count))

    for kind in (plain, module.SystemRandom):
        kind.random, kind.getrandbits = random, getrandbits
    for kind in (plain, *plain.__subclasses__()):
        if kind._randbelow is seeded_below:
            kind._randbelow = below
    module.random, module.getrandbits = shared.random, shared.getrandbits


def replace_early_copies(module: Any) -> None:
    """The code was loaded before anyone knew of the draws, perhaps with `from random import random`."""
    # Frozen objects are not searched.
    gc.unfreeze()
    made = gc.get_objects()
    built_in: list[Any] = [each for each in made if type(each) is type(len)]
    for old in built_in:
        if old.__name__ in ("random", "getrandbits") and isinstance(old.__self__, module.Random):
            new = getattr(old.__self__, old.__name__)
            for holder in gc.get_referrers(old):
                if holder is not made:
                    replace_in(holder, old, new)
    # It remembers the attributes of classes.
    sys._clear_type_cache()


def replace_in(holder: Any, old: object, new: Callable[..., object]) -> None:
    if isinstance(holder, list):
        holder[:] = [new if item is old else item for item in holder]
    elif isinstance(holder, tuple):
        defaults = tuple(new if item is old else item for item in holder)
        for function in gc.get_referrers(holder):
            if getattr(function, "__defaults__", None) is holder:
                function.__defaults__ = defaults
    elif type(holder).__name__ == "cell":
        holder.cell_contents = new
    else:
        names = holder if isinstance(holder, dict) else getattr(holder, "__dict__", None)
        if isinstance(names, dict):
            names.update({name: new for name, value in names.items() if value is old})
