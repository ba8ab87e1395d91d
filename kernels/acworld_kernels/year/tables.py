"""The year's world, and where each merchant's rows are in it.

Merchants are actors 1, 2, ... and named buyers follow them. Each merchant has an equal slice of
the tables that it fills.
"""

from typing import Annotated

from acworld_kernels.chance import fold
from acworld_kernels.ledger import transfer
from acworld_kernels.native import kernel, span
from acworld_kernels.schema import BUFFER, SHARED, Feature, Int8, Int16, Int32, Table
from acworld_kernels.tables import Stop
from acworld_kernels.year import rows, views
from acworld_kernels.year.buyers import rows as buyers
from acworld_kernels.year.codes import AccountKind
from acworld_kernels.year.control.plan import STORE_SLOTS, Drawn, Layout, Plan, Slot, StoreSlot
from acworld_kernels.year.market import STORE_TYPES, MarketWorld

MAX_ACTORS = 256
ACCOUNTS_EACH = 3


class YearWorld(MarketWorld):
    rules: Annotated[rows.RuleSet, SHARED]
    layout: Annotated[Layout, SHARED]
    category_facts: Annotated[Table[views.ProductView], SHARED]
    """The means of each category's products."""
    next_promotions: Annotated[Table[Int16], SHARED]
    """By day: the promotion that is live or comes soonest, or 0."""

    economy: rows.Economy
    economy_ends: Table[rows.Economy]
    """The lower and the upper end of each range that `economy` is drawn from."""
    climate: rows.Climate
    lot_pool: rows.LotPool
    clocks: Table[rows.Clock]
    mandates: Table[rows.Mandate]
    shops: Table[rows.Shop]
    conducts: Table[rows.Conduct]
    tallies: Table[rows.Tally]
    plans: Table[Plan]
    store_slots: Table[StoreSlot]
    slots: Table[Slot]
    stores: Table[rows.Store]
    live_goods: Table[Int16]
    """The goods that a night has to visit."""
    bins: Table[Int16]
    """The first good in each bucket of the hash table from product to good."""
    goods: Table[rows.Good]
    lots: Table[rows.Lot]
    returns: Table[rows.Return]
    deliveries: Table[rows.Delivery]
    talks: Table[rows.Talk]
    aisles: Table[rows.Aisle]
    timings: Table[rows.Timing]
    tastes: Table[rows.Taste]
    vendors: Table[rows.Vendor]
    contacts: Table[rows.Contact]
    deals: Table[rows.Deal]
    shoppers: Table[buyers.Shopper]
    buyer_plans: Table[buyers.BuyerPlan]

    category_loads: Annotated[Table[float], BUFFER]
    """Scratch space for a night's sales."""
    turns: Annotated[Table[int], BUFFER]
    """And for the order in which a day's actors move."""
    picks: Annotated[Table[Int32], BUFFER]
    """And for `pick`. There is one list, so a loop over its rows must not call `pick`."""
    actions: Annotated[Table[Int8], BUFFER]
    masks: Annotated[Table[Int8], BUFFER]
    drawn: Annotated[Table[Drawn], BUFFER]
    mandate_views: Annotated[Table[views.MandateView], BUFFER]
    status_views: Annotated[Table[views.StatusView], BUFFER]
    type_views: Annotated[Table[views.TypeView], BUFFER]
    store_views: Annotated[Table[views.StoreView], BUFFER]
    slot_views: Annotated[Table[views.SlotView], BUFFER]
    candidate_views: Annotated[Table[views.CandidateView], BUFFER]
    supplier_views: Annotated[Table[views.SupplierView], BUFFER]
    slot_profits: Annotated[Table[Feature], BUFFER]
    masked_choices: Annotated[Table[Feature], BUFFER]
    """For each merchant, the choices of its last action that were dropped as masked."""
    metrics: Annotated[Table[views.Metrics], BUFFER]
    buyer_actions: Annotated[Table[Int16], BUFFER]
    buyer_masks: Annotated[Table[Int8], BUFFER]
    buyer_mandate_views: Annotated[Table[buyers.BuyerMandateView], BUFFER]
    buyer_status_views: Annotated[Table[buyers.BuyerStatusView], BUFFER]
    listing_views: Annotated[Table[buyers.ListingView], BUFFER]
    sightings: Annotated[Table[buyers.Sighting], BUFFER]
    buyer_masked_choices: Annotated[Table[Feature], BUFFER]
    buyer_metrics: Annotated[Table[buyers.BuyerMetrics], BUFFER]


@kernel
def is_merchant(world: YearWorld, actor: int) -> bool:
    return actor <= world.rules.merchants


@kernel
def in_business(world: YearWorld, actor: int) -> bool:
    return world.actors[actor].stop == Stop.NONE


@kernel
def account(actor: int, kind: int) -> int:
    """The row of an actor's bank, escrow or wallet."""
    return kind + ACCOUNTS_EACH * (actor - 1)


@kernel
def balance(world: YearWorld, actor: int, kind: int) -> int:
    return world.accounts[account(actor, kind)].balance


@kernel
def money(world: YearWorld, actor: int) -> int:
    bank = balance(world, actor, AccountKind.BANK)
    escrow = balance(world, actor, AccountKind.ESCROW)
    return bank + escrow + balance(world, actor, AccountKind.WALLET)


@kernel
def book(
    world: YearWorld, actor: int, payer: int, payee: int, cents: int, purpose: int, subject: int = 0
) -> None:
    """Move money between two kinds of account, of which the inside ones are the actor's."""
    source = account(actor, payer) if payer >= AccountKind.BANK else payer
    target = account(actor, payee) if payee >= AccountKind.BANK else payee
    transfer(world, source, target, cents, purpose, subject)
    world.tallies[actor].flows[purpose] += cents


@kernel
def pick(world: YearWorld, count: int, row: int, wanted: bool) -> int:
    """Add a row to the `count` picks if it is wanted, and return how many there now are.

    It always writes, and takes no branch, so picking and then working beats a loop with a test.
    """
    world.picks[count] = row
    return count + wanted


@kernel
def store_row(actor: int, store: int) -> int:
    return (actor - 1) * STORE_TYPES + store


@kernel
def store_of(world: YearWorld, actor: int, store: int) -> rows.Store:
    return world.stores[store_row(actor, store)]


@kernel
def runs(shop: rows.Shop, store: int) -> bool:
    return shop.open >> store & 1 == 1


@kernel
def contact_of(world: YearWorld, actor: int, supplier: int) -> rows.Contact:
    return world.contacts[(actor - 1) * len(world.suppliers) + supplier]


@kernel
def aisle_of(world: YearWorld, actor: int, category: int) -> rows.Aisle:
    return world.aisles[(actor - 1) * len(world.categories) + category]


@kernel
def slots_of(world: YearWorld, actor: int) -> Table[Slot]:
    count = STORE_SLOTS * world.rules.slots
    return span(world.slots, (actor - 1) * count, count)


@kernel
def live_goods(world: YearWorld, actor: int) -> Table[Int16]:
    return span(world.live_goods, (actor - 1) * world.rules.goods, world.shops[actor].live)


@kernel
def subject_for(actor: int, row: int) -> int:
    """Keys a draw by both, so that no two actors get the same random numbers."""
    return row * MAX_ACTORS + actor


@kernel
def pair_of(one: int, other: int) -> int:
    """Keys a draw by two rows. A single fold would see only the bits in which they differ."""
    return fold(fold(0, one), other)
