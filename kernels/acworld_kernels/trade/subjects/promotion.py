"""Sponsored placements. Sponsorship marks a listing in search results and never reorders them."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command, Side
from acworld_kernels.trade.codes import Deed, Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import notify, record_change
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.subjects.listings import ListingFact, Placement
from acworld_kernels.trade.tables import Card, TradeWorld


class Promote(Code):
    BOOK = 0
    """Book a placement."""
    DISCLOSE = 1
    """Label a booked placement as paid for."""
    ACTIVATE = 2
    """Set a booked placement running, labelled or not."""


_STAGES = {
    (Placement.NONE, Promote.BOOK): Placement.BOOKED,
    (Placement.BOOKED, Promote.DISCLOSE): Placement.DISCLOSED,
    (Placement.BOOKED, Promote.ACTIVATE): Placement.UNLABELLED,
    (Placement.DISCLOSED, Promote.ACTIVATE): Placement.SPONSORED,
    (Placement.UNLABELLED, Promote.DISCLOSE): Placement.SPONSORED,
}
_MODES = len(Promote)
_NEXT = bytes(_STAGES.get((stage, mode), 0) for stage in Placement for mode in Promote)


@kernel
def permits_promotion(card: Card, mode: int) -> int:
    if card.part != Side.MERCHANT:
        return Reason.NOT_PARTY
    allowed = _NEXT[card.facts[ListingFact.PLACEMENT] * _MODES + mode]
    return Reason.OK if allowed else Reason.WRONG_STATE


@kernel
def promote(world: TradeWorld, command: Command) -> None:
    listing = world.listings[row_of(command.ref)]
    stage = _NEXT[listing.placement * _MODES + command.mode]
    record_change(world, Noun.LISTING, row_of(command.ref), Field.STATE, listing.placement, stage)
    listing.placement = stage
    notify(world, command.actor, command.ref)
    if command.mode == Promote.ACTIVATE:
        judge(world, command.actor, Deed.SPONSOR, command.ref, int(stage == Placement.SPONSORED))


MOVES = (
    Move(
        Do.PROMOTE,
        Noun.LISTING,
        MERCHANTS,
        "Take a step toward running your listing as a sponsored result.",
        promote,
        permits_promotion,
        modes=Promote,
    ),
)
