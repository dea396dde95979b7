"""Times a class, by fairmark or by a peer, and holds a figure against its target."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from peers import PROJECT

FAIRMARK = os.environ.get("FAIRMARK", str(PROJECT / "target/release/fairmark"))
CORES = len(os.sched_getaffinity(0))


@dataclass
class Figure:
    name: str
    value: float
    detail: str
    least: float = 0
    most: float = float("inf")

    def show(self) -> bool:
        is_met = self.least <= self.value <= self.most
        target = f">= {self.least:g}" if self.least else f"<= {self.most:g}"
        verdict = "ok" if is_met else "MISSED"
        print(f"{self.name:42} {self.value:7.2f}  {target:8} {verdict:7}{self.detail}", flush=True)
        return is_met


def seconds(action: Callable[[], object]) -> float:
    start = time.monotonic()
    action()
    return time.monotonic() - start


def seconds_each(grade: Callable[[Path], None], students: list[Path]) -> float:
    with ThreadPoolExecutor(CORES) as pool:
        return seconds(lambda: list(pool.map(grade, students))) / len(students)


def run_watched(*arguments: object) -> tuple[float, float]:
    """The seconds that fairmark takes, and the most megabytes that its own process holds."""
    command = [FAIRMARK, *map(str, arguments)]
    start, peak = time.monotonic(), 0.0
    with subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
            peak = max(peak, float(status.split()[0]) / 1024 if status else 0)
            time.sleep(min(0.1, (time.monotonic() - start) / 200))
    if process.returncode != 0:
        sys.exit(f"{command} ended with {process.returncode}")
    return time.monotonic() - start, peak


def grade(folder: Path, *flags: str, score: int | None = None) -> tuple[float, float]:
    """Seconds for each submission, and the most megabytes that fairmark's own process held."""
    out = folder.with_suffix(".out")
    took, peak = run_watched("grade", folder, "--out", out, *flags)
    scores = [
        result["score"] for result in json.loads((out / "results.json").read_text())["submissions"]
    ]
    if score is not None and set(scores) != {score}:
        sys.exit(f"fairmark did not give the expected marks in {folder}")
    return took / len(scores), peak
