"""The bridge to numba. Nothing outside this package knows that a compiler exists."""

from acworld_kernels.native.entry import compile_entry, jit_enabled
from acworld_kernels.native.functions import apart, inlined, kernel, switch
from acworld_kernels.native.hints import either, next_copy, prefetch, prefetch_next, rarely
from acworld_kernels.native.lookups import lookup
from acworld_kernels.native.primitives import (
    bits_of,
    copy,
    float_of,
    lowest_bit,
    places_of,
    span,
    wipe,
    wrapping_product,
)

__all__ = [
    "apart",
    "bits_of",
    "compile_entry",
    "copy",
    "either",
    "float_of",
    "inlined",
    "jit_enabled",
    "kernel",
    "lookup",
    "lowest_bit",
    "next_copy",
    "places_of",
    "prefetch",
    "prefetch_next",
    "rarely",
    "span",
    "switch",
    "wipe",
    "wrapping_product",
]
