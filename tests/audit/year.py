"""Ownership, escrow, working hours and legal transitions in the shop year."""

from collections import Counter, defaultdict
from enum import IntEnum

from tests.audit.books import WORLD, Books, Place
from tests.audit.year_clock import FINISH, Clocks

Kind = IntEnum(
    "Kind", "INVESTORS CUSTOMERS SUPPLIERS PLATFORM LOGISTICS PREPAYMENTS BANK ESCROW WALLET"
)
Purpose = IntEnum(
    "Purpose",
    "SALE COMMISSION FREIGHT REFUND SETTLEMENT WITHDRAWAL PURCHASE MEMBERSHIP SETUP OPERATIONS "
    "IDLE_FEE STORAGE SALVAGE ALLOWANCE PREPAYMENT",
)
Noun = IntEnum("Noun", "THREAD GOOD STORE SUPPLIER TOOL TERMS ORDER")
Thread = IntEnum("Thread", "OPEN AGREED SETTLED REJECTED WITHDRAWN EXPIRED")
Order = IntEnum("Order", "NONE WAITING ON_ITS_WAY ARRIVED", start=0)
STATE, PRICE = 0, 1
FLOOR, STOPPED = 3, 10

COMMISSION, ESCROW_DAYS, MOST_STORES = 0.02, 9, 4

# Who may bring each about: the owner (o), the world (w), its named buyer (b) or its seller (s);
# or a merchant that has just left (l), since the last one takes the named buyers with it;
# or its named buyer as it finishes (f), which cancels an order that waits.
FLOWS = {
    (Purpose.SALE, Kind.CUSTOMERS, Kind.ESCROW): "o",
    (Purpose.SALE, Kind.PREPAYMENTS, Kind.ESCROW): "o",
    (Purpose.COMMISSION, Kind.ESCROW, Kind.PLATFORM): "o",
    (Purpose.FREIGHT, Kind.BANK, Kind.LOGISTICS): "o",
    (Purpose.REFUND, Kind.ESCROW, Kind.CUSTOMERS): "ow",
    (Purpose.REFUND, Kind.ESCROW, Kind.PREPAYMENTS): "b",
    (Purpose.SETTLEMENT, Kind.ESCROW, Kind.WALLET): "ow",
    (Purpose.WITHDRAWAL, Kind.WALLET, Kind.BANK): "o",
    (Purpose.PURCHASE, Kind.BANK, Kind.SUPPLIERS): "o",
    (Purpose.MEMBERSHIP, Kind.BANK, Kind.SUPPLIERS): "o",
    (Purpose.SETUP, Kind.BANK, Kind.PLATFORM): "o",
    (Purpose.OPERATIONS, Kind.BANK, Kind.PLATFORM): "w",
    (Purpose.IDLE_FEE, Kind.BANK, Kind.PLATFORM): "w",
    (Purpose.STORAGE, Kind.BANK, Kind.LOGISTICS): "w",
    (Purpose.SALVAGE, Kind.SUPPLIERS, Kind.BANK): "ow",
    (Purpose.ALLOWANCE, Kind.INVESTORS, Kind.BANK): "w",
    (Purpose.PREPAYMENT, Kind.BANK, Kind.PREPAYMENTS): "o",
    (Purpose.PREPAYMENT, Kind.PREPAYMENTS, Kind.BANK): "ows",
}
MOVES = {
    (Place.SOURCE, Place.INBOUND): "o",
    (Place.INBOUND, Place.SOURCE): "w",  # a short delivery
    (Place.INBOUND, Place.WAREHOUSE): "w",
    (Place.WAREHOUSE, Place.SHELF): "o",
    (Place.SHELF, Place.WAREHOUSE): "ow",
    (Place.SHELF, Place.RESERVED): "wb",
    (Place.RESERVED, Place.CUSTOMER): "o",
    (Place.RESERVED, Place.WAREHOUSE): "owf",
    (Place.CUSTOMER, Place.WAREHOUSE): "owb",
    (Place.CUSTOMER, Place.SCRAP): "owb",
    (Place.WAREHOUSE, Place.SCRAP): "ow",
}
ORDER_MOVES = {
    (Order.NONE, Order.WAITING): "o",
    (Order.WAITING, Order.ON_ITS_WAY): "s",
    (Order.WAITING, Order.NONE): "ows",
    (Order.ON_ITS_WAY, Order.ARRIVED): "owl",
    (Order.ARRIVED, Order.NONE): "ow",
}

_NEVER_NEGATIVE = (Kind.PREPAYMENTS, Kind.ESCROW, Kind.WALLET)
_NEED_FUNDS = (Purpose.PURCHASE, Purpose.MEMBERSHIP, Purpose.SETUP, Purpose.PREPAYMENT)
_IN_HAND = (Place.INBOUND, Place.WAREHOUSE, Place.SHELF, Place.RESERVED)


