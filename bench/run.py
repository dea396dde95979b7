"""Times fairmark beside its peers in one run. Exits with 1 if a ratio misses its target."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import copies
import saves
import small
import suites
from measure import CORES, FAIRMARK, Figure, grade, seconds, seconds_each
from peers import PROJECT, TunedJunit, quietly, raco_test

REPEATS = 7


def make_class(folder: Path, model: Path, size: int) -> list[Path]:
    """Copies of a right answer that all compile differently, so that nothing can be shared."""
    students = [folder / f"s{number:05}" for number in range(size)]
    for number, student in enumerate(students):
        shutil.copytree(model, student)
        for source in student.glob("*.java"):
            opening = source.read_text().rstrip().removesuffix("}")
            source.write_text(f"{opening} static int serial() {{ return {number}; }} }}\n")
        for source in student.glob("*.rkt"):
            source.write_text(f"{source.read_text()}\n(define SERIAL {number})\n")
    return students


def watch_seconds(student: Path) -> float:
    command = [FAIRMARK, "check", str(student), "--watch"]
    with subprocess.Popen(
        command, cwd=PROJECT, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:

        def await_report() -> None:
            next(line for line in process.stdout or [] if line.startswith("Total"))

        def save(source: Path) -> None:
            source.write_text(source.read_text() + "// saved\n")
            await_report()

        await_report()
        times = [
            seconds(lambda: save(student / "ToadsAndFrogsSolver.java")) for _ in range(REPEATS)
        ]
        process.kill()
    return statistics.median(times)


def homework(work: Path, mixed: Path | None, large: int) -> Iterator[Figure]:
    junit = TunedJunit(work)
    reference = PROJECT / "reference/hw3/java"
    students = make_class(work / "class", reference, 200)

    def check() -> None:
        quietly(FAIRMARK, "check", students[0])

    check()
    pairs = [(seconds(check), seconds(lambda: junit.grade(students[0]))) for _ in range(REPEATS)]
    ours, alone = (statistics.median(times) for times in zip(*pairs))
    yield Figure("cold check / JUnit", ours / alone, f"{ours:.2f} s, {alone:.2f} s", most=1.25)
    ours = watch_seconds(students[0])
    yield Figure(
        "report after a save / JUnit", ours / alone, f"{ours:.2f} s, {alone:.2f} s", most=0.5
    )

    before = seconds_each(junit.grade, students[: 8 * CORES])
    fresh, _ = grade(work / "class", "--no-cache", score=20)
    peer = (before + seconds_each(junit.grade, students[: 8 * CORES])) / 2
    yield Figure(
        "class of 200: JUnit / fairmark", peer / fresh, f"{peer:.3f} s, {fresh:.3f} s each", least=5
    )
    again, _ = grade(work / "class", score=20)
    yield Figure(
        "first run / unchanged regrade", fresh / again, f"{again * 1000:.1f} ms each", least=20
    )

    if mixed:
        shutil.copytree(mixed, work / "mixed", copy_function=shutil.copyfile)
    else:
        for model in (PROJECT / "examples/class").iterdir():
            for student in make_class(work / model.name, model, 9):
                shutil.move(student, work / "mixed" / f"{model.name}-{student.name}")
    each, _ = grade(work / "mixed", "--no-cache")
    yield Figure("faulty class / right class", each / fresh, f"{each:.3f} s each", most=3)

    if large:
        make_class(work / "large", reference, large)
        each, megabytes = grade(work / "large", "--no-cache", score=20)
        yield Figure(
            f"class of {large} / class of 200", each / fresh, f"{each:.3f} s each", most=1.2
        )
        yield Figure(f"own memory at {large}, MB", megabytes, "", most=200)


def lab(work: Path) -> Iterator[Figure]:
    students = make_class(work / "lab", PROJECT / "reference/lab9/racket", 8 * CORES)
    quietly(FAIRMARK, "check", students[0], "--rubric", "rubric.lab9.toml")
    peer = seconds_each(raco_test, students)
    ours, _ = grade(work / "lab", "--no-cache", "--rubric", "rubric.lab9.toml", score=15)
    yield Figure(
        "Lab 9: fairmark / raco test", ours / peer, f"{ours:.2f} s, {peer:.2f} s each", most=1.5
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--large", type=int, default=2000, help="the size of the large class; 0 leaves it out"
    )
    parser.add_argument(
        "--mixed", type=Path, help="a Homework 3 class with faults, in place of the sample class"
    )
    parser.add_argument(
        "--only",
        choices=["small", "homework", "lab", "suites", "desk", "similar"],
        help="measure one part",
    )
    options = parser.parse_args()
    # A version manager's shim starts slowly, which would flatter fairmark beside a bare loop.
    os.environ["PATH"] = f"/usr/bin:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        parts = {
            "small": small.figures(work, options.large),
            "homework": homework(work, options.mixed, options.large),
            "lab": lab(work),
            "suites": suites.figures(work),
            "desk": saves.figures(work, options.large),
            "similar": copies.figures(work, options.large),
        }
        chosen = [parts[options.only]] if options.only else parts.values()
        met = [figure.show() for figure in chain(*chosen)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
