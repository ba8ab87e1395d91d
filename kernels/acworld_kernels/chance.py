"""Counter-based random numbers: a draw is a hash of (key, purpose, subject, when).

There is no generator state. So two policies on one seed get the same random outcomes, and an extra
draw changes no other.
"""

import math

from acworld_kernels.maths import log, whole_power
from acworld_kernels.native import kernel, wrapping_product

_MULTIPLIER = -2960836687051489901  # 0xD6E8FEB86659FD93, which avalanches well with shifts of 32
_SALT = 0x243F6A8885A308D3  # keeps zero from being a fixed point
_UNIT = 1 / (1 << 53)
_BINOMIAL_CHUNK = 128  # so that the chance of no success never underflows
_FIRST_TERMS = 4  # summed whatever the draw, to avoid a branch that is hard to predict

SEED_LIMIT = 1 << 63


@kernel
def fold(state: int, value: int) -> int:
    """Mix one more integer into a 64-bit hash. `state` must be a hash already: start from 0."""
    product = wrapping_product(state ^ value ^ _SALT, _MULTIPLIER)
    return product ^ ((product >> 32) & 0xFFFFFFFF)


@kernel
def draw(key: int, purpose: int, subject: int = 0, when: int = 0) -> int:
    """64 random bits. The functions below turn them into distributions."""
    return fold(fold(fold(fold(key, purpose), subject), when), 0)


@kernel
def next_seed(seed: int) -> int:
    """The seed of the episode that follows, when the user gives none."""
    return draw(seed, -1) & 0x7FFFFFFFFFFFFFFF


@kernel
def uniform(bits: int) -> float:
    """On [0, 1)."""
    return ((bits >> 11) & 0x1FFFFFFFFFFFFF) * _UNIT


@kernel
def between(bits: int, low: int, high: int) -> int:
    """A whole number from low to high, both included."""
    return low + int(uniform(bits) * (high - low + 1))


@kernel
def normal(bits: int) -> float:
    """Standard normal, by Acklam's rational approximation of the inverse distribution."""
    p = max(uniform(bits), _UNIT)
    tail = min(p, 1 - p)
    if tail < 0.02425:
        q = math.sqrt(-2 * log(tail))
        top = (-7.784894002430293e-03 * q - 3.223964580411365e-01) * q - 2.400758277161838
        top = ((top * q - 2.549732539343734) * q + 4.374664141464968) * q + 2.938163982698783
        bottom = (7.784695709041462e-03 * q + 3.224671290700398e-01) * q + 2.445134137142996
        bottom = (bottom * q + 3.754408661907416) * q + 1
        return top / bottom if p < 0.5 else -top / bottom
    q = p - 0.5
    r = q * q
    top = (-3.969683028665376e01 * r + 2.209460984245205e02) * r - 2.759285104469687e02
    top = ((top * r + 1.383577518672690e02) * r - 3.066479806614716e01) * r + 2.506628277459239
    bottom = (-5.447609879822406e01 * r + 1.615858368580409e02) * r - 1.556989798598866e02
    bottom = ((bottom * r + 6.680131188771972e01) * r - 1.328068155288572e01) * r + 1
    return top * q / bottom


@kernel
def binomial(bits: int, trials: int, chance: float) -> int:
    """Successes in `trials`, for a chance of at most 0.99, by inverting the distribution.

    For the same bits, a higher chance never gives fewer.
    """
    successes = 0
    odds = chance / (1 - chance)
    while trials > 0:
        chunk = min(trials, _BINOMIAL_CHUNK)
        mass = whole_power(1 - chance, chunk)
        left = uniform(bits) - mass
        count = tried = 0
        while tried < _FIRST_TERMS or (left >= 0 and tried < chunk):
            count += (left >= 0) & (tried < chunk)
            mass *= odds * (chunk - tried) / (tried + 1)
            left -= mass
            tried += 1
        successes += count
        trials -= chunk
        bits = fold(fold(bits, trials), 0)
    return successes
