"""The versions of `market-5x5`. Never edit a released one: append a changed copy."""

from dataclasses import dataclass

from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.trade.scenario import MoveList


@dataclass(frozen=True)
class MarketVersion:
    moves: MoveList
    after_sales_moves: MoveList
    """What `after_sales=True` adds."""


V0 = MarketVersion(
    moves={
        Noun.NEED: (Do.SEARCH,),
        Noun.LISTING: (Do.READ, Do.PRICE, Do.OFFER, Do.PICK),
        Noun.THREAD: (Do.OFFER, Do.ACCEPT, Do.REJECT, Do.PAY),
        Noun.CART: (Do.LOCK, Do.REJECT, Do.PAY),
        Noun.ORDER: (Do.SHIP, Do.REVIEW),
    },
    after_sales_moves={Noun.ORDER: (Do.OPEN,), Noun.CASE: (Do.ACCEPT, Do.REJECT, Do.ADVANCE)},
)

VERSIONS = [V0]
