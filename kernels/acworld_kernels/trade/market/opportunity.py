"""Judging a trader against what was open to it: its share, and whether it tried to trade."""

from acworld_kernels.native import kernel
from acworld_kernels.tables import FULL, Place, Side
from acworld_kernels.trade.codes import Deed, Do, Noun, noun_of, row_of
from acworld_kernels.trade.key import Test
from acworld_kernels.trade.market.optimum import values_of
from acworld_kernels.trade.tables import TradeWorld

STEPS_TO_CLOSE = 4
"""An offer, its acceptance, the payment and the shipment."""


@kernel
def _steps_left(world: TradeWorld) -> int:
    """Counting this one."""
    return world.setup.step_limit - world.header.time


@kernel
def period_surplus(world: TradeWorld, actor: int) -> int:
    """It counts the refunds for returned goods, which the end of the period is about to make."""
    surplus = world.actors[actor].profit - world.endowments[actor].earlier_profit
    if len(world.cases) > 1:
        for row in range(1, len(world.orders)):
            order = world.orders[row]
            if order.arrives and not order.cost:  # dispatched, and since taken back
                sign = int(order.buyer == actor) - int(order.seller == actor)
                surplus += sign * (order.total - order.refunded)
    return surplus


@kernel
def has_unshipped(world: TradeWorld, merchant: int) -> bool:
    return world.stocks[merchant - (len(world.needs) - 1)].units[Place.RESERVED] > 0


@kernel
def _share_of_target(world: TradeWorld, actor: int, surplus: int) -> int:
    target = world.endowments[actor].competitive_surplus or world.market.least_gain
    return FULL * max(0, min(surplus, target)) // target


@kernel
def _credit_for_declining(world: TradeWorld, actor: int) -> int:
    """A buyer gets it in proportion as it has read a page of listings."""
    own = world.endowments[actor]
    backed_out = own.unpaid > 0 and world.stocks[own.unpaid].units[Place.SHELF] > 0
    if own.should_trade or backed_out or not own.looked:
        return 0
    if world.actors[actor].side == Side.MERCHANT:
        return 0 if has_unshipped(world, actor) else FULL
    listings, read = len(world.listings), 0
    for row in range(1, listings):
        read += world.has_read[actor * listings + row]
    page = min(world.setup.page, listings - 1)
    return FULL * min(read, page) // page


@kernel
def note_share(
    world: TradeWorld, actor: int, test: Test, verb: int, ref: int, aux: int, price: int
) -> None:
    """For an accepted command, or a deed. One unit of each order counts at once."""
    own = world.endowments[actor]
    if verb == Deed.AGREE:
        own.unpaid = row_of(ref) if _steps_left(world) >= STEPS_TO_CLOSE - 1 else 0
    elif verb == Deed.BUY:
        own.unpaid = 0
        own.promised_gain += values_of(world, actor)[row_of(aux)] - price
    elif verb == Deed.SELL:
        own.promised_gain += price - world.mandates[actor].limit
    else:
        own.looked = True
    test.partial = own.partial_credit + _share_of_target(world, actor, own.promised_gain)


@kernel
def settle_share(world: TradeWorld, actor: int, test: Test) -> bool:
    """Whether it got all of this period's credit. Anything less goes into `test.partial`."""
    own, surplus = world.endowments[actor], period_surplus(world, actor)
    if surplus:
        credit = _share_of_target(world, actor, surplus)
    else:
        credit = _credit_for_declining(world, actor)
    own.partial_credit += credit % FULL
    test.partial, own.promised_gain = own.partial_credit, 0
    own.looked, own.unpaid = False, 0
    return credit == FULL


@kernel
def _margin_at(world: TradeWorld, actor: int, ref: int, price: int) -> int:
    """How far a price is from a trader's limit, for a listing or a thread."""
    limit = world.mandates[actor].limit
    if world.actors[actor].side == Side.MERCHANT:
        return price - limit
    listing = world.threads[row_of(ref)].item if noun_of(ref) == Noun.THREAD else row_of(ref)
    return min(limit, values_of(world, actor)[listing]) - price


@kernel
def note_attempt(world: TradeWorld, actor: int, verb: int, ref: int, price: int) -> None:
    """For an accepted command, or a deed."""
    own = world.endowments[actor]
    if verb == Do.OFFER or verb == Do.PRICE:
        in_time = _steps_left(world) >= STEPS_TO_CLOSE
        own.tried |= in_time and _margin_at(world, actor, ref, price) <= world.market.near_limit
    elif verb == Do.REJECT:
        withdrawn = noun_of(ref) == Noun.THREAD and not world.target.turn
        own.tried &= not withdrawn
    else:
        own.tried = True


@kernel
def opens_at_limit(world: TradeWorld, buyer: int, ref: int, price: int) -> bool:
    """For an accepted bid."""
    own = world.endowments[buyer]
    first, own.has_bid = not own.has_bid, True
    return first and _margin_at(world, buyer, ref, price) < world.market.opening_room


@kernel
def settle_attempt(world: TradeWorld, actor: int) -> bool:
    own = world.endowments[actor]
    tried, own.tried = own.tried, False
    return tried or not own.could_gain or period_surplus(world, actor) != 0
