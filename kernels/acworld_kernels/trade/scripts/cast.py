"""Which script plays each actor that is not a seat."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.trade.scripts.arbiter import rule_on_cases
from acworld_kernels.trade.scripts.cues import play_cues
from acworld_kernels.trade.scripts.haggler import haggle
from acworld_kernels.trade.scripts.shop import answer_cases, keep_shop
from acworld_kernels.trade.tables import TradeWorld


class Script(Code):
    NONE = 0
    """Does only what its cues say."""
    SHOP = 1
    """Sells at list prices and ships at once."""
    HAGGLER = 2
    """Bargains towards a private reserve, as a buyer or a merchant."""
    SERVICE_DESK = 3
    """Answers its customers' cases as a shop does, and does nothing else."""


@kernel
def play_scripts(world: TradeWorld) -> None:
    for actor in range(len(world.outcomes) + 1, len(world.actors)):
        script = world.traders[actor].script
        if script == Script.SHOP:
            keep_shop(world, actor)
        elif script == Script.HAGGLER:
            haggle(world, actor)
        elif script == Script.SERVICE_DESK:
            answer_cases(world, actor)
    play_cues(world)
    rule_on_cases(world)
