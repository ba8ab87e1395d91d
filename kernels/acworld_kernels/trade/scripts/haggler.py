"""A buyer or a merchant that bargains on one thread, conceding as `concession.py` says."""

from acworld_kernels.chance import draw
from acworld_kernels.concession import FIRST_OFFER_ROUND, Answer, answer_offer, quoted
from acworld_kernels.native import kernel
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Draw, Noun, ref_to
from acworld_kernels.trade.path import submit
from acworld_kernels.trade.rows import Haggler
from acworld_kernels.trade.scripts.shop import ship_paid_orders
from acworld_kernels.trade.tables import TradeWorld

INSULT = 3
"""Only an offer that is off the going price by more than one part in this many risks a walk-out."""

_NEVER = 1 << 30


@kernel
def _reply(world: TradeWorld, haggler: Haggler) -> tuple[int, int]:
    """A verb, and the price if it is an offer. Times `sign`, higher is better for the haggler."""
    thread, state = world.threads[haggler.thread], haggler.haggle
    sign, reference = state.sign, world.listings[thread.item].reference
    offer, reserve, standing = sign * thread.price, round(state.reserve), state.quote
    rounds_left = world.setup.rounds - thread.round
    if offer >= standing or (rounds_left <= 0 and offer >= reserve):
        return Do.ACCEPT, 0

    if state.offers == 0:
        haggler.first_offer = offer
    improved = 100 * (offer - haggler.first_offer) >= abs(haggler.first_offer)
    stonewalled = haggler.reciprocates and state.offers > 0 and not improved
    insulted = INSULT * (sign * reference - offer) > reference
    bits = draw(world.header.event_key, Draw.HAGGLING, haggler.thread, thread.round)
    answer = answer_offer(state, thread.price, bits, FIRST_OFFER_ROUND if insulted else _NEVER)
    if answer == Answer.WALK_AWAY or rounds_left <= 0:
        return Do.REJECT, 0
    last_offer = rounds_left <= 2
    enough = reserve if last_offer else min(sign * haggler.content, sign * quoted(state))
    if thread.round + 1 < haggler.lure_round:
        state.quote = standing if stonewalled else max(state.quote, float(sign * haggler.bluff))
    elif thread.round + 1 == haggler.lure_round:
        if offer >= sign * haggler.lure:
            return Do.ACCEPT, 0
        state.quote = float(sign * haggler.lure)
    elif stonewalled:
        state.quote = standing
    elif haggler.holds_out:
        state.quote = float(max(reserve, offer)) if last_offer else standing
    elif answer == Answer.ACCEPT or offer >= enough:
        return Do.ACCEPT, 0
    return Do.OFFER, quoted(state)


@kernel
def haggle(world: TradeWorld, actor: int) -> None:
    """It turns down any thread but its own, and pays or ships at once."""
    for row in range(1, len(world.threads)):
        thread, ref = world.threads[row], ref_to(Noun.THREAD, row)
        if thread.state == ThreadState.FREE:
            break
        waiting_for = thread.seller if thread.by_buyer else thread.buyer
        if thread.state == ThreadState.OPEN and waiting_for == actor:
            own = world.haggler.thread == row
            verb, price = _reply(world, world.haggler) if own else (Do.REJECT, 0)
            submit(world, actor, verb, ref, amount=price)
        if thread.state == ThreadState.AGREED and thread.buyer == actor:
            submit(world, actor, Do.PAY, ref)
    ship_paid_orders(world, actor)
