"""Runs the examples of a text, or of a file's docstrings, on the student's code.

A file of Python is never imported. It may be the starter or a solution, whose own functions must not
stand in for the student's.
"""

from __future__ import annotations

import ast
import doctest
import os

from fairmark_files import STUDENT_FILES, stem_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from fairmark_replies import Reply
    from fairmark_suite import SuiteDriver

    Passage = tuple[str, int, list[doctest.Example]]

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Runner(doctest.DocTestRunner):
    """Keeps the first failure."""

    def __init__(self, driver: SuiteDriver) -> None:
        super().__init__(verbose=False)
        self.driver = driver
        self.report: Reply | None = None

    def report_failure(self, _out: Any, _test: Any, example: doctest.Example, got: str) -> None:
        difference = doctest.OutputChecker().output_difference(example, got, self.optionflags)
        self.keep(example, self.driver.verdicts.failure(AssertionError(difference), True))

    def report_unexpected_exception(self, _out: Any, _test: Any, example: Any, info: Any) -> None:
        self.keep(example, self.driver.explain(info[1]))

    def keep(self, example: doctest.Example, report: Reply) -> None:
        self.report = self.report or {**report, "shown": " ".join(example.source.split())}


class Examples:
    def __init__(self, driver: SuiteDriver, paths: list[str]) -> None:
        self.driver = driver
        self.files: list[tuple[str, dict[str, Any], list[Passage]]] = []
        for path in paths:
            name, text = os.path.basename(path), driver.imports.text_of(path)
            try:
                is_text = not name.endswith(".py")
                tree = ast.parse("" if is_text else text, path)
                passages = [*(paragraphs(text) if is_text else docstrings(tree, stem_of(path)))]
                self.files.append((name, self.names_for(path, tree), passages))
            except BaseException as error:
                driver.uncollected[name] = error

    def names_for(self, path: str, tree: ast.Module) -> dict[str, Any]:
        """What the file imports, and over that all that the student's file defines."""
        names: dict[str, Any] = {"__file__": path}
        for node in tree.body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                exec(compile(ast.Module([node], []), path, "exec", dont_inherit=True), names)
        submission = self.driver.imports.submission
        namesakes = (own for own in STUDENT_FILES if stem_of(own) == stem_of(path))
        own = vars(submission.module_at(next(namesakes, submission.main)))
        return {**names, **own, "__file__": path, "__name__": "__main__"}

    def run(self) -> None:
        for file, names, passages in self.files:
            for name, line, examples in passages:
                # The paragraphs of a text share their variables.
                shared = dict(names) if file.endswith(".py") else names
                if not self.driver.takes(f"{file}::{name}"):
                    if shared is names:
                        self.outcome([own for own in examples if not own.want], shared)
                    continue
                self.driver.start_test(f"{file}::{name}", name, line=line)
                self.driver.end_test(self.outcome(examples, shared))

    def outcome(self, examples: list[doctest.Example], names: dict[str, Any]) -> Reply:
        test, runner = doctest.DocTest(examples, {}, "", None, 0, None), Runner(self.driver)
        test.globs = names
        tried = runner.run(test, out=len, clear_globs=False).attempted
        return runner.report or {"outcome": "returned" if tried else "skipped"}


def docstrings(node: Any, name: str, owner: str = "") -> Iterator[Passage]:
    text = ast.get_docstring(node, clean=False) or ""
    if examples := doctest.DocTestParser().get_examples(text, name):
        yield name, getattr(node, "lineno", 1), examples
    for inner in node.body if isinstance(node, (ast.Module, ast.ClassDef)) else ():
        if isinstance(inner, DEFINITIONS):
            yield from docstrings(inner, owner + inner.name, f"{owner}{inner.name}.")


def paragraphs(text: str) -> Iterator[Passage]:
    """Each run of examples. One that expects nothing only sets up for the next."""
    run: list[doctest.Example] = []
    count = 0
    for piece in [*doctest.DocTestParser().parse(text), "\n"]:
        if isinstance(piece, doctest.Example):
            run.append(piece)
        elif piece and any(own.want or "assert" in own.source for own in run):
            count += 1
            yield f"example {count}", run[0].lineno + 1, run
            run = []


def collect(driver: SuiteDriver, _files: list[str]) -> None:
    driver.serve_tests(lambda: None)
