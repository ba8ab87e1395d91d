"""The bridge to numba. Nothing outside this package knows that a compiler exists."""

from acworld_kernels.native.entry import compile_entry, jit_enabled
from acworld_kernels.native.functions import kernel, switch
from acworld_kernels.native.primitives import (
    bits_of,
    copy,
    float_of,
    lowest_bit,
    prefetch,
    same,
    span,
    wipe,
    wrapping_product,
)

__all__ = [
    "bits_of",
    "compile_entry",
    "copy",
    "float_of",
    "jit_enabled",
    "kernel",
    "lowest_bit",
    "prefetch",
    "same",
    "span",
    "switch",
    "wipe",
    "wrapping_product",
]
