"""Values to and from their form in the driver protocol."""

from __future__ import annotations

import sys
from _collections_abc import Iterator, Mapping

from fairmark_json import to_json
from fairmark_replies import without_addresses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A reply may nest 100 deep.
DEEPEST = 90
LONGEST_OTHER = 500


def decode(wire: Any, hashable: bool = False) -> object:
    """`hashable` is for a set's item or a map's key, where a list must become a tuple."""
    if type(wire) is list:
        items = [decode(item, hashable) for item in wire]
        return tuple(items) if hashable else items
    if type(wire) is not dict:
        return wire
    ((tag, content),) = wire.items()
    if tag == "tuple":
        return tuple(decode(item, hashable) for item in content)
    if tag == "set":
        return (frozenset if hashable else set)(decode(item, True) for item in content)
    if tag == "map":
        return {decode(key, True): decode(item) for key, item in content}
    if tag == "int":
        return int(content)
    return float(content) if tag == "float" else content


def encode(
    value: Any, depth: int = 0, within: tuple[int, ...] = (), names_constants: bool = False
) -> object:
    """`within` has the ids of the containers around the value, to notice one that holds itself.

    Big integers and all floats go as text, so `json` meets neither a huge number nor a NaN.
    """
    # Nearly every item of every answer.
    if type(value) is str or type(value) is int and value.bit_length() < 64:
        return value
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        whole = int(value)
        return whole if whole.bit_length() < 64 else {"int": str(whole)}
    if isinstance(value, float):
        return {"float": repr(float(value))}
    if isinstance(value, str):
        # Not `str(value)`, which an enumeration of strings answers with its name.
        return str.__str__(value)
    if not isinstance(value, (list, tuple, set, frozenset, Mapping)):
        name = names_constants and name_of_constant(value)
        return {"symbol": name} if name else {"other": describe(value)}
    if depth > DEEPEST or id(value) in within:
        return {"other": "..."}
    within = (*within, id(value))
    if isinstance(value, list):
        return [encode(item, depth + 1, within, names_constants) for item in value]
    if isinstance(value, Mapping):
        pairs = [
            [encode(part, depth + 3, within, names_constants) for part in pair]
            for pair in value.items()
        ]
        return {"map": sorted(pairs, key=sort_key)}
    items = [encode(item, depth + 2, within, names_constants) for item in value]
    return {"tuple": items} if isinstance(value, tuple) else {"set": sorted(items, key=sort_key)}


def name_of_constant(value: object) -> str | None:
    constants: Any = getattr(sys.modules.get("enum"), "Enum", ())
    return getattr(value, "_name_", None) if isinstance(value, constants) else None


def sort_key(wire: object) -> tuple[int, str]:
    """The same order on every run, with whole numbers by their size."""
    first = wire[0] if isinstance(wire, list) and wire else wire
    return (first if isinstance(first, int) else 0, to_json(wire))


def describe(value: object) -> str:
    if isinstance(value, Iterator):
        return f"<{type(value).__name__} object>"
    try:
        return without_addresses(repr(value)[:LONGEST_OTHER])
    except Exception:
        return f"<{type(value).__name__} object>"