class YearBooks(Books):
    commission = COMMISSION

    def __init__(self):
        super().__init__()
        self.bargainers, self.floors = {}, {}  # by thread
        self.sellers = {}  # by named buyer
        self.shopkeepers = {}  # by store
        self.stores = Counter()
        self.takings = defaultdict(Counter)  # by merchant, then by day
        self.flows = Counter()  # by (merchant, purpose)
        self.day = 0
        self.clocks = Clocks(self.require)

    def require_right(self, parts, owner, what):
        actor = self.command.actor
        rights = {
            "o": actor == owner,
            "w": actor == WORLD,
            "b": self.sellers.get(actor) == owner,
            "f": self.sellers.get(actor) == owner and self.command.verb == FINISH,
            "s": self.sellers.get(owner) == actor,
            "l": actor in self.stopped and owner not in self.shopkeepers.values(),
        }
        if self.require(parts, f"no rule allows {what}"):
            self.require(any(rights[part] for part in parts), f"{actor} may not cause {what}")

    def on_command(self, *values):
        super().on_command(*values)
        self._paid, self._payments, self._moves = Counter(), Counter(), Counter()
        self._bought = self._agreed = 0
        self._settled = set()

    def on_verdict(self, reason, *values):
        if self.command:
            self.clocks.charge(self.command, reason)
        super().on_verdict(reason, *values)

    def committed(self):
        nights = self.command.actor == WORLD
        if nights:
            traders = {account.owner for account in self.accounts.values()} - {WORLD}
            self.clocks.pass_night(traders - self.stopped)
        self.require(self.time == self.day + nights, "only the night moves the day on, by one")
        self.day = self.time
        paid, sales = self._paid, self._payments[Purpose.SALE]
        owed = self._bought * self._agreed
        bought = paid[Purpose.PURCHASE] == owed and bool(self._bought) == bool(self._agreed)
        self.require(bought, "a purchase is not its units at the agreed price")
        self.require(sales == self._moves[Place.RESERVED, Place.CUSTOMER], "a sale has no shipment")
        error = abs(paid[Purpose.COMMISSION] - self.commission * paid[Purpose.SALE])
        self.require(error <= 0.501 * sales, "the commission is not 2% of the sales")
        for merchant in self._settled - self.stopped:
            days = self.takings[merchant].items()
            ripe = sum(cents for day, cents in days if day + ESCROW_DAYS <= self.day)
            self.require(self.flows[merchant, Purpose.SETTLEMENT] <= ripe, "escrow was left early")

    def on_event(self, event, actor, subject, quantity, amount, *_):
        if event == STOPPED:
            self.require_right("owl", actor, "an actor's stop")
            self.stopped.add(actor)
        elif event == FLOOR:
            self.floors[subject] = amount

    def paid(self, payer, payee, amount, purpose, subject):
        owner = payer.owner or payee.owner
        what = f"payment {purpose} from {Kind(payer.kind).name} to {Kind(payee.kind).name}"
        self.require_right(FLOWS.get((purpose, payer.kind, payee.kind)), owner, what)
        self.require(payee.owner in (0, owner), "money passed between two actors")
        if payer.kind in _NEVER_NEGATIVE or purpose in _NEED_FUNDS:
            self.require(payer.balance >= 0, f"{Kind(payer.kind).name} is overdrawn")
        self._paid[purpose] += amount
        self._payments[purpose] += 1
        self.flows[owner, purpose] += amount
        if purpose == Purpose.SALE:
            self.takings[owner][self.day] += amount
        elif purpose == Purpose.SETTLEMENT:
            self._settled.add(owner)

    def on_stock(self, stock, source, target, units, subject, *_):
        super().on_stock(stock, source, target, units, subject)
        what = f"a move from {Place(source).name} to {Place(target).name}"
        self.require_right(MOVES.get((source, target)), self.owners.get(stock), what)
        self._moves[source, target] += 1
        if source == Place.SOURCE:
            self._bought += units

    def on_create(self, noun, row, buyer, seller, subject, *_):
        self.require_right("o", buyer, "a row in another's name")
        state = self.values.get((noun, row), {}).get(STATE)
        if noun == Noun.GOOD:
            self.require(not any(self.units[row, it] for it in _IN_HAND), "a live row was reused")
            self.owners[row], self.values[noun, row] = buyer, {PRICE: 0}
        elif noun == Noun.THREAD:
            self.require(state != Thread.OPEN, "a live row was reused")
            self.bargainers[row], self.values[noun, row] = buyer, {STATE: Thread.OPEN, PRICE: 0}
        elif noun == Noun.STORE:
            self.require(not state, "a live row was reused")
            self.shopkeepers[row], self.values[noun, row] = buyer, {STATE: 1}
            self.stores[buyer] += 1
            self.require(self.stores[buyer] <= MOST_STORES, "too many stores")
        elif noun == Noun.ORDER:
            self.require(not state, "a live row was reused")
            self.sellers[buyer] = seller

    def on_change(self, noun, row, field, before, after, *_):
        super().on_change(noun, row, field, before, after)
        if noun == Noun.THREAD:
            self._thread_changed(row, field, before, after)
        elif noun == Noun.GOOD:
            self.require_right("ow", self.owners.get(row), "a change of price")
        elif noun == Noun.TERMS:
            self.require_right("o", row, "a change of terms")
        elif noun == Noun.ORDER:
            self.require_right(ORDER_MOVES.get((before, after)), row, f"order {before} to {after}")
        elif noun == Noun.STORE:
            owner = self.shopkeepers.get(row)
            self.require_right("ow", owner, "a change to a store")
            self.stores[owner] += (after - before) * (field == STATE)

    def _thread_changed(self, row, field, before, after):
        values, expires = self.values[Noun.THREAD, row], (field, after) == (STATE, Thread.EXPIRED)
        self.require_right("ow" if expires else "o", self.bargainers.get(row), "a negotiation")
        state = before if field == STATE else values.get(STATE)
        self.require(state == Thread.OPEN, "a closed negotiation went on")
        if (field, after) == (STATE, Thread.SETTLED):
            self._agreed = values[PRICE]
            self.require(self._agreed >= self.floors[row], "a supplier sold under its floor")
