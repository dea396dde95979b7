"""JSON by the library's own C codec. The `json` package around it takes longer to import than Python
takes to start, and is a name that the student's code can replace or change.
"""

from __future__ import annotations

from _json import encode_basestring, make_encoder, make_scanner

# Not `typing.TYPE_CHECKING`, since `typing` is as slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ScannerSettings:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


scan = make_scanner(ScannerSettings)  # type: ignore[arg-type]
# No check for cycles, fallback or indent; compact; unsorted; no key skipped and no NaN.
encode = make_encoder(None, repr, encode_basestring, None, ":", ",", False, False, False)


def from_json(line: bytes) -> Any:
    return scan(line.decode(), 0)[0]


def to_json(value: object) -> str:
    """A lone surrogate is left as it is, since fairmark would refuse its escape."""
    return "".join(encode(value, 0))
