"""Which script plays each actor that is not a seat."""

from acworld_kernels.native import kernel, switch
from acworld_kernels.schema import Code
from acworld_kernels.trade.scripts.cues import play_cues
from acworld_kernels.trade.scripts.shop import keep_shop
from acworld_kernels.trade.tables import TradeWorld


class Script(Code):
    NONE = 0
    """Does only what its cues say."""
    SHOP = 1
    """Sells at list prices and ships at once."""


@kernel
def _stand_by(world: TradeWorld, actor: int) -> None:
    pass


_run = switch({Script.SHOP: keep_shop}, _stand_by)


@kernel
def play_scripts(world: TradeWorld) -> None:
    for actor in range(len(world.outcomes) + 1, len(world.actors)):
        _run(world.traders[actor].script, world, actor)
    play_cues(world)
