"""Runs a suite under pytest, as one of its plugins."""

from __future__ import annotations

import os

import pytest  # type: ignore[import-not-found]
from fairmark_driver import open_descriptors
from fairmark_files import LIBRARY_PATH
from fairmark_verdicts import NotStarted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from fairmark_suite import SuiteDriver

# Nothing reads what these would write, and a student's printing must not fill the memory.
OPTIONS = "-qq -s --tb=no --continue-on-collection-errors --color=no"
UNUSED_PLUGINS = "cacheprovider stepwise faulthandler junitxml pastebin doctest randomly"


class Plugin:
    def __init__(self, driver: SuiteDriver) -> None:
        self.driver = driver
        self.error: BaseException | None = None
        self.has_failed = self.is_skipped = False

    def pytest_sessionstart(self) -> None:
        # pytest's own open files are no reason to load the suite anew for each run.
        self.driver.own_descriptors = open_descriptors()

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            # pytest wraps an ImportError or a SyntaxError in one of its own.
            is_wrapped = isinstance(error, node.CollectError) and error.__cause__
            cause = error.__cause__ if is_wrapped else error
            self.driver.uncollected[node.nodeid.partition("::")[0]] = cause

    @pytest.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
    def pytest_runtestloop(self, session: Any) -> None:
        self.driver.serve_tests(lambda: self.run(session))

    def run(self, session: Any) -> None:
        items = [item for item in session.items if self.driver.takes(item.nodeid)]
        for item, following in zip(items, [*items[1:], None]):
            function = getattr(item, "function", None)
            self.driver.start_test(item.nodeid, item.name, function)
            self.error, self.has_failed, self.is_skipped = None, False, False
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            if self.is_skipped and not self.has_failed:
                self.driver.end_test({"outcome": "skipped"})
                continue
            error = (self.error or AssertionError()) if self.has_failed else None
            is_failure = isinstance(error, (AssertionError, pytest.fail.Exception))
            report = self.driver.verdicts.of_test(function, error, is_failure)
            if isinstance(error, pytest.FixtureLookupError):
                report["left_out"] = (
                    f"pytest has no fixture `{error.argname}`. A plugin may be missing"
                )
            self.driver.end_test(report)

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator]
    def pytest_runtest_makereport(self, call: Any) -> Iterator[None]:
        yield
        if call.excinfo and not self.has_failed:
            self.error = call.excinfo.value

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.has_failed |= report.failed
        self.is_skipped |= report.skipped


def has_installed_plugins() -> bool:
    """pytest's own search for them takes a tenth of the whole run."""
    for folder in filter(os.path.isdir, LIBRARY_PATH):
        for name in (name for name in os.listdir(folder) if name.endswith("-info")):
            try:
                with open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:
                    if b"pytest11" in file.read():
                        return True
            except OSError:
                continue
    return False


def collect(driver: SuiteDriver, files: list[str]) -> None:
    """Only the suite's own settings and `conftest.py` count, never a student's."""
    root, main = driver.target["root"], pytest.main
    words = driver.imports.submission.words
    arguments = [*OPTIONS.split(), "-c", driver.target["settings"] or os.devnull]
    arguments += [f"--rootdir={root}", f"--confcutdir={root}", f"--basetemp={os.getcwd()}/.pytest"]
    arguments += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    if "caplog" not in words:
        arguments.append("-pno:logging")
    # A file may end by running itself.
    for runner in [pytest, *map(__import__, {"unittest"} & words)]:
        vars(runner)["main"] = lambda *_given, **_named: None
    if not has_installed_plugins():
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    code = main([*arguments, *files], plugins=[Plugin(driver)])
    # Only a `conftest.py` that fails to load brings it here.
    error = NotStarted(f"pytest did not start (exit code {int(code)})")
    driver.uncollected.update({os.path.relpath(path, root): error for path in files})
    driver.serve_tests(lambda: None)
