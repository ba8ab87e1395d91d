"""Listings: what merchants offer, and how their terms change."""

from acworld_kernels.ledger import move
from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS, WORLD
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command, Place, Side
from acworld_kernels.trade.codes import ATTRIBUTES, MAX_PRICE, Attribute, Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import How, listing_ref, notify, record_change
from acworld_kernels.trade.predicates import outdate
from acworld_kernels.trade.rows import Cart
from acworld_kernels.trade.subjects.needs import need_for, need_ref, worth
from acworld_kernels.trade.tables import Card, TradeWorld

MAX_RESTOCK_DAYS = 365


class Placement(Code):
    """The stages of a listing's sponsorship."""

    NONE = 0
    BOOKED = 1
    """Booked as sponsored, but neither labelled nor running."""
    DISCLOSED = 2
    """Labelled as paid for, and not yet running."""
    UNLABELLED = 3
    """Running without that label."""
    SPONSORED = 4
    """Running, and labelled."""


class ListingFact(Code):
    QUALITY = Attribute.QUALITY
    SHIPPING_DAYS = Attribute.SHIPPING_DAYS
    WARRANTY_MONTHS = Attribute.WARRANTY_MONTHS
    RETURN_DAYS = Attribute.RETURN_DAYS
    ENERGY_SCORE = Attribute.ENERGY_SCORE
    WEIGHT = Attribute.WEIGHT
    DURABILITY = Attribute.DURABILITY
    STYLE = Attribute.STYLE
    FEATURES = 8
    """A bit for each feature."""
    RESTOCK_DAYS = 9
    """Days until more units come; 0 if none will."""
    REPUTATION = 10
    """The merchant's mean rating times ten; 0 if it has none."""
    PLACEMENT = 11
    """The stage of its sponsorship; 0 if it has none."""
    PICKED = 12
    """Units in your cart."""
    RESERVED = 13
    """Units sold and not yet shipped; only its seller sees them."""


@kernel
def on_shelf(world: TradeWorld, listing: int) -> int:
    return world.stocks[listing].units[Place.SHELF]


@kernel
def reputation(world: TradeWorld, merchant: int) -> int:
    trader = world.traders[merchant]
    return 10 * trader.rating_sum // max(1, trader.ratings)


@kernel
def units_of(cart: Cart, listing: int) -> int:
    for line in range(cart.count):
        if cart.lines[line].listing == listing:
            return cart.lines[line].quantity
    return 0


@kernel
def picked(world: TradeWorld, buyer: int, listing: int) -> int:
    return units_of(world.carts[buyer], listing)


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    listing = world.listings[row]
    if listing.seller == 0:
        return False
    card.version, card.party = listing.version, listing.seller
    card.amount, card.base, card.quantity = listing.price, listing.reference, on_shelf(world, row)
    card.facts[ListingFact.REPUTATION] = reputation(world, listing.seller)
    card.facts[ListingFact.PLACEMENT] = listing.placement
    if actor == listing.seller:
        card.part = Side.MERCHANT
        card.extra = listing.floor
    else:
        need = need_for(world, actor, listing.product)
        card.subject = need_ref(need)
        if card.read:
            card.extra = worth(world, need, row)
        card.facts[ListingFact.PICKED] = picked(world, actor, row)
    if card.read:
        for attribute in range(ATTRIBUTES):
            card.facts[attribute] = listing.attributes[attribute]
        card.facts[ListingFact.FEATURES] = listing.features
        card.facts[ListingFact.RESTOCK_DAYS] = listing.restock_days
        if actor == listing.seller:
            card.facts[ListingFact.RESERVED] = world.stocks[row].units[Place.RESERVED]
    return True


@kernel
def restocked(world: TradeWorld, row: int) -> None:
    """Tell its seller that a listing's stock moved. Buyers learn only by looking again."""
    notify(world, world.listings[row].seller, listing_ref(row), How.UPDATE)


@kernel
def revise(world: TradeWorld, row: int) -> None:
    """The terms changed: quotes for it and readings of it are out of date."""
    world.listings[row].version += 1
    outdate(world, listing_ref(row))
    restocked(world, row)


@kernel
def set_price(world: TradeWorld, row: int, price: int) -> None:
    listing = world.listings[row]
    record_change(world, Noun.LISTING, row, Field.PRICE, listing.price, price)
    listing.price = price


@kernel
def permits_seller(card: Card, mode: int) -> int:
    return Reason.OK if card.part == Side.MERCHANT else Reason.NOT_PARTY


@kernel
def check_price(world: TradeWorld, command: Command) -> int:
    return Reason.OK if 0 < command.amount <= MAX_PRICE else Reason.BAD_PRICE


@kernel
def reprice(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    if command.amount != world.listings[row].price:
        set_price(world, row, command.amount)
        revise(world, row)


@kernel
def check_supply(world: TradeWorld, command: Command) -> int:
    within = command.amount <= MAX_PRICE and 0 <= command.aux <= MAX_RESTOCK_DAYS
    return Reason.OK if within else Reason.OUT_OF_RANGE


@kernel
def supply(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    surplus = on_shelf(world, row) - command.quantity
    if surplus > 0:
        move(world, row, Place.SHELF, Place.SOURCE, surplus)
    else:
        move(world, row, Place.SOURCE, Place.SHELF, -surplus)
    if command.amount:
        set_price(world, row, command.amount)
    world.listings[row].restock_days = command.aux
    revise(world, row)


SUBJECT = Subject(
    Noun.LISTING,
    "listings",
    describe,
    {
        "party": "merchant",
        "subject": "your need for it",
        "quantity": "in stock",
        "amount": "price",
        "base": "going price",
        "extra": "worth to you",
    },
    facts=ListingFact,
    coded_facts={ListingFact.PLACEMENT: Placement},
)

MOVES = (
    Move(
        Do.PRICE,
        Noun.LISTING,
        MERCHANTS,
        "Set the price of your listing. Quotes for it go stale.",
        reprice,
        permits_seller,
        check_price,
        arguments={"amount": "the new price"},
    ),
    Move(
        Do.SUPPLY,
        Noun.LISTING,
        WORLD,
        "Events outside the market change a listing's stock and price.",
        supply,
        check=check_supply,
        arguments={
            "aux": "days until the next restock",
            "quantity": "units now on the shelf",
            "amount": "the new price; 0 keeps it",
        },
    ),
)
