"""The copy check on a large Homework 3 class, beside grading that class."""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import Figure, grade, run_watched
from peers import PROJECT

REFERENCE = PROJECT / "reference/hw3/java"
CHOSEN_NAMES = re.compile(
    r"\b(counted|turnTotal|sequences|lastRoll|board|currentPlayer|opponent|forward|from|to"
    r"|winner|holds|swap|square|piece|first|second|keyboard)\b"
)
SYLLABLES = [start + vowel for start in "bcdfglmnprstv" for vowel in "aeiou"]
STATEMENTS = [
    "serial += {0};",
    "serial = Math.max({0}, {1});",
    "if ({0} < {1}) serial ^= {2};",
    "if ({0} != {1}) {{ serial -= {2}; }} else {{ serial++; }}",
    "for (int i = 0; i < 3; i++) serial += i * {0};",
]
# One submission in this many is a renamed copy of the one before.
COPY_EVERY = 100


def expression(chance: random.Random, depth: int = 2) -> str:
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(["serial", str(chance.randrange(100)), "Math.abs(serial)"])
    sides = [expression(chance, depth - 1) for _ in range(2)]
    return f"({chance.choice(list('+-*&|^')).join(sides)})"


def own_code(chance: random.Random) -> str:
    """It changes no answer. Its result goes to a library, or it would be left out as dead."""
    lines = [
        chance.choice(STATEMENTS).format(*(expression(chance) for _ in range(3))) for _ in range(4)
    ]
    return "\n".join(["static int serial;", "static {", *lines, "Long.signum(serial);", "}"])


def write_student(folder: Path, number: int) -> None:
    naming = random.Random(f"names {number}")
    coding = random.Random(number - (number % COPY_EVERY == 1))
    names: dict[str, str] = {}

    def rename(old: re.Match[str]) -> str:
        return names.setdefault(old[0], "".join(naming.choices(SYLLABLES, k=2)) + str(len(names)))

    folder.mkdir(parents=True)
    for source in sorted(REFERENCE.iterdir()):
        opening = CHOSEN_NAMES.sub(rename, source.read_text()).rstrip().removesuffix("}")
        (folder / source.name).write_text(f"{opening}{own_code(coding)}\n}}\n")


def compare(folder: Path, size: int) -> tuple[float, float]:
    """Seconds and megabytes. Each planted copy must rank above every other pair."""
    out = folder.with_suffix(".out")
    measured = run_watched("similar", folder, "--out", out)
    planted = {(f"s{number:05}", f"s{number + 1:05}") for number in range(0, size - 1, COPY_EVERY)}
    highest = json.loads((out / "similarity.json").read_text())["pairs"][: len(planted)]
    if {(pair["a"], pair["b"]) for pair in highest} != planted:
        sys.exit(f"the planted copies do not come first among {size}")
    return measured


def figures(work: Path, large: int) -> Iterator[Figure]:
    if not large:
        return
    for name, size in [("copies", large), ("more-copies", 10 * large)]:
        for number in range(size):
            write_student(work / name / f"s{number:05}", number)
    grading = grade(work / "copies", "--no-cache", score=20)[0] * large
    took, megabytes = compare(work / "copies", large)
    detail = f"{grading:.0f} s, {took:.2f} s"
    yield Figure(f"class of {large}: grade / similar", grading / took, detail, least=50)
    yield Figure(f"similar at {large}, MB", megabytes, "", most=300)
    took, megabytes = compare(work / "more-copies", 10 * large)
    yield Figure(f"similar at {10 * large}, MB", megabytes, f"{took:.0f} s", most=2000)
