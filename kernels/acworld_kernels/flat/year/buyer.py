"""A named buyer's flat view. It has a merchant's heads, of which it uses the first three."""

from typing import Annotated

from acworld_kernels.flat.seat import Phase, open_head
from acworld_kernels.flat.year.tables import DECISIONS, HEADS
from acworld_kernels.native import copy, kernel, lookup, wipe
from acworld_kernels.programs import Program, Turn
from acworld_kernels.schema import Block, Code, Feature, Int8, Int16, Row, Table
from acworld_kernels.year.buyers.control import FAULTY_UNITS, BuyerHead
from acworld_kernels.year.buyers.rows import BuyerMandateView, BuyerStatusView, ListingView
from acworld_kernels.year.control.plan import LOWEST_BIDS, ON

LISTINGS = HEADS[0] - 1
_USED_CHOICES = lookup(int, HEADS[0], len(LOWEST_BIDS) - 1, FAULTY_UNITS + 1, 1, 1)


class BuyerDecision(Code):
    LISTING = 0
    """0 waits. The others bid at a listing, counted from the cheapest."""
    BID = 1
    """Bid 100, 95, 90 or 80% of the price."""
    RETURNING = 2
    """Send back the faulty units, nothing, or all."""


_RETURNING = lookup(int, FAULTY_UNITS, FAULTY_UNITS - 1, FAULTY_UNITS + 1)


class BuyerFeatures(Row):
    selling: Feature
    mandate: BuyerMandateView
    status: BuyerStatusView
    listings: Annotated[Table[ListingView], LISTINGS]


class FlatBuyer(Block):
    turn: Turn
    features: BuyerFeatures
    choices: Table[int]
    mask: Table[Int8]
    action: Table[Int16]

    mandate: BuyerMandateView
    status: BuyerStatusView
    listings: Table[ListingView]


@kernel
def _rank(seat: FlatBuyer, row: int) -> int:
    """How many listings are cheaper, or as cheap and earlier."""
    rank, markup = 0, seat.listings[row].markup
    for other in range(len(seat.listings)):
        rival = seat.listings[other]
        if rival.present and (rival.markup < markup or (rival.markup == markup and other < row)):
            rank += 1
    return rank


@kernel
def _observe(seat: FlatBuyer) -> None:
    features, start = seat.features, 0
    wipe(features)
    wipe(seat.mask)
    copy(features.mandate, seat.mandate)
    copy(features.status, seat.status)
    for head in range(DECISIONS):
        open_head(seat.mask, start, _USED_CHOICES[head], head != BuyerDecision.LISTING)
        start += HEADS[head]
    for row in range(len(seat.listings)):
        rank = _rank(seat, row)
        if seat.listings[row].present and rank < LISTINGS:
            copy(features.listings[rank], seat.listings[row])
            seat.mask[1 + rank] = 1


@kernel
def _choice(seat: FlatBuyer, head: int) -> int:
    return seat.choices[head] if seat.choices[head] < _USED_CHOICES[head] else 0


@kernel
def _act(seat: FlatBuyer) -> None:
    action = seat.action
    action[BuyerHead.LISTING], action[BuyerHead.CHECKING] = 0, ON
    action[BuyerHead.BID] = 1 + _choice(seat, BuyerDecision.BID)
    action[BuyerHead.RETURNING] = _RETURNING[_choice(seat, BuyerDecision.RETURNING)]
    for row in range(len(seat.listings)):
        if seat.listings[row].present and 1 + _rank(seat, row) == seat.choices[0]:
            action[BuyerHead.LISTING] = 1 + row


@kernel
def translate(seat: FlatBuyer, phase: int) -> None:
    if seat.turn.acting and phase == Phase.OBSERVE:
        _observe(seat)
    elif seat.turn.acting:
        _act(seat)


FLAT_BUYER = Program("flat_buyer", FlatBuyer, translate, ("year", "flat"))
