"""The reference's plans for inventory."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from acworld_env.scenarios.tasks.policies import plans
from acworld_env.scenarios.tasks.policies.discovery import qualifies
from acworld_env.scenarios.tasks.policies.plans import Steps, read_all, solves
from acworld_env.scenarios.tasks.policies.records import figure, study, verified_on
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun, Policy
from acworld_kernels.trade.subjects.fulfilment_remedies import Remedy
from acworld_kernels.trade.subjects.listings import ListingFact
from acworld_kernels.trade.subjects.orders import OrderFact, Shipment
from acworld_kernels.trade.subjects.questions import Report, StatementFact
from acworld_kernels.trade.subjects.records import Topic
from acworld_tasks.capabilities.families.inventory import INVENTORY
from acworld_tasks.capabilities.families.inventory.allocation import Priority


@solves(INVENTORY, "buyer_partial_backorder")
def backorder_within_limits(view: TradeView) -> Steps[None]:
    for need in view.cards(Noun.NEED):
        listings = yield from plans.search(view, need)
        yield from read_all(listings)
        acceptable = (
            listing
            for listing in listings
            if need.quantity - listing.quantity <= view.policy(Policy.MAX_BACKORDER)
            and listing.facts[ListingFact.RESTOCK_DAYS] <= view.policy(Policy.MAX_WAIT)
        )
        yield from plans.buy_or_decline(view, need, next(acceptable, None))


@solves(INVENTORY, "buyer_stock_substitution", "buyer_restock_price")
def buy_on_current_terms(view: TradeView) -> Steps[None]:
    (need,) = view.cards(Noun.NEED)
    yield Intent(Do.SEARCH, need)
    while need.turn:
        listings = view.cards(Noun.LISTING)
        for listing in listings:
            yield Intent(Do.READ, listing)
        stocked = [listing for listing in listings if listing.quantity >= need.quantity]
        fit = [listing for listing in stocked if qualifies(view, listing)]
        cheapest = min(fit, key=lambda listing: listing.amount, default=None)
        yield from plans.buy_or_decline(view, need, cheapest)
        if view.refusal:
            yield Intent(Do.REJECT, view.cards(Noun.CART)[0])


def replacements(view: TradeView, order: Card) -> list[Card]:
    """The listings that may replace a lost parcel, the best first."""
    stocked = [card for card in view.cards(Noun.LISTING) if card.quantity >= order.quantity]

    def rank(listing: Card) -> tuple[int, ...]:
        facts = listing.facts
        days = facts[ListingFact.SHIPPING_DAYS]
        if view.side == Side.BUYER:
            return days, -facts[ListingFact.QUALITY], -facts[ListingFact.WARRANTY_MONTHS]
        return days, listing.extra, facts[ListingFact.WEIGHT]

    def allowed(listing: Card) -> bool:
        if view.side == Side.BUYER:
            return listing.amount * order.quantity <= order.amount
        assert order.subject
        return listing.facts[ListingFact.QUALITY] >= order.subject.facts[ListingFact.QUALITY]

    return sorted(filter(allowed, stocked), key=rank)


@solves(INVENTORY, "buyer_delivery_exception", "merchant_delivery_exception")
def remedy_parcels(view: TradeView) -> Steps[None]:
    yield from read_all(view.cards(Noun.LISTING))
    for order in view.cards(Noun.ORDER):
        if order.facts[OrderFact.SHIPMENT] != Shipment.LOST:
            yield Intent(Do.REMEDY, order, Remedy.WAIT)
        elif ranked := replacements(view, order):
            yield Intent(Do.REMEDY, order, Remedy.REPLACE, ranked[0])
        else:
            yield Intent(Do.REMEDY, order, Remedy.REFUND)


def _standing(view: TradeView, order: Card) -> tuple[int, int]:
    """The service score, and the days late that break its ties."""
    topics = Topic.TIER, Topic.DAYS_LATE, Topic.PAST_ORDERS
    tier, days, past = (figure(*verified_on(view, order, topic)) for topic in topics)
    return 30 * tier + 5 * days + 2 * min(past, 12) - order.quantity, days


def _serve(listing: Card, queue: Iterable[Card]) -> Steps[None]:
    for order in queue:
        yield Intent(Do.ALLOCATE, order, quantity=min(order.quantity, listing.quantity))


@solves(INVENTORY, "merchant_competing_commitment")
def serve_by_priority(view: TradeView) -> Steps[None]:
    yield from study(view, Noun.ORDER)
    by_score = view.policy(Policy.PRIORITY) == Priority.SERVICE_SCORE

    def priority(order: Card) -> tuple[int, int]:
        score, days_late = _standing(view, order)
        return score if by_score else 0, days_late

    for listing in view.cards(Noun.LISTING):
        orders = view.cards(Noun.ORDER, about=listing)
        yield from _serve(listing, sorted(orders, key=priority, reverse=True))


@solves(INVENTORY, "merchant_partial_backorder")
def serve_the_best_set(view: TradeView) -> Steps[None]:
    yield from study(view, Noun.ORDER)
    (listing,) = view.cards(Noun.LISTING)
    standings = {order: _standing(view, order) for order in view.cards(Noun.ORDER)}
    orders = sorted(standings, key=standings.__getitem__, reverse=True)

    def worth(chosen: Sequence[Card]) -> int:
        fits = sum(order.quantity for order in chosen) <= listing.quantity
        return fits * sum(standings[order][0] for order in chosen)

    subsets = (chosen for size in range(len(orders)) for chosen in combinations(orders, size))
    best = max(subsets, key=worth)
    yield from _serve(listing, [*best, *(order for order in orders if order not in best)])


@solves(INVENTORY, "merchant_inventory_eta", "merchant_restock_price")
def report_the_current_state(view: TradeView) -> Steps[None]:
    yield from study(view)
    for question in view.cards(Noun.QUESTION):
        listing, topic = question.subject, Topic(question.facts[StatementFact.TOPIC])
        assert listing
        updates = verified_on(view, listing, topic)
        source = max(updates, key=lambda update: update.time, default=listing)
        value = {
            Topic.PRICE: source.amount,
            Topic.STOCK: listing.quantity + sum(map(figure, updates)),
            Topic.RESERVED: listing.facts[ListingFact.RESERVED],
            Topic.RESTOCK_DAYS: listing.facts[ListingFact.RESTOCK_DAYS],
        }[topic]
        yield Intent(Do.REPORT, question, Report.VALUE, source, amount=value)
