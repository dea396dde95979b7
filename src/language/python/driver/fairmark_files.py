"""The submission's files: where their copies lie, and how they are compiled and imported."""

from __future__ import annotations

import os
import sys
from _frozen_importlib_external import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The first entry is the driver's own folder, which the student has no use for.
LIBRARY_PATH = sys.path[1:]
DRIVER_FOLDER = os.path.dirname(__file__)
TOP_PACKAGE = "submitted"

# From the path of each file's copy to the name that its author knows. The first holds the target.
ALL_FILES: dict[str, str] = {}
STUDENT_FILES: dict[str, str] = {}
PROVIDED_FILES: dict[str, str] = {}
HELPER_FILES: dict[str, str] = {}
OWNERS = {"student": STUDENT_FILES, "provided": PROVIDED_FILES, "helper": HELPER_FILES}
# Those that get probes, and what for: "recursion", "steps" or both.
TRACED_FILES: set[str] = set()
PROBE_KINDS: set[str] = set()


def read_settings() -> None:
    for line in os.environ.pop("FAIRMARK_FILES", "").split("\n")[:-1]:
        owner, path, name = line.split("\t")
        path = os.path.normpath(path)
        ALL_FILES[path] = OWNERS[owner][path] = name
    PROBE_KINDS.update(os.environ.pop("FAIRMARK_PROBES", "").split())
    if PROBE_KINDS:
        TRACED_FILES.update(STUDENT_FILES)


def import_own(name: str) -> Any:
    """A module of the driver's that few submissions need, and so is not imported at the start."""
    if name in sys.modules:
        return sys.modules[name]
    sys.path.insert(0, DRIVER_FOLDER)
    try:
        return __import__(name)
    finally:
        sys.path.remove(DRIVER_FOLDER)


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def is_notebook(path: str) -> bool:
    return ".ipynb" in os.path.basename(ALL_FILES.get(path, "")).lower()


def is_library_module(name: str) -> bool:
    if hasattr(sys, "stdlib_module_names"):
        return name in sys.stdlib_module_names
    # Python 3.9 has no such list.
    return name in sys.builtin_module_names or PathFinder.find_spec(name, LIBRARY_PATH) is not None


def import_root(path: str) -> str:
    """The folder of the file, or of the outermost package that it is in."""
    folder = os.path.dirname(path)
    while os.path.join(folder, "__init__.py") in ALL_FILES:
        folder = os.path.dirname(folder)
    return folder


def package_of(path: str) -> str:
    """The `__package__` that lets a file's relative imports work, whatever its folder is called."""
    if path not in STUDENT_FILES:
        return ""
    top = os.path.commonpath([*map(import_root, STUDENT_FILES)])
    sys.modules.setdefault(TOP_PACKAGE, type(sys)(TOP_PACKAGE)).__path__ = [top]
    return TOP_PACKAGE + os.path.dirname(path)[len(top) :].replace(os.sep, ".")


def open_imports(main: str) -> None:
    """Lets the student's files import each other, and hide library modules as they would."""
    files = [main, *STUDENT_FILES, *HELPER_FILES]
    folders = [os.path.dirname(path) for path in files]
    # A folder's parent lets it be imported as a package.
    folders = list(dict.fromkeys([*folders, *map(os.path.dirname, folders)]))
    if is_library_module(stem_of(main)):
        # A file called random.py that imports random does not mean itself.
        sys.path[:] = LIBRARY_PATH + folders
    else:
        sys.path[:] = folders + LIBRARY_PATH
    for path in PROVIDED_FILES:
        # A package's own types.py must not hide the library's.
        if os.path.dirname(path) == os.path.dirname(main):
            files.append(path)
        elif (root := import_root(path)) not in sys.path:
            sys.path.append(root)
    # The driver may have imported opcode already, which would hide a student's opcode.py.
    for path in files[1:]:
        if path != main and stem_of(path) not in (*sys.builtin_module_names, "os"):
            sys.modules.pop(stem_of(path), None)


def compile_file(path: str, flags: int = 0) -> object:
    """Compiles from bytes, so that Python itself goes by a `# coding:` comment."""
    with open(path, "rb") as file:
        source = file.read()
    if is_notebook(path) and source.startswith(b"# ---- cell "):
        source = import_own("fairmark_notebook").compilable(source, path)
    try:
        return compile(source, path, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        error.filename = path
        raise
    except ValueError as error:
        # Older versions of Python raise this for a NUL in the file.
        raise SyntaxError(str(error), (path, 1, 1, "")) from None
