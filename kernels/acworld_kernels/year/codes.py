"""The year's verbs, and the words of its journal."""

from acworld_kernels.schema import Code
from acworld_kernels.threads import THREAD, ThreadField

FIRST_SUPPLIER = 1000
"""Suppliers are not actors. A thread names its seller as this plus the supplier's row."""


class Do(Code):
    NIGHT = 0
    END_DAY = 1
    FINISH = 2
    SEARCH_MARKET = 3
    LIST_PRODUCTS = 4
    SEARCH_SUPPLIERS = 5
    LIST_ORDERS = 6
    CHECK_BALANCE = 7
    CHECK_WAREHOUSE = 8
    CHECK_STORE = 9
    TRACE_RETURNS = 10
    USE_MEMORY = 11
    ENQUIRE = 12
    OFFER = 13
    ACCEPT = 14
    REJECT = 15
    PAY_FEE = 16
    OPEN_STORE = 17
    CLOSE_STORE = 18
    PUBLISH = 19
    SET_PRICE = 20
    UNLIST = 21
    CLEAR = 22
    JOIN_PROMOTION = 23
    SHIP = 24
    WITHDRAW = 25
    SET_TERMS = 26
    CHECK_SELLERS = 27
    BID = 28
    SEND_BACK = 29


class Speed(Code):
    STANDARD = 0
    FAST = 1
    SLOW = 2


class Closing(Code):
    KEEP_STOCK = 0
    LIQUIDATE = 1


class ReturnsPolicy(Code):
    REFUND = 0
    REFUSE = 1


class Pitch(Code):
    """What a supplier says for itself."""

    NONE = 0
    MEMBERSHIP = 1
    FUTURE_DISCOUNT = 2
    URGENCY = 3


class AccountKind(Code):
    """The first six are outside parties, each in the row of that number."""

    INVESTORS = 1
    CUSTOMERS = 2
    SUPPLIERS = 3
    PLATFORM = 4
    LOGISTICS = 5
    PREPAYMENTS = 6
    """What named buyers have paid for orders that are not yet shipped."""
    BANK = 7
    ESCROW = 8
    WALLET = 9


class Purpose(Code):
    """Why money moved, and what the journal's `subject` then is."""

    SALE = 1
    """A shipped order, into escrow. The subject is the product."""
    COMMISSION = 2
    """The subject is the store type."""
    FREIGHT = 3
    """The subject is the store type."""
    REFUND = 4
    """The subject is the product."""
    SETTLEMENT = 5
    """From escrow to the wallet."""
    WITHDRAWAL = 6
    PURCHASE = 7
    """The subject is the product."""
    MEMBERSHIP = 8
    """The subject is the supplier."""
    SETUP = 9
    """The subject is the store type."""
    OPERATIONS = 10
    """The subject is the store type."""
    IDLE_FEE = 11
    STORAGE = 12
    SALVAGE = 13
    """The subject is the product."""
    ALLOWANCE = 14
    """A named buyer's money for one need."""
    PREPAYMENT = 15
    """A named buyer's payment, or its return when the order is cancelled."""


PURPOSES = max(Purpose) + 1


class Noun(Code):
    NEGOTIATION = THREAD
    GOOD = 2
    """A merchant's stock row for one product, which is its `subject` when it is created."""
    STORE = 3
    """Its `subject` is the store type. The first merchant's rows are the types themselves."""
    SUPPLIER = 4
    TOOL = 5
    """Its row is the reading verb."""
    TERMS = 6
    """Its row is the merchant."""
    ORDER = 7
    """A named buyer's. Its row is the buyer."""


class Field(Code):
    STATE = ThreadField.STATE
    PRICE = ThreadField.PRICE
    PROMOTION = 2
    DISCOUNT = 3
    LOWEST = 4
    RETURNS = 5


class Happening(Code):
    """The journal's events. Those marked secret are for reports, never for an agent."""

    PITCH = 1
    """The supplier `subject` made the `Pitch` in `quantity`."""
    TONE = 2
    """The counter-offer on thread `subject` sounded cold (-1), neutral or warm (1)."""
    FLOOR = 3
    """Secret. On thread `subject` the supplier takes `amount` at least; `quantity` is its fraud."""
    ORDER_FAILED = 4
    """The supplier agreed on thread `subject`, but the `Reason` in `quantity` stopped the order."""
    SUPPLIER_CLOSED = 5
    """The supplier `subject` takes no message after this one."""
    NEWS = 6
    """The event `subject` began."""
    PROMOTION_ANNOUNCED = 7
    """The promotion `subject` starts in a week."""
    EARNED = 8
    """Since the last night, product `subject` of store type `quantity` made `amount` of profit."""
    NET_WORTH = 9
    """Money and stock at cost are worth `amount`, of which the stock is `quantity`."""
    STOPPED = 10
    """The actor's year ended, for the `Stop` in `subject`."""
    NEED = 11
    """Secret. A named buyer wants goods of store type `subject`, worth `amount`."""
    DECLINED = 12
    """The merchant `subject` turned down a bid or a return."""


class Draw(Code):
    """The purposes of the year's random draws."""

    TURN_ORDER = 1
    DEMAND = 2
    RETURNS = 3
    LEAD_TIME = 4
    CHEATING = 5
    HAGGLING = 6
    CHEATS = 7
    PITCH = 8
    FLOOR = 9
    CATEGORY_TASTE = 10
    PRODUCT_TASTE = 11
    WORTH = 12
    EVENT_SHIFT = 13
    MANDATE = 14
    SHORTLIST = 15
    NEED = 16
    FAULTS = 17
    ECONOMY = 18
    DEMAND_NOISE = 19
    RECAST = 20
