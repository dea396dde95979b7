"""A course's own suite, beside its framework's command once for each student with no sandbox."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import FAIRMARK, Figure, grade, seconds_each
from peers import PROJECT, quietly

CLASS_SIZE = 100
# One student in this many has a mistake.
WRONG_EVERY = 3
LAUNCHER = "org.junit.platform.console.ConsoleLauncher"
JUNIT_5_JARS = """
junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons
junit-platform-console junit-platform-engine junit-platform-launcher junit-platform-reporting
opentest4j apiguardian-api univocity-parsers picocli
"""
JUNIT_5 = ":".join(f"/usr/share/java/{name}.jar" for name in JUNIT_5_JARS.split())


@dataclass
class Suite:
    folder: str
    mistake: tuple[str, str]
    make_unique: Callable[[str, int], str]
    prepare: Callable[[Path, Path], None]
    command: list[str]

    def race(self, home: Path) -> Figure:
        course = PROJECT / "bench/suites" / self.folder
        students = [home / "class" / f"s{serial:03}" for serial in range(CLASS_SIZE)]
        for serial, student in enumerate(students):
            shutil.copytree(course / "reference", student)
            for source in student.iterdir():
                text = source.read_text()
                text = text.replace(*self.mistake) if serial % WRONG_EVERY == 1 else text
                source.write_text(self.make_unique(text, serial))
        copies = [shutil.copytree(own, home / "bare" / own.name) for own in students]
        seconds_each(lambda copy: self.prepare(course, copy), copies)
        rubric = ["--rubric", str(course / "rubric.toml")]
        quietly(FAIRMARK, "check", students[0], *rubric)
        peer = seconds_each(self.run_bare, copies)
        ours, _ = grade(home / "class", "--no-cache", *rubric)
        detail = f"{ours:.3f} s, {peer:.3f} s each"
        return Figure(f"{self.folder}: fairmark / its own command", ours / peer, detail, most=1)

    def run_bare(self, student: Path) -> None:
        ran = subprocess.run(self.command, cwd=student, capture_output=True, check=False)
        if ran.returncode != (int(student.name[1:]) % WRONG_EVERY == 1):
            sys.exit(f"{self.folder} ended with {ran.returncode} in {student}")


def copy_tests(course: Path, student: Path) -> None:
    shutil.copy(course / "test_stock.py", student)


def compile_tests(course: Path, student: Path) -> None:
    """It is not timed, though fairmark's compiling is."""
    sources = [*student.glob("*.java"), *course.glob("tests/*.java")]
    quietly("javac", "-cp", JUNIT_5, "-d", student, *sources)


SUITES = [
    Suite(
        "pytest",
        ("-= number", "-= 1"),
        lambda text, serial: f"{text}\nSERIAL = {serial}\n",
        copy_tests,
        ["python3", "-m", "pytest", "-q"],
    ),
    Suite(
        "junit5",
        ("amount > balance", "amount >= balance"),
        lambda text, serial: f"{text}\nclass Serial {{ int number = {serial}; }}\n",
        compile_tests,
        ["java", "-cp", f"{JUNIT_5}:.", LAUNCHER, "--select-class", "AccountTest"],
    ),
]


def figures(work: Path) -> Iterator[Figure]:
    for suite in SUITES:
        yield suite.race(work / suite.folder)
