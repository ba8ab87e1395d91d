"""Writing a negotiation that is under way, and the script that bargains in it."""

from acworld_kernels.concession import Temper, start_haggle
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Noun, row_of
from acworld_tasks.trade.stage import Stage, assign


def thread(stage: Stage, buyer: int, listing: int, price: int, *, by_buyer: bool) -> int:
    """A negotiation over one unit, with its opening offer standing. Both sides are handed it."""
    seller = stage.row(listing).seller
    ref = stage.add(
        Noun.THREAD,
        buyer=buyer,
        seller=seller,
        item=row_of(listing),
        quantity=1,
        price=price,
        by_buyer=by_buyer,
        round=1,
        state=ThreadState.OPEN,
        expires=stage.world.setup.lifetime,
    )
    stage.world.traders[buyer].open_threads += 1
    for party in (buyer, seller):
        stage.hand(party, listing, ref)
    return ref


def instruct_haggler(
    stage: Stage, ref: int, temper: Temper, *, reserve: int, content: int, holds_out: bool = False
) -> None:
    """Have `Script.HAGGLER` go on from the offer that stands on a thread. A level has one.

    It accepts the price `content` at once, and never concedes past the price `reserve`.
    """
    opened, haggler = stage.row(ref), stage.world.haggler
    sign = -1 if opened.by_buyer else 1
    going = stage.world.listings[opened.item].reference
    start_haggle(haggler.haggle, temper, sign, reserve, going, 0, 0)
    haggler.haggle.quote = sign * opened.price
    assign(haggler, thread=row_of(ref), content=content, holds_out=holds_out)
