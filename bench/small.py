"""Assignments so small that starting a process is most of the work, beside a loop with no sandbox."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import CORES, FAIRMARK, Figure, grade, seconds_each
from peers import quietly

CLASS_SIZE = 200
NUMBERS = [3**power for power in range(20)]
# SERIAL makes each student's file different.
FUNCTION = """\
def digit_sum(number):
    total = 0
    while number:
        number, digit = divmod(number, 10)
        total += digit
    return total


def serial():
    return SERIAL
"""
PROGRAM = FUNCTION + "\n\nprint(digit_sum(int(input())))\n"
C_PROGRAM = """\
#include <stdio.h>
int serial(void) { return SERIAL; }
int main(void) {
    long number, total = 0;
    for (scanf("%ld", &number); number; number /= 10) total += number % 10;
    printf("%ld\\n", total);
}
"""
CPP_FUNCTION = """\
#include <iostream>
#include <string>
int serial() { return SERIAL; }
int digit_sum(long number) {
    int total = 0;
    for (char digit : std::to_string(number)) total += digit - '0';
    return total;
}
"""
CPP_CLASS = """\
#include <iostream>
#include <vector>
inline int serial() { return SERIAL; }
template <class T> class Digits {
    std::vector<T> digits;
public:
    explicit Digits(T number) { for (; number; number /= 10) digits.push_back(number % 10); }
    T sum() const { T total = 0; for (T digit : digits) total += digit; return total; }
};
"""
HUGE_ANSWER = "def digit_sum(number):\n    return 'x' * 20_000_000\n"


def answer(number: int) -> int:
    return sum(map(int, str(number)))


def bare_calls(student: Path) -> None:
    checks = "".join(f"assert digit_sum({number}) == {answer(number)}\n" for number in NUMBERS)
    quietly("python3", "-B", "-c", f"from digits import digit_sum\n{checks}", cwd=student)


def bare_runs(*command: object) -> None:
    for number in NUMBERS[:10]:
        printed = subprocess.check_output(list(map(str, command)), input=f"{number}\n", text=True)
        if int(printed) != answer(number):
            sys.exit(f"{command} gave a wrong answer")


def bare_python_runs(student: Path) -> None:
    bare_runs("python3", "-B", student / "digits.py")


def bare_c_runs(student: Path) -> None:
    program = student.parent.parent / student.name
    quietly("gcc", "-O2", student / "digits.c", "-o", program, "-lm")
    bare_runs(program)


def bare_cpp(student: Path, file: str, call: str) -> None:
    """One plain build of a driver that includes the student's file, and one run."""
    program = student.parent.parent / student.name
    checks = "".join(f"assert({call.format(n)} == {answer(n)});\n" for n in NUMBERS)
    driver = program.with_suffix(".cpp")
    driver.write_text(f'#include "{student / file}"\n#include <cassert>\nint main() {{{checks}}}')
    quietly("g++", "-std=c++17", driver, "-o", program)
    quietly(program)


def bare_cpp_calls(student: Path) -> None:
    bare_cpp(student, "digits.cpp", "digit_sum({})")


def bare_cpp_steps(student: Path) -> None:
    bare_cpp(student, "digits.h", "Digits<long>({}).sum()")


CPP_STEPS = '#include "digits.h"\n' + "".join(
    f"case: {n}\n> Digits<long> digits({n});\n> digits.sum()\nreturns {answer(n)}\n"
    for n in NUMBERS
)


@dataclass
class Assignment:
    title: str
    language: str
    file: str
    source: str
    has_calls: bool
    bare_loop: Callable[[Path], None]
    least: float
    scenario: str = ""

    def write(self, home: Path, size: int) -> list[Path]:
        """The rubric and a class of right answers."""
        students = [home / "class" / f"s{serial:05}" for serial in range(size)]
        for serial, student in enumerate(students):
            student.mkdir(parents=True)
            (student / self.file).write_text(self.source.replace("SERIAL", str(serial)))
        if self.has_calls:
            function = 'function = "digit_sum(number: int) -> int"'
            cases = [f"{{ args = [{n}], returns = {answer(n)} }}" for n in NUMBERS]
        else:
            function = ""
            cases = [f'{{ stdin = "{n}\\n", stdout = "{answer(n)}" }}' for n in NUMBERS[:10]]
        name = "cases.scenario" if self.scenario else "cases.toml"
        (home / name).write_text(self.scenario or f"cases = [{', '.join(cases)}]")
        (home / "rubric.toml").write_text(
            f'format = 1\ntitle = "Digits"\ntotal = 1\nlanguages = ["{self.language}"]\n'
            f'[[problem]]\nid = "digits"\npoints = 1\n{function}\n'
            f'group = [{{ id = "all", points = 1, cases = "{name}" }}]\n'
        )
        return students

    def race(self, home: Path) -> Figure:
        students = self.write(home, CLASS_SIZE)
        rubric = ["--rubric", str(home / "rubric.toml")]
        quietly(FAIRMARK, "check", students[0], *rubric)
        sample = students[: 20 * CORES]
        before = seconds_each(self.bare_loop, sample)
        ours, _ = grade(home / "class", "--no-cache", *rubric, score=1)
        peer = (before + seconds_each(self.bare_loop, sample)) / 2
        detail = f"{peer:.3f} s, {ours:.3f} s each"
        return Figure(f"{self.title}: bare loop / fairmark", peer / ours, detail, least=self.least)


CALLS = Assignment("Python calls", "python", "digits.py", FUNCTION, True, bare_calls, 0.3)
ASSIGNMENTS = [
    CALLS,
    Assignment("Python programs", "python", "digits.py", PROGRAM, False, bare_python_runs, 1.5),
    Assignment("C programs", "c", "digits.c", C_PROGRAM, False, bare_c_runs, 0.65),
    Assignment("C++ calls", "cpp", "digits.cpp", CPP_FUNCTION, True, bare_cpp_calls, 0.67),
    Assignment(
        "C++ scenarios", "cpp", "digits.h", CPP_CLASS, False, bare_cpp_steps, 0.67, CPP_STEPS
    ),
]


def memory_with_huge_answers(home: Path, size: int) -> Figure:
    students = CALLS.write(home, size)
    (students[size // 2] / CALLS.file).write_text(HUGE_ANSWER)
    _, megabytes = grade(home / "class", "--no-cache", "--rubric", str(home / "rubric.toml"))
    results = json.loads((home / "class.out/results.json").read_text())["submissions"]
    if sum(result["score"] for result in results) != size - 1:
        sys.exit("the huge answers changed another student's mark, or got one")
    return Figure(f"own memory at {size}, one huge, MB", megabytes, "", most=200)


def figures(work: Path, large: int) -> Iterator[Figure]:
    for number, assignment in enumerate(ASSIGNMENTS):
        yield assignment.race(work / f"small-{number}")
    if large:
        yield memory_with_huge_answers(work / "huge", large)
