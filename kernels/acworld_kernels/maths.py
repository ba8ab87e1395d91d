"""Functions built from + - * / alone, which give the same bits on every processor.

The C library's `exp` and `log` do not, so no kernel calls them, nor `**`.
"""

import math

from acworld_kernels.native import bits_of, either, float_of, kernel

_LN2 = 0.6931471805599453
_LN2_HIGH = 0.6931471803691238  # has few enough bits that whole multiples of it are exact
_LN2_LOW = 1.9082149292705877e-10
_SQRT2 = 1.4142135623730951
_MANTISSA = (1 << 52) - 1
_EXPONENT_BIAS = 1023


@kernel
def clip(value: float, low: float, high: float) -> float:
    return either(value < low, low, either(value > high, high, value))


@kernel
def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


@kernel
def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


@kernel
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@kernel
def exp(x: float) -> float:
    """Relative error under 1e-12. The argument is clipped to ±700."""
    x = clip(x, -700.0, 700.0)
    twos = round(x * (1 / _LN2))
    r = (x - twos * _LN2_HIGH) - twos * _LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    low = (1 + r) + r2 * (1 / 2 + r * (1 / 6))
    middle = (1 / 24 + r * (1 / 120)) + r2 * (1 / 720 + r * (1 / 5040))
    high = (1 / 40320 + r * (1 / 362880)) + r2 * (1 / 3628800)
    return (low + r4 * (middle + r4 * high)) * float_of((twos + _EXPONENT_BIAS) << 52)


@kernel
def log(x: float) -> float:
    """For positive, normal x. Absolute error under 1e-12."""
    bits = bits_of(x)
    twos = (bits >> 52) - _EXPONENT_BIAS
    mantissa = float_of(bits & _MANTISSA | _EXPONENT_BIAS << 52)
    twos += mantissa > _SQRT2
    mantissa *= either(mantissa > _SQRT2, 0.5, 1.0)
    s = (mantissa - 1) / (mantissa + 1)
    s2 = s * s
    s4 = s2 * s2
    low = (1 + s2 * (1 / 3)) + s4 * (1 / 5 + s2 * (1 / 7))
    high = (1 / 9 + s2 * (1 / 11)) + s4 * (1 / 13 + s2 * (1 / 15))
    return twos * _LN2 + 2 * s * (low + s4 * s4 * high)


@kernel
def power(base: float, exponent: float) -> float:
    """For a positive base."""
    return exp(exponent * log(base))


@kernel
def whole_power(base: float, exponent: int) -> float:
    """By squaring. It does not branch on the exponent's bits, which a processor cannot predict."""
    result = 1.0
    while exponent > 0:
        for _ in range(4):
            result *= either(exponent & 1 == 1, base, 1.0)
            base *= base
            exponent >>= 1
    return result


@kernel
def logistic(x: float) -> float:
    return 1 / (1 + exp(-x))
