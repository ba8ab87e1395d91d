"""Functions that bring a figure to about ±1. Most figures are 0, so each has a short cut for it."""

import math

from acworld_kernels.maths import exp, log
from acworld_kernels.native import kernel


@kernel
def tanh(x: float) -> float:
    return 1 - 2 / (exp(2 * x) + 1) if x else 0.0


@kernel
def asinh(x: float) -> float:
    return math.copysign(log(abs(x) + math.sqrt(x * x + 1)), x) if x else 0.0


@kernel
def sign(x: float) -> float:
    return float(int(x > 0) - int(x < 0))
