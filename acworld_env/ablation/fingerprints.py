"""Noticing that a user's function has changed since a study began."""

import hashlib
from collections.abc import Iterable
from functools import partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np


def fingerprint(function: Any) -> str:
    """It changes with a function's code and with the numbers that it reads from around it."""
    return hashlib.sha256(repr(_contents(function, ())).encode()).hexdigest()[:16]


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _contents(value: Any, within: tuple[Any, ...]) -> Any:
    """Addresses and line numbers are left out, since they differ from one run to the next."""
    if any(value is outer for outer in within):
        return None
    parts: Iterable[Any]
    match value:
        case None | str() | bytes() | int() | float() | np.generic():
            return value
        case np.ndarray():
            return value.tolist()
        case set() | frozenset():
            return sorted(map(repr, value))
        case list() | tuple():
            parts = value
        case dict():
            parts = value.items()
        case CodeType():
            parts = value.co_code, value.co_consts, value.co_names
        case partial():
            parts = value.func, value.args, value.keywords
        case FunctionType():
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            read = [value.__globals__.get(name) for name in _names(value.__code__)]
            parts = value.__code__, value.__defaults__, value.__kwdefaults__, cells, read
        case _:
            return getattr(value, "__name__", type(value).__name__)
    return [_contents(part, (*within, value)) for part in parts]
