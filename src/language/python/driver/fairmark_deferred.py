"""Imports pytest without the part of the library that only its search for plugins needs."""

from __future__ import annotations

import importlib
import sys
from types import ModuleType

METADATA = "importlib.metadata"


class DeferredMetadata(ModuleType):
    """The real one brings in `email`, `zipfile` and `socket`: a tenth of a small suite's run."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        self.withdraw()
        return getattr(importlib.import_module(METADATA), name)

    def withdraw(self) -> None:
        if sys.modules.get(METADATA) is self:
            # `importlib.metadata` stays this one until the real one is imported.
            del sys.modules[METADATA]


def import_pytest() -> None:
    deferred = DeferredMetadata(METADATA)
    vars(importlib)["metadata"] = sys.modules.setdefault(METADATA, deferred)
    try:
        importlib.import_module("pytest")
    finally:
        deferred.withdraw()
