"""Stands between a suite's imports and the student's files.

It finds a file under the course's name for it and leaves out its trial code. What cannot be imported
gets a placeholder, so that it costs only the tests that use it.
"""

from __future__ import annotations

import _ast as ast
import builtins
import os
import sys

from fairmark_files import STUDENT_FILES, import_own, stem_of
from fairmark_probes import compiled
from fairmark_replies import Reply
from fairmark_scope import Submission, is_installed, is_submitted
from fairmark_scripts import Script
from fairmark_trees import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType
    from typing import Any, NoReturn

    from fairmark_console import Console

USES = (
    "call getitem setitem iter len bool eq ne lt le gt ge add radd sub rsub mul rmul truediv str "
    "int float index contains instancecheck subclasscheck enter"
)


class Absent(Exception):
    """A test used something that could not be imported. `cause` is why, if there is more to say."""

    def __init__(self, module: str, name: str, cause: BaseException | None) -> None:
        super().__init__(name)
        self.module, self.name, self.cause = module, name, cause

    def report(self) -> Reply:
        reply: Reply = {"outcome": "blocked", "kind": "not-found"}
        if isinstance(self.cause, ModuleNotFoundError):
            story = f"The tests import {self.module}, which was not handed in and is not installed"
            return {**reply, "message": f"No file is called {self.module}.py.", "left_out": story}
        return {
            **reply,
            "message": f"{self.module} does not define {self.name}.",
            "lacks": self.name,
        }


class Placeholder:
    """Fails whatever uses it."""

    def __init__(self, imports: SuiteImports, absence: Absent) -> None:
        self.fairmark_imports, self.fairmark_absence = imports, absence

    def fairmark_use(self, *_given: object, **_named: object) -> NoReturn:
        self.fairmark_imports.used_absence = self.fairmark_absence
        raise self.fairmark_absence.with_traceback(None)

    def __getattr__(self, name: str) -> Placeholder:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (type("Missing", (), {"__new__": self.fairmark_use}),)

    __hash__ = object.__hash__


for use in USES.split():
    setattr(Placeholder, f"__{use}__", Placeholder.fairmark_use)


class TestedSubmission(Submission):
    def __init__(self, target: dict[str, Any], console: Console) -> None:
        self.console = console
        self.plain_streams = self.streams()
        framework = dict(sys.modules)
        super().__init__(target["modules"], target["words"])
        sys.modules.update({n: m for n, m in framework.items() if "test" in n.partition(".")[0]})
        self.script = Script("", [])
        self.script.attributes = self.words
        self.wanted = {name for name in self.words if self.home_of(name)}

    def streams(self) -> list[object]:
        is_doctests = type(sys.stdout).__module__ == "doctest"
        stdout = self.console.stdout if is_doctests else sys.stdout
        return [sys.stdin, stdout, builtins.input, builtins.print]

    def run_file(self, path: str, namespace: dict[str, Any]) -> None:
        """A test that feeds a file, listens to it or reloads it means to run it as a script."""
        if self.streams() != self.plain_streams or path in self.loaded:
            exec(compiled(path), namespace)
            return
        stdout, sys.stdout = sys.stdout, self.console.stdout
        # As for calls, a prompt that is met while loading ends only its own statement.
        end_case, self.console.end_case = self.console.end_case, None
        offset = os.lseek(self.console.watched_input, 0, os.SEEK_CUR)
        try:
            super().run_file(path, namespace)
        finally:
            sys.stdout, self.console.end_case = stdout, end_case
            os.lseek(self.console.watched_input, offset, os.SEEK_SET)


