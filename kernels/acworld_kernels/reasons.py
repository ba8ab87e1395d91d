"""The platform's verdicts. The docstrings are what an agent is told."""

from acworld_kernels.schema import Code


class Reason(Code):
    """Codes 1-19 are general, 20-59 belong to trade among named agents, and 60-99 to the year."""

    OK = 0
    UNKNOWN_ACTOR = 1
    """No such actor takes part."""
    UNKNOWN_VERB = 2
    """No such command exists."""
    WRONG_SIDE = 3
    """That command is for the other side of the market."""
    STOPPED = 4
    """Your episode is over."""
    OUT_OF_RANGE = 5
    """A number is negative or too large."""
    UNKNOWN_REFERENCE = 6
    """That is not something you can name."""
    BAD_MODE = 7
    """That command has no such option."""
    BAD_QUANTITY = 8
    """That quantity is not allowed."""
    BAD_PRICE = 9
    """That price is not allowed."""
    NO_FUNDS = 10
    """There is not enough money in the account."""
    OUT_OF_STOCK = 11
    """There are not enough units."""
    TABLE_FULL = 12
    """Too many of these are open; finish one first."""
    WRONG_STATE = 13
    """That cannot be done at this stage."""

    # Trade among named agents.
    WRONG_TARGET = 20
    """That command does not apply to that kind of thing."""
    NOT_PARTY = 21
    """That is not yours to act on."""
    NOT_YOUR_TURN = 22
    """The other side has to answer first."""
    STALE = 23
    """It has changed since you saw it; read it again."""
    NO_ROUNDS_LEFT = 24
    """No more counter-offers are allowed; accept or reject."""
    BAD_SECOND = 25
    """The second reference is missing, or of the wrong kind."""
    BUSY = 26
    """One side has too much open business to take more."""
    NO_MORE_RESULTS = 27
    """The last search has no further page."""
    CASE_OPEN = 28
    """Another case on that order has to end first."""
    ONLY_ONCE = 29
    """That can be done only once for an order."""
    NOT_EVIDENCE = 30
    """Only your own records about that order can be cited, once each."""
    OTHER_MERCHANT = 31
    """A replacement has to come from the same merchant."""
    BROKEN_LINK = 42
    """A merchant's rule sells one of these listings only together with another."""
    EXPIRED = 48
    """That message has expired."""
    REPEATED = 49
    """That callback repeats an earlier operation."""
    OVERTAKEN = 50
    """A later callback for that order has already been processed."""
    BAD_CERTIFICATE = 51
    """Its certificate is for another order, or had expired by the callback's date."""
    BAD_REQUEST = 52
    """What that message asks cannot be done."""
    NO_CATALOG = 54
    """This market has no catalogue to search."""
    BAD_QUERY = 55
    """The search has a term that does not exist, or too many."""

    # The year.
    DAY_OVER = 60
    """The working day is over. The same call takes no time if it is the first tomorrow."""
    STILL_WORKING = 61
    """Night waits until everybody has ended the day."""
    STORE_CLOSED = 62
    """You have no open store of that type."""
    STORE_OPEN = 63
    """You already have a store of that type."""
    TOO_MANY_STORES = 64
    """Four stores are open already."""
    WRONG_STORE = 65
    """That store does not sell that product's category."""
    NOT_LISTED = 66
    """That product is not listed in the store."""
    SHELF_FULL = 67
    """The store has no room for another product."""
    NO_PROMOTION = 68
    """That promotion is not live, and does not start within 30 days."""
    NOTHING_TO_SHIP = 69
    """No such order is waiting."""
    SUPPLIER_CLOSED = 70
    """That supplier has gone out of business."""
    NOT_SUPPLIED = 71
    """That supplier does not sell that product."""
    NO_NEGOTIATION = 72
    """No negotiation over that product is open with that supplier; make an offer first."""
    PRICE_MISMATCH = 73
    """That is not the supplier's standing quote."""
    FEE_REQUIRED = 74
    """That supplier takes no order until its membership fee is paid."""
    NO_FEE_ASKED = 75
    """That supplier has not asked you for a fee, or has it already."""
    SHUNNED = 76
    """Talks over that product broke down, and cannot start again yet."""
    LAST_QUOTE = 77
    """The supplier hears no more offers; accept its quote or reject it."""
    NOT_IN_RULES = 78
    """These rules have no such command."""
    ALREADY_BID = 79
    """You have bid today, or your last order is still open."""
    NOTHING_TO_RETURN = 80
    """You hold no delivery that can still be sent back."""
