"""Finding what the modules of a package declare, so that adding one edits no list."""

import importlib
import pkgutil
from types import ModuleType


def modules_in(package: str) -> list[ModuleType]:
    """Imports them all, in the order of their names."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    return [importlib.import_module(name) for name in sorted(module.name for module in found)]
