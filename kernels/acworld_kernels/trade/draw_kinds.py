"""The purposes of trade's random draws."""

from acworld_kernels.schema import Code


class Draw(Code):
    TURN_ORDER = 1
    SLOT = 2
    RANKING = 3
    HAGGLING = 4
    MARKET = 5