class SuiteImports:
    def __init__(self, target: dict[str, Any], console: Console) -> None:
        self.is_students = target["is_students"]
        self.files: set[str] = set(target["files"])
        self.has_absences = False
        self.used_absence: Absent | None = None
        # Why a module that was to give all its names gave none.
        self.star_trouble: BaseException | None = None
        self.plain_import = builtins.__import__
        self.submission = submission = TestedSubmission(target, console)
        sys.path[:0] = sorted({os.path.dirname(path) for path in target["tests"]} - set(sys.path))
        sys.meta_path.append(self)
        if "gradescope_utils" in submission.words:
            import_own("fairmark_gradescope").install()
        builtins.__import__ = self.import_for_test  # type: ignore[assignment]

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> Any:
        """The last of the finders: the rubric's `module` is the first file, whatever it is called."""
        if name not in self.submission.modules:
            return None
        spec = next(filter(None, (self.spec_from(finder) for finder in sys.meta_path)), None)
        if spec:
            spec.name = spec.loader.name = name
        return spec

    def spec_from(self, finder: Any) -> Any:
        main = self.submission.main
        return finder is not self and finder.find_spec(stem_of(main), [os.path.dirname(main)])

    def import_for_test(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> object:
        """Stands for `__import__`."""
        if level or not globals or globals.get("__file__") not in self.files:
            return self.plain_import(name, globals, locals, fromlist, level)
        names, frame = [*(fromlist or ())], sys._getframe(1)
        try:
            module = self.stand_in(name, names) or self.plain_import(name, {}, {}, fromlist, 0)
        except Exception as error:
            is_library = name.partition(".")[0] in sys.modules and name not in self.own_names()
            if is_library or self.has_way_round(frame):
                raise
            return self.in_place_of_module(name, names, error)
        if getattr(module, "__file__", None) not in STUDENT_FILES:
            return module
        lacked = [each for each in names if each != "*" and not hasattr(module, each)]
        if not lacked or self.has_way_round(frame):
            return module
        holder = type(sys)(name)
        vars(holder).update(vars(module), **{each: self.found_for(name, each) for each in lacked})
        return holder

    def own_names(self) -> set[str]:
        return {*map(stem_of, STUDENT_FILES), *self.submission.modules}

    def stand_in(self, name: str, names: list[str]) -> ModuleType | None:
        """The student's file that is meant, where a plain import would not find it."""
        top, submission = name.partition(".")[0], self.submission
        if (top in sys.modules or is_installed(top)) and name not in self.own_names():
            return None
        if not names and not is_submitted(top):
            text = "\n".join(map(self.text_of, sorted(self.files)))
            names = [word for word in submission.wanted if f"{top}.{word}" in text]
        submission.script.taken = {name: set(names)}
        module = submission.stand_in(name)
        if module and not is_installed(top):
            sys.modules.setdefault(name, module)
        return module

    def found_for(self, module: str, name: str) -> object:
        """It may be in another of the student's files."""
        try:
            return self.submission.look_up(name)
        except KeyError:
            troubles = (own.troubles.get(name) for own in self.submission.family)
            return self.placeholder(Absent(module, name, next(filter(None, troubles), None)))
        except Exception as error:
            return self.placeholder(Absent(module, name, error))

    def in_place_of_module(self, name: str, names: list[str], error: Exception) -> object:
        if "*" in names:
            self.star_trouble = Absent(name, name, error)
            return type(sys)(name)
        return self.placeholder(Absent(name, name, error))

    def placeholder(self, absence: Absent) -> Placeholder:
        self.has_absences = True
        return Placeholder(self, absence)

    def absence_behind(self, value: object) -> Absent | None:
        return value.fairmark_absence if type(value) is Placeholder else None

    def has_way_round(self, frame: FrameType) -> bool:
        """Whether the import stands in a `try` that goes on without it."""
        path = frame.f_code.co_filename
        text = self.text_of(path) if path in self.files else ""
        for node in walk(compile(text, path, "exec", ast.PyCF_ONLY_AST, True)):
            if isinstance(node, ast.Try) and node.handlers:
                is_inside = node.lineno <= frame.f_lineno < node.handlers[0].lineno
                if is_inside and not isinstance(node.handlers[0].body[-1], ast.Raise):
                    return True
        return False

    def text_of(self, path: str) -> str:
        with open(path, encoding="utf-8") as file:
            return file.read()

    def cause_of(self, error: BaseException) -> BaseException:
        if type(error) is NameError and self.star_trouble:
            error = self.star_trouble
        if not isinstance(error, Absent) or error.cause is None:
            return error
        # A library that the student's own file imports is their own line's matter.
        is_its_file = getattr(error.cause, "name", None) == error.module.partition(".")[0]
        return (
            error if isinstance(error.cause, ModuleNotFoundError) and is_its_file else error.cause
        )

    def finish_collecting(self) -> None:
        """A student's tests may stand beside their own solution, which gives way to the course's."""
        for module in [*sys.modules.values()] if self.is_students else ():
            own = getattr(module, "__dict__", {})
            for name in [*own] if own.get("__file__") in self.files else ():
                home = self.submission.home_of(name)
                if home and name in self.submission.contents[home].definitions:
                    own[name] = own[name] if is_test(name) else self.found_for(stem_of(home), name)


def is_test(name: str) -> bool:
    return name.lower().startswith("test")
