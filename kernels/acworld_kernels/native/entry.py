"""Compiling the one entry point of an engine or a program."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import cgutils, event

from acworld_kernels.native.caching import cached, fingerprint
from acworld_kernels.native.datatypes import BYTE
from acworld_kernels.native.functions import call, register, seal

Entry = Callable[[int, int, int, int], None]
"""Takes the first directory's address, the bytes between directories, their count and an opcode."""

_SIGNATURE = types.none(types.int64, types.int64, types.int64, types.int64)


def jit_enabled() -> bool:
    return not numba.config.DISABLE_JIT


class _Announcer(event.Listener):
    def __init__(self, name: str) -> None:
        self.message = f"acworld_env: compiling {name}, once; this can take a minute\n"

    def on_start(self, _: Any) -> None:
        sys.stderr.write(self.message)
        self.message = ""

    def on_end(self, _: Any) -> None:
        pass


def compile_entry(name: str, operate: Callable[[Any, int], None], sources: Iterable[Path]) -> Entry:
    """Machine code that runs `operate(world, opcode)` on consecutive worlds, without the GIL."""
    label = f"{name}_{fingerprint(sources)}"
    operate.__qualname__ = f"operate_{label}"

    def visit(address: int, opcode: int) -> None:
        """Exists only in compiled code, where an address is a world."""

    def lower_visit(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
        world = builder.inttoptr(arguments[0], BYTE.as_pointer())
        call(context, builder, operate, [world, arguments[1]])
        seal(context, operate)
        return cgutils.get_null_value(context.get_dummy_type())

    register(visit, lambda *_: types.none(types.int64, types.int64), lower_visit)
    # A copy of `_run` with its own globals: a closure's cells would enter numba's cache key.
    run = FunctionType(_run.__code__, globals() | {"_visit": visit})
    run.__qualname__ = label
    with (
        cached(run, nogil=True) as entry,
        event.install_listener("numba:compile", _Announcer(name)),
    ):
        compiled: Entry = entry.compile(_SIGNATURE)
    return compiled


_visit: Callable[[int, int], None]


def _run(first: int, stride: int, count: int, opcode: int) -> None:
    for index in range(count):
        _visit(first + index * stride, opcode)  # noqa: F821
