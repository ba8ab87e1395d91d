"""What all flat views share.

A view's block has a `turn`, the ordinary observation's tables and `action`, and three tables of its
own: the flat observation `features`, the flat action `choices`, and their `mask`.
"""

from acworld_kernels.maths import log
from acworld_kernels.native import kernel
from acworld_kernels.schema import Code, Int8, Table


class Phase(Code):
    """What a view's program is run for."""

    OBSERVE = 0
    """Write `features` and `mask`. It is run once for each observation."""
    ACT = 1
    """Write `action` from `choices`."""


@kernel
def open_head(mask: Table[Int8], start: int, choices: int, opened: bool) -> int:
    """A head that is not open has only its first choice. Returns where the next head starts."""
    for choice in range(choices):
        mask[start + choice] = opened or choice == 0
    return start + choices


@kernel
def squashed(number: float) -> float:
    """About the number itself near 0, and its logarithm further out."""
    return log(1 + number) if number >= 0 else -log(1 - number)
