"""Seeds NumPy's random numbers, and scripts its plain ways of drawing. An array takes a draw an item."""

from __future__ import annotations

import sys

from fairmark_draws import waiting
from fairmark_seeds import Seeding, next_seed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FRACTIONS = ("rand", "random", "random_sample")


def uniform(fractions: Any, low: Any = 0.0, high: Any = 1.0, *_: Any, **__: Any) -> Any:
    return low + fractions * sys.modules["numpy"].subtract(high, low)


def integers(fractions: Any, low: Any, high: Any = None, *_: Any, **named: Any) -> Any:
    numpy = sys.modules["numpy"]
    low, high = (0, low) if high is None else (low, high)
    count = numpy.subtract(high, low) + bool(named.get("endpoint"))
    return low + numpy.floor(fractions * count).astype(int)


def choice(
    fractions: Any,
    a: Any,
    size: Any = None,
    replace: bool = True,
    p: Any = None,
    *_: Any,
    **__: Any,
) -> Any:
    numpy = sys.modules["numpy"]
    items = numpy.arange(a) if numpy.ndim(a) == 0 else numpy.asarray(a)
    weights = numpy.ones(len(items)) if p is None else numpy.array(p, float)
    places = []
    for fraction in fractions.flat:
        totals = weights.cumsum()
        places.append(totals.searchsorted(fraction * totals[-1], "right"))
        weights[places[-1]] *= replace
    return items[numpy.array(places, int).reshape(fractions.shape)]


def scripted(original: Any, place: Callable[..., Any] | None, is_method: bool) -> Any:
    """`place` turns fractions into a result. The seeded result gives their number and its type."""

    def draw(*given: Any, **named: Any) -> Any:
        numpy = sys.modules["numpy"]
        seeded = original(*given, **named)
        if not waiting:
            return seeded
        shape = numpy.shape(seeded)
        if place is choice:
            items = named["a"] if "a" in named else given[is_method]
            shape = shape[: len(shape) - max(numpy.ndim(items) - 1, 0)]
        fractions = numpy.array(numpy.random.mtrand._rand.random_sample(shape))
        for position in range(min(fractions.size, len(waiting))):
            fractions.flat[position] = waiting.pop()
        result = place(fractions, *given[is_method:], **named) if place else fractions
        return type(seeded)(result) if type(seeded) in (int, float) else numpy.asarray(result)[()]

    return draw


def adjust(module: Any) -> None:
    ways = {**dict.fromkeys(FRACTIONS), "uniform": uniform, "choice": choice}
    for name, place in {**ways, "randint": integers}.items():
        setattr(module, name, scripted(getattr(module, name), place, False))
    plain, make = module.Generator, module.default_rng
    methods = {
        name: scripted(getattr(plain, name), place, True)
        for name, place in {**ways, "integers": integers}.items()
        if hasattr(plain, name)
    }
    generator = type("Generator", (plain,), methods)

    def default_rng(seed: Any = None) -> Any:
        if isinstance(seed, plain):
            return seed
        return generator(make(next_seed() if seed is None else seed).bit_generator)

    module.default_rng = default_rng
    seed_plainly = module.seed
    Seeding.seed_numpy = lambda seed: seed_plainly(seed % (1 << 32))
    Seeding.seed_numpy(Seeding.seed)
