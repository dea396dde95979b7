"""The graders that fairmark is measured against."""

import re
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
JUNIT = "/usr/share/java/junit4.jar"


def quietly(*command: object, cwd: Path = PROJECT) -> None:
    words = [str(word) for word in command]
    subprocess.run(words, cwd=cwd, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def homework_cases() -> Iterator[str]:
    for path in sorted((PROJECT / "cases/hw3").glob("*/*.toml")):
        for case in tomllib.loads(path.read_text())["cases"]:
            yield " ".join(map(str, [path.parent.name, *case["args"], case["returns"]]))
    for path in sorted((PROJECT / "cases/hw3").rglob("*.transcript")):
        text = path.read_text()
        yield " ".join(["main", *re.findall("<<(.*)>>", text), text.split()[-1]])


class TunedJunit:
    """Compiler and tests in one JVM, with C1 only, the serial collector and a class-data archive."""

    def __init__(self, work: Path) -> None:
        self.work = work
        reference = PROJECT / "reference/hw3/java"
        (work / "cases.txt").write_text("\n".join(homework_cases()))
        sources = [*(PROJECT / "bench/junit").glob("*.java"), *reference.glob("*.java")]
        quietly("javac", "-cp", JUNIT, "-d", work / "junit", *sources)
        quietly(
            "jar",
            "cf",
            work / "harness.jar",
            "Harness.class",
            "Homework3Test.class",
            cwd=work / "junit",
        )
        # An archive cannot be made with a folder on the class path, so this run has no student classes.
        self.run(reference, "ArchiveClassesAtExit", "")

    def grade(self, student: Path) -> None:
        self.run(student, "SharedArchiveFile", ":.")

    def run(self, student: Path, archive: str, classes: str) -> None:
        flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable"]
        flags += [f"-XX:{archive}={self.work / 'junit.jsa'}", f"-Dcases={self.work / 'cases.txt'}"]
        flags += [] if classes else ["-Drehearsal=true"]
        javac = ["-proc:none", "-cp", ".", "-d", ".", *student.glob("*.java")]
        class_path = f"{self.work / 'harness.jar'}:{JUNIT}{classes}"
        with tempfile.TemporaryDirectory() as folder:
            quietly("java", *flags, "-cp", class_path, "Harness", *javac, cwd=Path(folder))


def raco_test(student: Path) -> None:
    quietly("raco", "test", "lab9.rkt", cwd=student)
