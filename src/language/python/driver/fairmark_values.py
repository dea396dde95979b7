"""Values to and from their form in the driver protocol."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from fairmark_replies import to_json, without_addresses

DEEPEST = 90
LONGEST_OTHER = 500


def decode(wire: Any, hashable: bool = False) -> object:
    if isinstance(wire, list):
        items = [decode(item, hashable) for item in wire]
        return tuple(items) if hashable else items
    if not isinstance(wire, dict):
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


def encode(value: Any, depth: int = 0, within: tuple[int, ...] = ()) -> object:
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
        return str.__str__(value)
    if not isinstance(value, (list, tuple, set, frozenset, Mapping)):
        return {"other": describe(value)}
    if depth > DEEPEST or id(value) in within:
        return {"other": "..."}
    within = (*within, id(value))
    if isinstance(value, list):
        return [encode(item, depth + 1, within) for item in value]
    if isinstance(value, Mapping):
        pairs = [[encode(part, depth + 3, within) for part in pair] for pair in value.items()]
        return {"map": sorted(pairs, key=order)}
    items = [encode(item, depth + 2, within) for item in value]
    return {"tuple": items} if isinstance(value, tuple) else {"set": sorted(items, key=order)}


def order(wire: object) -> tuple[int, str]:
    first = wire[0] if isinstance(wire, list) and wire else wire
    return (first if isinstance(first, int) else 0, to_json(wire))


def describe(value: object) -> str:
    if isinstance(value, Iterator):
        return f"<{type(value).__name__} object>"
    try:
        return without_addresses(repr(value)[:LONGEST_OTHER])
    except Exception:
        return f"<{type(value).__name__} object>"
