"""The standard `json`, imported late and out of reach of the student's code.

Importing it takes about as long as starting Python, and a program that ends well sends no reply.
"""

from __future__ import annotations

import os
import sys

from fairmark_files import HELPER_FILES, STUDENT_FILES, stem_of

# Not `typing.TYPE_CHECKING`, since importing `typing` is as slow.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from json import JSONEncoder
    from types import ModuleType

# As it is before the student's folders are put in front.
LIBRARY_PATH = list(sys.path)

_encoder: JSONEncoder | None = None


def to_json(value: object) -> str:
    """A lone surrogate is left as it is, since fairmark would refuse its escape."""
    return encoder().encode(value)


def encoder() -> JSONEncoder:
    global _encoder
    if _encoder is None:
        _encoder = new_encoder()
    return _encoder


def new_encoder() -> JSONEncoder:
    """The student may have a json.py or a re.py of their own, imported already or yet to be."""
    their_path = sys.path
    their_modules = take_clashing_modules()
    sys.path = list(LIBRARY_PATH)
    try:
        import json

        return json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    finally:
        sys.path = their_path
        take_clashing_modules()
        sys.modules.update(their_modules)


def take_clashing_modules() -> dict[str, ModuleType]:
    """Takes out of `sys.modules` whatever has the name of a submitted file or folder.

    The standard `json` goes too, since a student who has imported it may have changed it.
    """
    paths = [*STUDENT_FILES, *HELPER_FILES]
    names = {stem_of(part) for path in paths for part in path.split(os.sep)}
    names = {"json", *names} - set(sys.builtin_module_names)
    clashing = [name for name in list(sys.modules) if name.partition(".")[0] in names]
    return {name: sys.modules.pop(name) for name in clashing}
