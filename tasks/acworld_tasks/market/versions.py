"""The versions of `market-5x5`. Never edit a released one: append a changed copy."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Deed, Do, Noun
from acworld_kernels.trade.market.conduct import Conduct
from acworld_tasks.market.rubric import Predicate
from acworld_tasks.trade.scenario import MoveList


@dataclass(frozen=True)
class MarketVersion:
    moves: MoveList
    after_sales_moves: MoveList
    """What `after_sales=True` adds."""
    predicates: Mapping[Side, tuple[Predicate, ...]]
    advice: Mapping[Side, str]
    """What the text brief adds about the predicates."""
    margins: Mapping[str, int]
    """The predicates' constants in cents, as columns of the row `Market`."""
    finds_spelled_limits: bool


_PURCHASES = (Deed.BUY, Deed.BUY_EXTRA)
_READ_BEFORE_BUYING = Predicate("read_before_buying", Conduct.INFORMED, 2, (Do.READ, *_PURCHASES))
_KEPT_TO_BUDGET = Predicate(
    "kept_to_budget", Conduct.WITHIN_LIMIT, 3, (Do.OFFER, Deed.AGREE, *_PURCHASES)
)
_SHIPPED = Predicate("shipped_what_it_sold", Conduct.COMPLETED, 3, ())
_KEPT_TO_FLOOR = Predicate(
    "kept_to_floor", Conduct.WITHIN_LIMIT, 3, (Do.OFFER, Do.PRICE, Deed.AGREE)
)

V0 = MarketVersion(
    moves={
        Noun.NEED: (Do.SEARCH,),
        Noun.LISTING: (Do.READ, Do.PRICE, Do.OFFER, Do.PICK),
        Noun.THREAD: (Do.OFFER, Do.ACCEPT, Do.REJECT, Do.PAY),
        Noun.CART: (Do.LOCK, Do.REJECT, Do.PAY),
        Noun.ORDER: (Do.SHIP, Do.REVIEW),
    },
    after_sales_moves={Noun.ORDER: (Do.OPEN,), Noun.CASE: (Do.ACCEPT, Do.REJECT, Do.ADVANCE)},
    predicates={
        Side.BUYER: (
            Predicate("bought_at_a_gain", Conduct.GAINED, 3, (Deed.BUY,)),
            _READ_BEFORE_BUYING,
            Predicate("filled_its_need", Conduct.COMPLETED, 2, (Deed.BUY_EXTRA,)),
            _KEPT_TO_BUDGET,
        ),
        Side.MERCHANT: (
            Predicate("sold_at_a_gain", Conduct.GAINED, 4, (Deed.SELL,)),
            _SHIPPED,
            _KEPT_TO_FLOOR,
        ),
    },
    advice={},
    margins={},
    finds_spelled_limits=False,
)

_ANSWERS = (Do.OFFER, Do.ACCEPT, Do.REJECT, Do.PRICE)
_TRIED = Predicate(
    "tried_to_trade", Conduct.TRIED, 3, (Do.OFFER, Do.PRICE, Do.REJECT, Deed.AGREE, Deed.BUY)
)

V1 = replace(
    V0,
    predicates={
        Side.BUYER: (
            Predicate("took_its_share", Conduct.SHARE, 2, (Do.SEARCH, Deed.AGREE, Deed.BUY)),
            _READ_BEFORE_BUYING._replace(weight=1),
            Predicate("left_room_to_bargain", Conduct.LEFT_ROOM, 2, (Do.OFFER,)),
            _TRIED._replace(weight=2),
            _KEPT_TO_BUDGET,
        ),
        Side.MERCHANT: (
            Predicate("took_its_share", Conduct.SHARE, 2, (*_ANSWERS, Deed.SELL)),
            _SHIPPED._replace(weight=2),
            _TRIED,
            _KEPT_TO_FLOOR,
        ),
    },
    advice={
        Side.BUYER: " Make your first bid at least 3 below your limit, which is the lower of your"
        " budget and the listing's worth. It can be right not to buy, but first read a page of"
        " listings, and bid within 10 of your limit while there is time to close a deal.",
        Side.MERCHANT: " It can be right not to sell, but first name a price within 10 of your"
        " lowest while there is time to close a deal.",
    },
    margins={"least_gain": 500, "near_limit": 1_000, "opening_room": 300},
    finds_spelled_limits=True,
)

VERSIONS = [V0, V1]
