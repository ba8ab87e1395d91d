"""The trader's entry point."""

from acworld_kernels.agents.market.buyer import buy
from acworld_kernels.agents.market.cards import fact, sort_cards
from acworld_kernels.agents.market.merchant import sell
from acworld_kernels.agents.market.tables import TraderSeat
from acworld_kernels.native import kernel, wipe
from acworld_kernels.programs import Program


@kernel
def _open_period(seat: TraderSeat, end: int) -> None:
    wipe(seat.memory)
    seat.memory.period_end = end
    seat.memory.aim = seat.tactics.opening_margin + seat.tactics.concession
    for merchant in range(len(seat.shops)):
        seat.shops[merchant].ask, seat.shops[merchant].sold_out = 0, False


@kernel
def trade(seat: TraderSeat, unused: int) -> None:
    if not seat.turn.acting:
        return
    end = fact(seat.status.time) + fact(seat.status.steps_left)
    if seat.turn.starting:
        wipe(seat.shops)
    if seat.turn.starting or end != seat.memory.period_end:
        _open_period(seat, end)
    last_verb, seat.memory.last_verb = seat.memory.last_verb, 0
    wipe(seat.action)
    cards = sort_cards(seat)
    if seat.mandate.selling:
        if cards.listings:
            sell(seat, cards)
    elif cards.needs:
        buy(seat, cards, last_verb)


TRADER = Program("market_trader", TraderSeat, trade, ("trade", "agents/market"))
