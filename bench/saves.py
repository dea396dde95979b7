"""Saving a mark and showing the next at the desk, in a large class and in a small one."""

import html
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from measure import FAIRMARK, Figure, grade, seconds
from small import CALLS

SMALL_CLASS = 20
MANUAL_PROBLEMS = 5
SAVES = SMALL_CLASS * MANUAL_PROBLEMS - 1
# A marker stops to read, and the desk then writes results.json and the pages while they go on.
PAUSE_EVERY, PAUSE_SECONDS = 10, 2.1


class Marker:
    """Asks for what the desk's page does, over one connection."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self.connection = HTTPConnection(parts.netloc)
        self.path = f"/api?{parts.query}"
        self.state: dict[str, object] = {}

    def ask(self, **action: str) -> None:
        request = {"marker": {"name": "Bench", "seat": "1"}, "action": action, **self.state}
        headers = {"Content-Type": "application/json"}
        self.connection.request("POST", self.path, json.dumps(request).encode(), headers)
        view = json.load(self.connection.getresponse())["view"]
        self.state = json.loads(html.unescape(re.findall('data-state="([^"]*)"', view)[0]))

    def save_and_go_on(self) -> None:
        self.ask(kind="score", points="1", reason="Clear")
        self.ask(kind="next")


def graded_class(home: Path, size: int) -> Path:
    CALLS.write(home, size)
    rubric = home / "rubric.toml"
    text = rubric.read_text().replace("total = 1", f"total = {1 + MANUAL_PROBLEMS}")
    for number in range(MANUAL_PROBLEMS):
        text += f'[[problem]]\nid = "part{number}"\npoints = 1\nmanual = {{ guide = "Clear?" }}\n'
    rubric.write_text(text)
    grade(home / "class", "--rubric", str(rubric), score=1)
    return home / "class.out"


def time_saves(out: Path) -> list[float]:
    """In milliseconds."""
    command = [FAIRMARK, "serve", str(out), "--no-open"]
    with subprocess.Popen(
        command, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as desk:
        try:
            marker = Marker(next(iter(desk.stdout or [])).strip())
            marker.ask(kind="next")
            times = []
            for number in range(1, SAVES + 1):
                times.append(1000 * seconds(marker.save_and_go_on))
                time.sleep(0.1 if number % PAUSE_EVERY else PAUSE_SECONDS)
        finally:
            desk.terminate()
    results = json.loads((out / "results.json").read_text())["submissions"]
    if sum(result["score"] for result in results) != len(results) + SAVES:
        sys.exit(f"the marks that were saved are not all in {out}")
    return times


def figures(work: Path, large: int) -> Iterator[Figure]:
    if not large:
        return
    few, many = (
        time_saves(graded_class(work / f"desk-{size}", size)) for size in (SMALL_CLASS, large)
    )
    ours, base = statistics.median(many), statistics.median(few)
    detail = f"{ours:.1f} ms, {base:.1f} ms"
    yield Figure(f"save and next: {large} / {SMALL_CLASS} students", ours / base, detail, most=2)
    yield Figure(f"slowest save and next at {large}, ms", max(many), "", most=100)
