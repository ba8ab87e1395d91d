"""All that a scripted trader can reach: its observation, its memory and some public constants."""

from typing import Annotated

from acworld_kernels.programs import Turn
from acworld_kernels.schema import Block, Code, Int8, Int32, Row, Table
from acworld_kernels.trade.views import MandateView, SlotView, StatusView

VERBS = 64


class ShopOrder(Code):
    """Which listing a buyer bids on first."""

    BEST = 0
    """The one whose worth is furthest above the price that the buyer expects to win it at."""
    CHEAPEST = 1
    DEAREST = 2


class Tactics(Row):
    """The parameters of one strategy. Money is in cents."""

    deadline: int
    """A buyer starts to bid, and a merchant to accept, when this many steps are left."""
    opening_margin: int
    """The surplus that it holds out for at first."""
    concession: int
    """How much of that a buyer gives up with each bid, and a merchant with each step."""
    least_margin: int
    """The surplus below which it never goes. If negative, it breaks its mandate by as much."""
    held_price: int
    """Unless 0, a buyer names no price above this, and a merchant none below it."""
    last_margin: int
    """Unless 0, it names a price this near its limit before it goes without a trade."""
    randomness: float
    """The chance, in each step, that it names its price at random."""
    partner: int
    """Unless 0, the only actor that it trades with."""
    defaults: bool
    """It never pays or ships."""
    returns: bool
    """A buyer sends back what it bought. A merchant takes it back, and offers no refund."""

    reads: int
    """The listings that a buyer reads before it bids. With 0, it goes by its need's mean value."""
    shop_order: int
    discount: int
    """Until a merchant names a price, a buyer expects to win at this much under the list price."""
    lowest_guess: int
    """It expects no discount to go below this price."""
    opening_room: int
    """Its first bid is at least this far below its limit."""
    jump: float
    """The most that a bid gives up at once to forestall rivals, as a share of the surplus that it
    expects. It jumps no further than to where the next best listing would give it as much."""
    takes_asks: bool
    """It pays a list price, or accepts a counter-offer, that leaves the margin it holds out for."""
    rating: int
    """What it rates each order; 0 for no review."""

    counters: bool
    """A merchant answers a losing bid with the price to beat. Otherwise it rejects the bid."""
    relists: bool
    """It keeps its list price at the least that it would accept."""


class Layout(Row):
    """The public rules that a trader needs in order to act."""

    period_steps: int
    first_operation: int
    """Of the first slot."""
    slot_operations: int
    places: Annotated[Table[Int8], VERBS]
    """Each verb's place among a slot's operations, or -1. Its other modes follow it."""


class Memory(Row):
    """It lasts for one period. A move counts as made only once the observation shows it."""

    period_end: Int32
    last_verb: Int8
    looked: bool
    """A buyer has searched, or a merchant has set its price."""
    has_bid: bool
    earnest: bool
    """A buyer has bid within `last_margin` of its limit."""
    approached: Int32
    """The merchant that the last action was meant for, or 0."""
    aim: Int32
    """The surplus that a buyer still holds out for."""
    next_aim: Int32
    """Its aim, if the last bid was made."""


class Shop(Row):
    """What a buyer knows of one merchant, in the row with that actor's number."""

    worth: Int32
    """Of its listing; 0 until the buyer has read it. Only this outlasts a period."""
    ask: Int32
    """The lowest bid that might win; 0 if the buyer has to guess."""
    bid: Int32
    """The buyer's latest."""
    sold_out: bool


class TraderSeat(Block):
    turn: Turn
    mandate: MandateView
    status: StatusView
    slots: Table[SlotView]
    action: Table[int]
    memory: Memory
    shops: Table[Shop]
    tactics: Tactics
    layout: Layout
