"""Runs a suite under unittest, as the result that it reports to."""

from __future__ import annotations

import os
import sys
import unittest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from fairmark_suite import SuiteDriver


class Reporter(unittest.TestResult):
    def __init__(self, driver: SuiteDriver, keys: dict[int, str], tests: list[Any]) -> None:
        super().__init__()
        self.driver, self.keys, self.tests = driver, keys, tests
        self.is_in_test = self.is_skipped = self.is_failure = False
        self.error: BaseException | None = None
        self.variant = ""

    def startTest(self, test: Any) -> None:
        self.driver.start_test(self.keys[id(test)], test._testMethodName, method_of(test))
        self.is_in_test, self.is_skipped, self.error, self.variant = True, False, None, ""

    def stopTest(self, test: Any) -> None:
        self.is_in_test = False
        if self.is_skipped and not self.error:
            return self.driver.end_test({"outcome": "skipped"})
        report = self.driver.verdicts.of_test(method_of(test), self.error, self.is_failure)
        if self.variant:
            report["note"] = f"This was with {self.variant}."
        return self.driver.end_test(report)

    def note(self, test: Any, error: BaseException | None) -> None:
        """With no error, the test was skipped."""
        if self.is_in_test:
            self.is_skipped |= error is None
            if not self.error:
                self.error, self.is_failure = error, isinstance(error, AssertionError)
            return
        # The set-up of a class or a module, as in "setUpClass (test_bank.Deposits)".
        owner = test.id().partition("(")[2].rstrip(")")
        for own in self.tests:
            if own.id().startswith(f"{owner}.") and self.driver.takes(self.keys[id(own)]):
                self.startTest(own)
                self.note(own, error)
                self.stopTest(own)

    def addError(self, test: Any, err: Any) -> None:
        self.note(test, err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err and not self.error:
            self.variant = subtest._subDescription()
            self.note(test, err[1])

    def addSkip(self, test: Any, _reason: str) -> None:
        self.note(test, None)

    def addExpectedFailure(self, test: Any, _err: Any) -> None:
        self.note(test, None)

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.note(test, AssertionError("it was expected to fail"))


def method_of(test: Any) -> Any:
    return getattr(test, test._testMethodName, None)


def flattened(suite: Any) -> Iterator[Any]:
    for member in suite:
        yield from flattened(member) if isinstance(member, unittest.TestSuite) else [member]


def collect(driver: SuiteDriver, files: list[str]) -> None:
    root = driver.target["root"]
    keys: dict[int, str] = {}
    tests: dict[str, Any] = {}
    # A file may end by running itself.
    unittest.main = lambda *_given, **_named: None  # type: ignore[assignment]
    sys.path.insert(0, root)
    for path in files:
        file = os.path.relpath(path, root).replace(os.sep, "/")
        try:
            name = file.removesuffix(".py").replace("/", ".")
            found = unittest.defaultTestLoader.loadTestsFromModule(imported(name, path))
        except unittest.SkipTest:
            continue
        except BaseException as error:
            driver.uncollected[file] = error
            continue
        for test in flattened(found):
            key = f"{file}::{type(test).__name__}::{test._testMethodName}"
            if key in tests:
                key += f"[{sum(other.startswith(key) for other in tests) + 1}]"
            keys[id(test)], tests[key] = key, test

    def run() -> None:
        chosen = [test for key, test in tests.items() if driver.takes(key)]
        unittest.TestSuite(chosen).run(Reporter(driver, keys, chosen))

    driver.serve_tests(run)


def imported(name: str, path: str) -> Any:
    """By its path, since its name may be no identifier, or that of a library's module."""
    module = sys.modules.get(name)
    if getattr(module, "__file__", None) != path:
        module = sys.modules[name] = type(sys)(name)
        module.__file__, module.__package__ = path, name.rpartition(".")[0]
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    return module
