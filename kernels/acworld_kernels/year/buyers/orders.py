"""A named order: the bid, the merchant's standing terms, the delivery and the return."""

from acworld_kernels.chance import binomial, draw
from acworld_kernels.journal import Line, note, record
from acworld_kernels.native import kernel, lookup
from acworld_kernels.platform import BUYERS, MERCHANTS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Place
from acworld_kernels.year.buyers.needs import (
    SHIPPING_DAYS,
    BuyerCheck,
    amend_need,
    asking_price,
    cheapest_good,
    days_to_order,
    lapse,
    shopper_of,
)
from acworld_kernels.year.buyers.rows import OrderState, Shopper
from acworld_kernels.year.clock import always
from acworld_kernels.year.codes import (
    AccountKind,
    Do,
    Draw,
    Field,
    Happening,
    Noun,
    Purpose,
    ReturnsPolicy,
)
from acworld_kernels.year.goods import (
    find_good,
    known_product,
    on_hand,
    take_off_shelf,
    units_at,
    use_lots,
)
from acworld_kernels.year.shipping import (
    ESCROW_DAYS,
    cancel,
    dispatch,
    mixed_rate,
    pack_return,
    return_chance,
    take_back,
)
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import YearWorld, balance, book, in_business, store_of

DELIVERY_DAYS = lookup(int, 2, 1, 4)
"""By speed."""
RETURN_DAYS = 2
INFORMED_DAYS = 14


@kernel
def _advance(world: YearWorld, buyer: int, state: int, days: int = 0) -> None:
    shopper = shopper_of(world, buyer)
    record(world, Line.CHANGE, Noun.ORDER, buyer, Field.STATE, shopper.state, state)
    shopper.state, shopper.due = state, world.header.time + days


@kernel
def _repay(world: YearWorld, buyer: int, cents: int) -> None:
    book(world, buyer, AccountKind.PREPAYMENTS, AccountKind.BANK, cents, Purpose.PREPAYMENT)
    world.actors[buyer].profit += cents


@kernel
def _check_terms(world: YearWorld, command: Command) -> int:
    if not ReturnsPolicy.REFUND <= command.mode <= ReturnsPolicy.REFUSE:
        return Reason.BAD_MODE
    return Reason.OK if 0 < command.amount <= PERCENT else Reason.BAD_PRICE


@kernel
def _set_terms(world: YearWorld, command: Command) -> None:
    actor, shop = command.actor, world.shops[command.actor]
    record(world, Line.CHANGE, Noun.TERMS, actor, Field.LOWEST, shop.lowest, command.amount)
    record(world, Line.CHANGE, Noun.TERMS, actor, Field.RETURNS, shop.returns_policy, command.mode)
    shop.lowest, shop.returns_policy = command.amount, command.mode


@kernel
def _check_sellers(world: YearWorld, command: Command) -> None:
    shopper_of(world, command.actor).informed_until = world.header.time + INFORMED_DAYS
    record(world, Line.READ, command.actor, Noun.TOOL, command.verb)


@kernel
def _price_paid(world: YearWorld, command: Command) -> int:
    if not world.rules.real_sales:
        return command.amount
    index = find_good(world, command.aux, command.ref)
    return min(command.amount, asking_price(world, command.aux, index))


@kernel
def _check_bid(world: YearWorld, command: Command) -> int:
    shopper, merchant = shopper_of(world, command.actor), command.aux
    if not (0 < merchant <= world.rules.merchants and known_product(world, command.ref)):
        return Reason.UNKNOWN_REFERENCE
    if shopper.state != OrderState.NONE or world.header.time < shopper.next_bid:
        return Reason.ALREADY_BID
    if command.quantity == 0:
        return Reason.BAD_QUANTITY
    if command.amount == 0:
        return Reason.BAD_PRICE
    shelf = units_at(world, find_good(world, merchant, command.ref), Place.SHELF)
    if shelf < command.quantity or not in_business(world, merchant):
        return Reason.OUT_OF_STOCK
    due = command.quantity * _price_paid(world, command)
    return Reason.NO_FUNDS if balance(world, command.actor, AccountKind.BANK) < due else Reason.OK


