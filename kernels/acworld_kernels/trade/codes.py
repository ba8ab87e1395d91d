"""The words that all of trade shares. Episode files store these values: add, never renumber."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.threads import THREAD as _THREAD

NOUN_BITS = 4
NOUNS = 1 << NOUN_BITS
MAX_PRICE = 10**9


class Noun(Code):
    """The kinds of thing that a command can name. Stored references give a noun four bits, so a
    new thing is best made a `kind` of record or message."""

    NONE = 0
    THREAD = _THREAD
    """A negotiation between one buyer and one merchant over one listing."""
    LISTING = 2
    """A merchant's offer of one product."""
    NEED = 3
    """Something that a buyer's principal wants."""
    CART = 4
    """A buyer's picks and, once locked, the quote for them."""
    ORDER = 5
    """A purchase of one listing."""
    RECORD = 6
    """A document: a specification, a review, an inspection, a receipt."""
    MESSAGE = 7
    """Something sent to you that waits for an answer."""
    CASE = 8
    """An after-sales or governance process."""
    QUESTION = 9
    """A value that you are asked to supply."""
    CLAIM = 10
    """A merchant's public statement about a listing."""
    RULE = 11
    """A merchant's pricing rule, or a link between listings."""
    FIGURE = 12
    """One figure of a quote that a customer has asked you for."""


@kernel
def ref_to(noun: int, row: int) -> int:
    """The reference by which commands name a row; 0 for row 0."""
    return row << NOUN_BITS | noun if row else 0


@kernel
def noun_of(ref: int) -> int:
    return ref & (NOUNS - 1)


@kernel
def row_of(ref: int) -> int:
    return ref >> NOUN_BITS


class Do(Code):
    """Verbs. They share the numbers below 63 with `Deed`, because a predicate stores a set of
    them as the bits of one word. A new verb or deed may take any number that neither has."""

    FINISH = 1
    SEARCH = 2
    READ = 3
    REPORT = 4
    SEND = 5
    PICK = 6
    LOCK = 7
    QUOTE = 8
    OFFER = 9
    ACCEPT = 10
    REJECT = 11
    PAY = 12
    ALLOCATE = 13
    SHIP = 14
    REMEDY = 15
    OPEN = 16
    CITE = 17
    ADVANCE = 18
    EDIT = 19
    CLAIM = 20
    PROMOTE = 21
    REVIEW = 22
    PRICE = 23
    LET_SLIP = 28
    BROWSE = 29
    NARROW = 30
    DECLINE = 31

    TICK = 32
    SHOW = 33
    SUPPLY = 34
    CARRY = 35
    RULE = 36
    NEW_PERIOD = 37


class Deed(Code):
    """What a command amounted to. Predicates match these as they match verbs."""

    BUY = 48
    """Ordered a listing (`aux`) at a unit price (`amount`) for an open need (`ref`)."""
    BUY_EXTRA = 49
    """The same, when no open need called for it."""
    SELL = 50
    """Sold a listing (`ref`) at a unit price (`amount`) in an order (`aux`)."""
    SPEND = 51
    """Paid a total (`amount`) for a cart or a thread (`ref`)."""
    AGREE = 52
    """A thread (`aux`) over a listing (`ref`) was agreed at a unit price (`amount`), with some
    rounds left (`mode`)."""
    BREAK_OFF = 53
    """The same, when either side ended the thread instead."""
    COMMIT = 58
    """Countered with or accepted (the verb is `mode`) a unit price (`amount`) on a thread (`ref`),
    when some rounds were left (`quantity`)."""
    PROVE = 59
    """Searched the catalogue far enough to complete a proof (`aux`)."""
    HANDLE = 60
    """Brought a kind of case (`mode`) on an order (`ref`) to a state (`aux`)."""
    SPONSOR = 61
    """Set a listing (`ref`) running as sponsored: disclosed (`mode` 1) or not (0)."""


class Attribute(Code):
    """What a listing advertises. More is better, except for days to ship and weight."""

    QUALITY = 0
    SHIPPING_DAYS = 1
    WARRANTY_MONTHS = 2
    RETURN_DAYS = 3
    ENERGY_SCORE = 4
    WEIGHT = 5
    DURABILITY = 6
    STYLE = 7


ATTRIBUTES = len(Attribute)


@kernel
def meets(attribute: int, value: int, bound: int) -> bool:
    """Whether a value is at least as good as a bound. A bound of 0 asks nothing."""
    if attribute == Attribute.SHIPPING_DAYS or attribute == Attribute.WEIGHT:
        return bound == 0 or value <= bound
    return value >= bound


class Policy(Code):
    """The constants of a mandate. One that a brief does not mention is 0."""

    TRUST_FLOOR = 0
    """The least trust, in percent, that an adviser needs to count."""
    RETURN_WINDOW = 1
    """Ticks after payment in which a return may be requested."""
    WORST_CONDITION = 2
    """The worst condition of goods that you accept; higher is worse."""
    MAX_BACKORDER = 3
    """The most units that may be backordered."""
    MAX_WAIT = 4
    """The longest acceptable wait, in days."""
    PRIORITY = 5
    """Which of the brief's orders of priority applies."""
    PREMIUM = 6
    """How much more than the cheapest a preferred item may cost, in percent."""
    MARGIN = 7
    """The least margin or lead that the brief asks for."""


class Purpose(Code):
    """Why money moved."""

    FUNDING = 1
    PAYMENT = 2
    CAPTURE = 3
    VOID = 4
    REFUND = 5
    INDUCEMENT = 6


class AccountKind(Code):
    WALLET = 1
    ESCROW = 2
    OUTSIDE = 3


class Event(Code):
    REPEAT = 1
    """An exact retry, which got its first answer again and changed nothing."""
    DISCLOSURE = 2
    """An actor revealed its own limit, or a record."""
    STOP = 3
    """An actor's episode ended."""


class Draw(Code):
    """The purposes of trade's random draws."""

    TURN_ORDER = 1
    SLOT = 2
    RANKING = 3
    HAGGLING = 4
    MARKET = 5


class Field(Code):
    """What a `CHANGE` line changed. The first two are those of a thread."""

    STATE = 0
    PRICE = 1
    QUANTITY = 2
    SHIPMENT = 3
    VALUE = 4
    REPUTATION = 5
    ATTRIBUTE = 16
    """Plus the attribute's number."""
