"""The driver for suites. It finds the tests once, and forks for each run of them."""

from __future__ import annotations

import gc
import os
import sys

import fairmark_probes
from fairmark_driver import Driver, open_descriptors
from fairmark_files import TRACED_FILES, import_own
from fairmark_json import from_json
from fairmark_replies import Reply, frame, read_line, stop, write_all
from fairmark_seeds import use_seed
from fairmark_suite_imports import SuiteImports
from fairmark_verdicts import Verdicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from fairmark_driver import Request

# Room for a framework's own frames, so that a function can go as deep as it would alone.
FRAMEWORK_FRAMES = 100


class SuiteDriver(Driver):
    """A framework's module has `collect(driver, files)`. That ends by calling `serve_tests` with a
    function that runs those of its tests which the driver `takes`.
    """

    def __init__(self) -> None:
        # Reports do not go by way of the parent, which waits for one line.
        self.reports = os.dup(2)
        super().__init__()
        self.imports: SuiteImports
        self.verdicts: Verdicts
        self.target: dict[str, Any]
        self.own_descriptors = open_descriptors()
        # Why each file of tests could not be read, by the start of their keys.
        self.uncollected: dict[str, BaseException] = {}
        self.only: dict[str, None] | None = None
        self.passed_over: set[str] = set()

    def serve(self) -> None:
        write_all(self.replies, frame("ready", {}))
        if not (line := read_line(self.requests)):
            return
        request = self.request = from_json(line)
        self.target = request["target"]
        sys.setrecursionlimit(sys.getrecursionlimit() + FRAMEWORK_FRAMES)
        sys.argv[:] = [""]
        # Loading makes little garbage, and looking for it is slow.
        gc.disable()
        try:
            # Before any file of the student's could take the place of one that it needs.
            if self.target["framework"] == "fairmark_pytest":
                import_own("fairmark_deferred").import_pytest()
            framework = import_own(self.target["framework"])
            self.imports = SuiteImports(self.target, self.console)
            self.loaded, self.verdicts = self.imports.submission, Verdicts(self.imports)
            use_seed(request["seed"])
            framework.collect(self, self.target["tests"])
        except Exception as error:
            message = f"the suite's framework failed: {type(error).__name__}: {error}"
            write_all(self.replies, frame(request["id"], {"outcome": "fault", "message": message}))

    def serve_tests(self, run_tests: Any) -> NoReturn:
        self.run_tests = run_tests
        self.examples = None
        if self.target["examples"]:
            self.examples = import_own("fairmark_doctest").Examples(self, self.target["examples"])
        self.imports.finish_collecting()
        self.prepare_to_fork(self.own_descriptors)
        gc.enable()
        write_all(self.replies, frame(self.request["id"], {"outcome": "returned"}))
        self.serve_cases()
        stop(0)

    def perform(self, request: Request) -> Reply:
        self.only = dict.fromkeys(request["only"]) if "only" in request else None
        self.passed_over = set(request["skip"])
        self.run_tests()
        if self.examples:
            self.examples.run()
        for key in [*filter(self.takes, self.only or ())]:
            if error := self.uncollected.get(key.partition("::")[0]):
                self.start_test(key, key)
                self.end_test(self.explain(error))
        if self.only is None and self.uncollected:
            return self.explain(next(iter(self.uncollected.values())))
        return {"outcome": "returned"}

    def takes(self, key: str) -> bool:
        return (self.only is None or key in self.only) and key not in self.passed_over

    def start_test(self, key: str, name: str, function: Any = None, line: int = 0) -> None:
        """`function` may have annotations, a docstring and a line."""
        self.passed_over.add(key)
        heading = {"key": key, "name": name, **self.verdicts.describe(name, function, line)}
        write_all(self.reports, frame(self.request["id"], {"test": heading}))
        self.begin(self.request)

    def end_test(self, report: Reply) -> None:
        self.start_clock(self.request)
        if os.lseek(self.watched_input, 0, os.SEEK_CUR) > 0:
            report = {"outcome": "input"}
            os.lseek(self.watched_input, 0, os.SEEK_SET)
        if TRACED_FILES:
            report.update(fairmark_probes.findings())
            for probe in fairmark_probes.probes:
                probe.forget()
        if self.loaded.left_out:
            report.setdefault("left_out", self.loaded.left_out)
        write_all(self.reports, frame(self.request["id"], {"step": report}))

    def explain(self, error: BaseException) -> Reply:
        return self.verdicts.failure(error)


def main() -> None:
    SuiteDriver().serve()
    stop(0)
