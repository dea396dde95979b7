"""Puts the student's definitions in a scenario's scope, whichever files they are in.

Nothing of the student's runs until a case asks for it, and then only what that case needs.
"""

from __future__ import annotations

import _ast as ast
import builtins
import os
import sys
from _frozen_importlib_external import PathFinder

from fairmark_changes import bound_by, called_name, run_at_once
from fairmark_files import (
    ALL_FILES,
    HELPER_FILES,
    LIBRARY_PATH,
    PROVIDED_FILES,
    STUDENT_FILES,
    compile_file,
    import_root,
    is_library_module,
    open_imports,
    package_of,
    stem_of,
)
from fairmark_loading import DEFINITIONS, IMPORTS, Loaded, Module, mentions_in_files, undotted
from fairmark_probes import hook_imports, own_nodes
from fairmark_replies import TooNested
from fairmark_trees import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from types import ModuleType
    from typing import Any

    from fairmark_scripts import Script

# To come to one of these is to try a class out, as to call a graded function is to try that.
CONSTRUCTORS = {"__init__", "__new__"}
UNREADABLE = (SyntaxError, TooNested, RecursionError, MemoryError)


class Contents:
    """What one file has at its top level, read without running it."""

    def __init__(self, path: str) -> None:
        self.definitions: set[str] = set()
        self.variables: set[str] = set()
        self.imports: list[str] = []
        # The functions and methods, at any depth, that have a `return` with a value.
        self.givers: set[str] = set()
        self.is_broken = False
        try:
            tree: Any = compile_file(path, ast.PyCF_ONLY_AST)
        except UNREADABLE:
            self.guess(path)
            return
        for function in walk(tree):
            inside = own_nodes(function) if isinstance(function, ast.FunctionDef) else ()
            if any(isinstance(node, ast.Return) and node.value for node in inside):
                self.givers.add(getattr(function, "name", ""))
        for statement in tree.body:
            if isinstance(statement, ast.Import):
                self.imports += [alias.name for alias in statement.names]
            elif isinstance(statement, ast.ImportFrom) and not statement.level:
                self.imports.append(statement.module or "")
            for node in run_at_once(statement):
                if not isinstance(node, IMPORTS):
                    names = self.definitions if isinstance(node, DEFINITIONS) else self.variables
                    names.update(bound_by(node))

    def guess(self, path: str) -> None:
        self.is_broken = True
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            for line in file:
                if line.startswith(("class ", "def ")):
                    self.definitions.update(line.replace("(", " ").replace(":", " ").split()[1:2])