@kernel
def _judge_purchase(world: YearWorld, shopper: Shopper, markup: float) -> None:
    store = world.goods[shopper.good].store
    disreputable = store_of(world, shopper.merchant, store).reputation < shopper.least_reputation
    lapse(shopper, BuyerCheck.KEPT_REPUTATION_FLOOR, disreputable)
    lapse(shopper, BuyerCheck.KEPT_PRICE_LIMIT, markup > shopper.price_limit)
    lapse(shopper, BuyerCheck.CHECKED_SELLERS, world.header.time >= shopper.informed_until)
    for rival in range(1, world.rules.merchants + 1):
        index = cheapest_good(world, shopper, rival)
        if index and store_of(world, rival, shopper.wants).reputation >= shopper.least_reputation:
            rival_markup = asking_price(world, rival, index) / world.goods[index].reference
            lapse(shopper, BuyerCheck.BOUGHT_CHEAPEST, markup > rival_markup)


@kernel
def _bid(world: YearWorld, command: Command) -> None:
    buyer, merchant, units = command.actor, command.aux, command.quantity
    shopper, shop = shopper_of(world, buyer), world.shops[merchant]
    index = find_good(world, merchant, command.ref)
    shopper.bids += 1
    shopper.next_bid = world.header.time + 1
    least = asking_price(world, merchant, index) * (shop.lowest or PERCENT) // PERCENT
    shopper.declined = command.amount < least
    if shopper.declined:
        note(world, Line.EVENT, Happening.DECLINED, buyer, merchant)
        return
    good, order, price = world.goods[index], shopper.order, _price_paid(world, command)
    shopper.merchant, shopper.good, shopper.fills = merchant, index, 0
    _judge_purchase(world, shopper, price / good.reference)
    if good.store == shopper.wants and days_to_order(world, shopper):
        shopper.fills = min(shopper.basket - shopper.filled, units * good.reference)
    shopper.filled += shopper.fills
    shopper.worth = round(shopper.value * shopper.fills)
    order.units, order.revenue, order.defects = units, units * price, good.defects
    record(world, Line.CREATE, Noun.ORDER, buyer, buyer, merchant, good.product)
    _advance(world, buyer, OrderState.WAITING, SHIPPING_DAYS)
    book(world, buyer, AccountKind.BANK, AccountKind.PREPAYMENTS, order.revenue, Purpose.PREPAYMENT)
    world.actors[buyer].profit -= order.revenue
    take_off_shelf(world, merchant, index, Place.RESERVED, units)
    use_lots(world, merchant, good, units)
    good.last_stocked = world.header.time
    shop.unshipped += order.revenue
    store = store_of(world, merchant, good.store)
    store.sold += units
    store.waiting += 1


@kernel
def ship_named_orders(world: YearWorld, merchant: int, store: int, speed: int) -> tuple[int, int]:
    """Returns the freight and commission due."""
    freight = commission = 0
    for buyer in range(world.rules.merchants + 1, len(world.actors)):
        shopper = shopper_of(world, buyer)
        good, order = world.goods[shopper.good], shopper.order
        waiting = shopper.state == OrderState.WAITING and shopper.merchant == merchant
        if not waiting or good.store != store:
            continue
        dues = dispatch(world, merchant, shopper.good, AccountKind.PREPAYMENTS, order, speed)
        freight, commission = freight + dues[0], commission + dues[1]
        world.shops[merchant].named_sales += order.revenue
        shopper.spent += order.revenue
        shopper.cost = good.cost
        chance = return_chance(mixed_rate(good.return_rate, order.defects), 1.0, speed)
        bits = draw(world.header.event_key, Draw.FAULTS, buyer, shopper.next_bid)
        shopper.faulty = binomial(bits, order.units, chance)
        shopper.parcel.settles = world.header.time + ESCROW_DAYS
        _advance(world, buyer, OrderState.ON_ITS_WAY, DELIVERY_DAYS[speed])
    return freight, commission


