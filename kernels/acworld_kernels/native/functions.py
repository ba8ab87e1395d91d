"""`kernel` and `switch`: plain functions that compiled code can call too.

A kernel's annotations are its compiled signature, so it is compiled once, whatever its callers
pass. All kernels go into their entry point's one LLVM module. Numba's own `register_jitable`
optimises and emits every function together with all that it calls, at each level of the call
tree, which takes several times as long.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Concatenate, ParamSpec, TypeVar, get_type_hints
from weakref import WeakKeyDictionary

from numba import types
from numba.core import cgutils, compiler
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from acworld_kernels.native import access  # noqa: F401  (registers table access with numba)
from acworld_kernels.native.datatypes import WORD, native_type

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
Lowering = Callable[[Any, Any, Any, Any], Any]

_emitted: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()
_inlined: set[Callable[..., Any]] = set()
_apart: set[Callable[..., Any]] = set()


@cache
def declared_signature(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    parameters = inspect.signature(function)
    arguments = [native_type(hints[name]) for name in parameters.parameters]
    return native_type(hints["return"])(*arguments).replace(pysig=parameters)


def register(function: Callable[..., Any], typer: Callable[..., Any], lowering: Lowering) -> None:
    """Teach numba a function: `typer` gives its signature and `lowering` emits a call."""

    class Template(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return typer(*arguments, **keywords)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(lowering)


def emit(context: Any, function: Callable[..., Any]) -> Any:
    """Put a kernel into the module being compiled, unless it is there, and describe it."""
    library = context.active_code_library
    emitted = _emitted.setdefault(library, {})
    if function not in emitted:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model, flags.forceinline = "numpy", function in _inlined
        sig = declared_signature(function)
        emitted[function] = compiler.compile_internal(
            context.typing_context, context, library, function, sig.args, sig.return_type, flags, {}
        ).fndesc
        if function in _apart:
            library.get_function(emitted[function].mangled_name).add_function_attribute("noinline")
    return emitted[function]


def seal(context: Any, root: Callable[..., Any]) -> None:
    """Hide every kernel but the root, so that no two entry points can share a symbol."""
    library = context.active_code_library
    for function, description in _emitted[library].items():
        if function is not root:
            library.get_function(description.mangled_name).linkage = "internal"


def call(context: Any, builder: Any, function: Callable[..., Any], arguments: Any) -> Any:
    sig = declared_signature(function)
    return context.call_internal(builder, emit(context, function), sig, arguments)


def kernel(function: F) -> F:
    """Let compiled code call a function. It stays an ordinary Python function.

    Kernels take and return numbers, tuples, rows, tables and blocks. They allocate nothing and do
    not recurse. Keyword arguments and defaults cost nothing at run time.
    """

    def typer(*arguments: Any, **keywords: Any) -> Any:
        inspect.signature(function).bind(*arguments, **keywords)
        return declared_signature(function)

    register(
        function, typer, lambda context, builder, _, args: call(context, builder, function, args)
    )
    return function


def inlined(function: F) -> F:
    """Copy a kernel into each of its callers, where constant arguments remove most of it."""
    _inlined.add(function)
    return function


def apart(function: F) -> F:
    """Never inline this kernel. In a loop, LLVM would precompute every case of a switch."""
    _apart.add(function)
    return function


def switch(
    cases: Mapping[Any, Callable[..., R]], otherwise: Callable[P, R]
) -> Callable[Concatenate[int, P], R]:
    """A kernel that calls `cases[code]` with its other arguments: a jump table when compiled."""

    def dispatch(code: int, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        return cases.get(code, otherwise)(*arguments, **keywords)

    def typer(*_: Any) -> Any:
        shared = declared_signature(otherwise)
        return shared.return_type(types.int64, *shared.args)

    def lowering(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
        result = cgutils.alloca_once(builder, context.get_value_type(sig.return_type))
        distinct = dict.fromkeys((otherwise, *cases.values()))
        targets = {function: builder.append_basic_block() for function in distinct}
        after = builder.append_basic_block()
        table = builder.switch(arguments[0], targets[otherwise])
        for code, function in cases.items():
            table.add_case(WORD(int(code)), targets[function])
        for function, target in targets.items():
            builder.position_at_end(target)
            builder.store(call(context, builder, function, arguments[1:]), result)
            builder.branch(after)
        builder.position_at_end(after)
        return builder.load(result)

    register(dispatch, typer, lowering)
    return dispatch