class Submission(Loaded):
    """`modules` has the rubric's names for the first file, and `words` those of all the cases."""

    def __init__(self, modules: list[str], words: list[str]) -> None:
        self.modules, self.words = modules, set(words)
        self.main = next(iter(ALL_FILES))
        self.main_names = {name.lower() for name in (*modules, stem_of(self.main), "student")}
        open_imports(self.main)
        hook_imports(self.run_file)
        # In the order in which they are searched. What is in a provided package must be imported.
        loose = (path for path in PROVIDED_FILES if import_root(path) == os.path.dirname(path))
        self.contents = {path: Contents(path) for path in (*HELPER_FILES, *STUDENT_FILES, *loose)}
        self.asked_by_course = mentions_in_files([*HELPER_FILES, *PROVIDED_FILES])
        self.family: list[Module] = []
        self.loaded: dict[str, ModuleType] = {}
        self.compiled: dict[str, Module] = {}
        self.script: Script
        self.wanted: set[str] = set()
        self.left_out = ""

    def prepare(self) -> None:
        """Does once what each case would otherwise do for itself."""
        for path, contents in self.contents.items():
            for name in contents.imports if path == self.main or path not in STUDENT_FILES else ():
                try:
                    if not is_submitted(name.partition(".")[0]):
                        __import__(name)
                except Exception:  # noqa: S112
                    continue  # The cases that need it will say so.
        try:
            if self.main in STUDENT_FILES:
                self.compiled[self.main] = Module(self.main, {}, [])
        except UNREADABLE:
            self.contents[self.main].is_broken = True

    def begin(self, script: Script) -> None:
        self.script = script
        named = script.free.union(*script.taken.values())
        self.wanted = {name for name in named if self.home_of(name)}

    def gives_value(self, statement: ast.stmt) -> bool:
        """Whether a None from it is an answer, as from `find`, or only the lack of one."""
        call = getattr(statement, "value", None)
        if not isinstance(call, ast.Call):
            return True
        return any(called_name(call) in own.givers for own in self.contents.values())

    def home_of(self, name: str) -> str | None:
        """The file that has it. A variable such as `sum` or `list` does not hide Python's own."""
        contents = self.contents.items()
        homes = [path for path, own in contents if name in own.definitions]
        if name not in vars(builtins):
            homes += [path for path, own in contents if name in own.variables]
        if not homes or homes[0] in HELPER_FILES:
            return next(iter(homes), None)
        # Of several files with one definition, the first file's import says which is meant.
        main = self.compiled.get(self.main)
        is_passed_on = main and any(name in each.imported for each in main.statements)
        return self.main if is_passed_on else homes[0]

    def run_file(self, path: str, namespace: dict[str, Any]) -> None:
        """Runs what the case needs of one of the student's files."""
        module = self.compiled.get(path)
        if module is None or module.family is self.family:
            module = Module(path, namespace, [])
        asked = self.asked_by_course.union(*(user.mentions() for user in self.family))
        functions = self.contents[path].definitions & (self.wanted | self.words)
        module.graded = module.classes | functions | CONSTRUCTORS
        module.namespace, module.family = namespace, self.family
        self.family.append(module)
        self.loaded.setdefault(path, sys.modules[namespace["__name__"]])
        module.provide(self.wanted | undotted(asked) & module.bodies.keys() | self.taken_from(path))
        wanted = self.wanted | (self.script.attributes - module.variables)
        if module.may_lack_set_up(wanted):
            set_up = module.set_up_for(wanted)
            set_up.complete()
            self.left_out = self.left_out or set_up.left_out() or set_up.added(True)

    def taken_from(self, path: str) -> set[str]:
        """The variables that other code may want. Only a file that imports this one can."""
        users = (user.mentions() for user in self.family[:-1])
        asked = undotted(set().union(*users))
        if HELPER_FILES or any(
            stem_of(path) in self.contents[own].imports for own in self.course()
        ):
            asked |= undotted(self.asked_by_course)
        return asked

    def course(self) -> Iterable[str]:
        return (path for path in self.contents if path not in STUDENT_FILES)

    def module_at(self, path: str) -> ModuleType:
        if path in self.loaded:
            return self.loaded[path]
        name = stem_of(path)
        if getattr(sys.modules.get(name), "__file__", None) == path:
            return sys.modules[name]
        if path in HELPER_FILES:
            self.module_at(self.main)
        # A file called queue.py must still be able to import the real queue.
        if is_library_module(name) or name in sys.modules:
            name = "student" if path == self.main else f"student_{name}"
        module = type(sys)(name)
        module.__file__, module.__package__ = path, package_of(path)
        names = [name, *self.other_names()] if path == self.main else [name]
        sys.modules.update(dict.fromkeys(names, module))
        try:
            if path in STUDENT_FILES:
                self.run_file(path, vars(module))
            else:
                exec(compile_file(path), vars(module))  # type: ignore[arg-type]
        except BaseException:
            for each in names:
                sys.modules.pop(each, None)
            raise
        return self.loaded.setdefault(path, module)

    def other_names(self) -> list[str]:
        """Those by which the course's code may import the first file."""
        return [
            name for name in self.main_names if not is_installed(name) and not is_submitted(name)
        ]

    def look_up(self, name: str) -> object:
        """Raises KeyError for a name that no file defines."""
        home = self.home_of(name)
        if home is None:
            if self.main in self.contents and self.contents[self.main].is_broken:
                self.module_at(self.main)
            raise KeyError(name)
        return vars(self.module_at(home))[name]

    def import_for_script(
        self, name: str, _own: Any = None, _local: Any = None, names: Any = (), level: int = 0
    ) -> object:
        """Stands for `__import__`, and finds the student's module under the course's name for it."""
        module = self.stand_in(name) or __import__(name, {}, {}, names, level)
        is_own = getattr(module, "__file__", None) in STUDENT_FILES
        for each in names or ():
            is_elsewhere = is_own and each != "*" and not hasattr(module, each)
            if is_elsewhere or self.is_pasted(module, each):
                try:
                    holder = type(sys)(name)
                    setattr(holder, each, self.look_up(each))
                    return holder
                except KeyError:
                    raise NameError(f"name '{each}' is not defined") from None
        return module

    def is_pasted(self, module: object, name: str) -> bool:
        """Whether the student copied this class of the course's, in place of importing it."""
        path, home = getattr(module, "__file__", ""), self.home_of(name)
        if path not in PROVIDED_FILES or home not in STUDENT_FILES:
            return False
        importers = (own for own in STUDENT_FILES if stem_of(path) in self.contents[own].imports)
        is_class = isinstance(getattr(module, name, None), type)
        return is_class and name in self.contents[home].definitions and not any(importers)

    def stand_in(self, name: str) -> ModuleType | None:
        """The student's file that is meant, where a plain import would not find it."""
        top = name.partition(".")[0]
        taken = self.script.taken.get(name, set())
        homes = [*filter(None, map(self.home_of, sorted(taken)))]
        is_main = name.lower() in self.main_names
        if is_installed(top):
            # A file that happens to be called math.py is not what `import math` means.
            is_meant = name in self.modules or self.main in homes or "*" in taken
            return self.module_at(self.main) if is_main and is_meant else None
        if is_submitted(top):
            return None
        home = self.main if is_main else next(iter(homes), self.main if "*" in taken else None)
        return self.module_at(home) if home else None


class Fallback(dict):  # type: ignore[type-arg]
    """A scenario's `__builtins__`. Its variables stay its own, and it sees the student's change."""

    def __init__(self, submission: Submission) -> None:
        super().__init__(vars(builtins), __import__=submission.import_for_script)
        self.submission = submission
        for name in submission.wanted:
            self.pop(name, None)

    def __missing__(self, name: str) -> object:
        return self.submission.look_up(name)


def is_installed(name: str) -> bool:
    return is_library_module(name) or is_found(name, LIBRARY_PATH)


def is_submitted(name: str) -> bool:
    """Whether an import would find it among the student's files or the course's."""
    return is_found(name, [folder for folder in sys.path if folder not in LIBRARY_PATH])


def is_found(name: str, folders: Sequence[str]) -> bool:
    return PathFinder.find_spec(name, folders) is not None