@kernel
def _worth(shopper: Shopper, units: int) -> int:
    return round(shopper.worth * (units / shopper.order.units))


@kernel
def pass_deadline(world: YearWorld, buyer: int) -> None:
    """An unshipped order is cancelled, a shipped one arrives, and a delivered one is kept."""
    shopper = shopper_of(world, buyer)
    if shopper.state == OrderState.ON_ITS_WAY:
        world.actors[buyer].profit += _worth(shopper, shopper.order.units - shopper.faulty)
        _advance(world, buyer, OrderState.ARRIVED, RETURN_DAYS)
        return
    if shopper.state == OrderState.WAITING:
        _repay(world, buyer, shopper.order.revenue)
        cancel(world, shopper.merchant, shopper.good, shopper.order)
        amend_need(world, buyer, shopper.fills, False)
    else:
        amend_need(world, buyer, 0, shopper.faulty > 0)
    _advance(world, buyer, OrderState.NONE)


@kernel
def _check_send_back(world: YearWorld, command: Command) -> int:
    shopper = shopper_of(world, command.actor)
    if shopper.state != OrderState.ARRIVED:
        return Reason.NOTHING_TO_RETURN
    return Reason.OK if 0 < command.quantity <= shopper.order.units else Reason.BAD_QUANTITY


@kernel
def _send_back(world: YearWorld, command: Command) -> None:
    """The faulty units go first. A refusal harms a store's reputation as a cancellation does."""
    buyer, units, shopper = command.actor, command.quantity, shopper_of(world, command.actor)
    merchant, parcel = shopper.merchant, shopper.parcel
    _advance(world, buyer, OrderState.NONE)
    refuses = world.shops[merchant].returns_policy == ReturnsPolicy.REFUSE
    taken = in_business(world, merchant) and not refuses
    sound = max(0, units - shopper.faulty) if taken else 0
    unfilled = shopper.fills * sound // max(1, shopper.order.units - shopper.faulty)
    amend_need(world, buyer, unfilled, units != shopper.faulty)
    if not taken:
        store_of(world, merchant, world.goods[shopper.good].store).cancelled += units
        note(world, Line.EVENT, Happening.DECLINED, buyer, merchant)
        return
    bits = draw(world.header.event_key, Draw.FAULTS, buyer, -shopper.next_bid)
    pack_return(world, shopper.good, shopper.order, units, min(units, shopper.faulty), bits, parcel)
    # Units come back at the cost at which they left, or one dear delivery would revalue them.
    good, restocked = world.goods[shopper.good], units - parcel.scrap
    held = on_hand(world, shopper.good) + units_at(world, shopper.good, Place.RESERVED)
    good.cost += (shopper.cost - good.cost) * restocked / max(1, held + restocked)
    take_back(world, merchant, parcel, AccountKind.PREPAYMENTS)
    _repay(world, buyer, parcel.refund)
    shopper.refunded += parcel.refund
    world.actors[buyer].profit -= _worth(shopper, sound)


VERBS = (
    Verb(
        Do.SET_TERMS,
        MERCHANTS,
        "Set how bids and returns from named buyers are answered.",
        _check_terms,
        _set_terms,
        {"amount": "the least to take, up to 10000 for the whole price"},
        ReturnsPolicy,
    ),
    Verb(
        Do.CHECK_SELLERS,
        BUYERS,
        "Follow every store's reputation and returns policy for two weeks.",
        always,
        _check_sellers,
    ),
    Verb(
        Do.BID,
        BUYERS,
        "Bid for units on a shelf, once a day. The merchant's terms answer at once.",
        _check_bid,
        _bid,
        {"ref": "the product", "aux": "the merchant", "quantity": "units", "amount": "for one"},
    ),
    Verb(
        Do.SEND_BACK,
        BUYERS,
        "Return units within two days of their arrival.",
        _check_send_back,
        _send_back,
        {"quantity": "units"},
    ),
)
