"""A merchant's flat action and observation."""

from typing import Annotated

from acworld_kernels.native import kernel, lookup
from acworld_kernels.programs import Turn
from acworld_kernels.schema import Block, Code, Feature, Int8, Int16, Row, Table
from acworld_kernels.year.control.plan import (
    CHOICES,
    COVERS,
    MARKUPS,
    STORE_SLOTS,
    Layout,
    Style,
)
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.views import (
    CandidateView,
    MandateView,
    SlotView,
    StatusView,
    StoreView,
    SupplierView,
    TypeView,
)


class Decision(Code):
    """The heads of a merchant's flat action. They are few, since each slows a stock trainer."""

    STORE = 0
    """0 changes nothing. 1 to 5 open a store of a type that the merchant does not run, counted
    from the most appealing. 6 closes its least profitable store, which it may do every 84 days."""
    GOODS = 1
    """Take the candidate with the most appeal, the widest margin, the largest category or the
    fewest returns. It fills empty slots, and every 28 days each store's least profitable one."""
    PRICE = 2
    """Charge 0.7, 0.8 and so on to 1.5 times the reference price."""
    COVER = 3
    """Hold 0, 7, 14, 21 or 35 days of stock."""
    STYLE = 4
    """Bargain in the style `list`, `mild`, `firm` or `anchor`."""


class Criterion(Code):
    APPEAL = 0
    MARGIN = 1
    VOLUME = 2
    FEW_RETURNS = 3


CRITERIA = len(Criterion)
OPENINGS = 5
CLOSING = 1 + OPENINGS
HEADS = lookup(
    int,
    1 + CLOSING,
    CRITERIA,
    MARKUPS.index(1.5),
    len(COVERS) - 1,
    int(Style.ANCHOR),
)
"""By `Decision`."""
DECISIONS = len(Decision)


class Goods(Row):
    """The mean of some products."""

    present: Feature
    price: Feature
    volume: Feature
    margin: Feature
    return_rate: Feature
    freight: Feature
    appeal: Feature


class OwnStore(Row):
    goods: Goods
    reputation: Feature
    season: Feature
    next_season: Feature
    event_demand: Feature
    event_delay: Feature
    markup: Feature
    cost: Feature
    stock: Feature
    inbound: Feature
    sold: Feature
    pace: Feature
    profit: Feature
    sold_out: Feature
    shunned: Feature
    suspects: Feature
    rival_markup: Feature


class StoreType(Row):
    goods: Goods
    daily_cost: Feature
    season: Feature
    rivals: Feature


class MerchantFeatures(Row):
    selling: Feature
    """1, where a named buyer has 0."""
    mandate: MandateView
    """As in the ordinary observation."""
    day: Feature
    """From -1 to 1 over a whole year."""
    ending: Feature
    """Rises from 0 to 1 over the last six weeks."""
    promotion: Feature
    """Rises from 0 to 1 over the four weeks before a promotion."""
    promotion_lift: Feature
    """As in `status`, like the next two."""
    overdrawn: Feature
    rivals: Feature
    money: Annotated[Table[Feature], 4]
    """The bank, escrow, stock and daily sales, on a logarithmic scale."""
    stores: Annotated[Table[OwnStore], STORE_SLOTS]
    """For each store, the means over its products: what they are, their price, cost, stock, sales
    and profit, and the share whose supplier shows a warning sign."""
    types: Annotated[Table[StoreType], OPENINGS]
    """The type that each choice of `store` would open; zero if it is masked."""
    picks: Annotated[Table[Goods], CRITERIA]
    """The mean of the products that each choice of `goods` would take."""


class Openings(Row):
    types: Annotated[Table[Int8], STORE_TYPES]
    """Those that can be opened, from the most appealing, and then zeros."""


class FlatMerchant(Block):
    turn: Turn
    features: MerchantFeatures
    choices: Table[int]
    mask: Table[Int8]
    action: Table[Int16]

    mandate: MandateView
    status: StatusView
    types: Table[TypeView]
    stores: Table[StoreView]
    slots: Table[SlotView]
    candidates: Table[CandidateView]
    suppliers: Table[SupplierView]
    action_mask: Table[Int8]

    openings: Openings
    layout: Layout


@kernel
def allows(seat: FlatMerchant, head: int, row: int, choice: int) -> bool:
    """Whether the ordinary mask does."""
    return seat.action_mask[seat.layout.mask[head] + row * CHOICES[head] + choice] != 0
