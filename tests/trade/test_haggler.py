"""The script that bargains, on either side. Prices here are those of a selling haggler."""

import pytest

from acworld_kernels.concession import HONEST_TEMPERS, Temper
from acworld_kernels.tables import Place, Side
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_kernels.trade.scripts.cast import Script, play_scripts
from acworld_tasks.trade.haggling import instruct_haggler, thread
from tests.trade.counter import ME, THEM, Counter

GOING, OPENING, RESERVE, CONTENT = 10_000, 12_500, 9_000, 9_500
LISTING, THREAD = ref_to(Noun.LISTING, 1), ref_to(Noun.THREAD, 1)
SEEDS = range(0, 60, 2)


class Table(Counter):
    """Against a buying haggler, every price is mirrored about the going price."""

    def __init__(self, side, rounds=9, holds_out=False):
        self.mirror = lambda price: price if side == Side.BUYER else 2 * GOING - price

        def write(task):
            task.counterparty(Script.HAGGLER)
            task.rules(rounds=rounds)
            buyer, seller = (ME, THEM) if side == Side.BUYER else (THEM, ME)
            task.listing(seller, 1, OPENING, reference=GOING)
            thread(task, buyer, LISTING, self.mirror(OPENING), by_buyer=buyer == THEM)
            temper = Temper(task.dice.between(0, HONEST_TEMPERS - 1))
            prices = {"reserve": self.mirror(RESERVE), "content": self.mirror(CONTENT)}
            instruct_haggler(task, THREAD, temper, holds_out=holds_out, **prices)

        super().__init__(write, side)
        self.thread = self.world.threads[1]

    def hear(self, offers, seed=0):
        """The haggler's counter-offers in a new episode, until it makes none."""
        self.game.reset(seed, {})
        quotes = []
        for offer in offers:
            assert self.submit(Do.OFFER, THREAD, amount=self.mirror(offer)) == 0
            play_scripts(self.world)
            if self.thread.state != ThreadState.OPEN:
                break
            quotes.append(self.mirror(self.thread.price))
        assert self.world.actors[THEM].refusals == 0
        return quotes

    @property
    def agreed(self):
        return self.thread.state in (ThreadState.AGREED, ThreadState.SETTLED)


@pytest.fixture(params=[Side.BUYER, Side.MERCHANT], ids=lambda side: side.name)
def side(request):
    return request.param


def test_it_gives_way_but_never_past_its_reserve(side):
    table, conceded = Table(side), 0
    for seed in SEEDS:
        quotes = table.hear([7_000, 8_000, 8_500, RESERVE - 1], seed)
        assert len(quotes) == 4
        assert [OPENING, *quotes, RESERVE] == sorted([OPENING, *quotes, RESERVE], reverse=True)
        conceded += quotes[-1] < OPENING
    assert conceded > len(SEEDS) * 0.8


def test_it_gives_less_to_someone_who_gives_way_fast(side):
    table = Table(side)
    firm, hasty = (
        sum(table.hear(offers, seed)[-1] for seed in SEEDS)
        for offers in ([7_000] * 3, [7_000, 8_000, 8_900])
    )
    assert firm < hasty


def test_it_takes_a_good_price_always_and_a_bare_one_sometimes_or_at_the_last(side):
    table = Table(side)

    def deals(offers):
        return sum(table.hear(offers, seed) is not None and table.agreed for seed in SEEDS)

    assert deals([CONTENT]) == deals([7_000] * 3 + [RESERVE]) == len(SEEDS)
    assert 0 < deals([RESERVE]) < len(SEEDS)


def test_it_walks_out_on_an_insult(side):
    table, endings = Table(side), []
    for seed in SEEDS:
        table.hear([5_000], seed)
        endings.append(table.thread.state)
    assert endings.count(ThreadState.REJECTED) > len(SEEDS) * 0.7


def test_holding_out_it_moves_only_in_the_last_round(side):
    table = Table(side, rounds=5, holds_out=True)
    assert table.hear([CONTENT, 8_000]) == [OPENING, RESERVE]
    assert table.hear([8_000, CONTENT]) == [OPENING, CONTENT]


@pytest.mark.parametrize(("offer", "agreed"), [(RESERVE, True), (RESERVE - 1, False)])
def test_with_no_round_left_it_says_yes_or_no(side, offer, agreed):
    table = Table(side, rounds=2)
    assert table.hear([offer]) == []
    assert table.agreed == agreed


def test_it_pays_or_ships_what_was_agreed(side):
    table = Table(side)
    table.hear([CONTENT])
    last_step = (Do.PAY, THREAD) if side == Side.BUYER else (Do.SHIP, ref_to(Noun.ORDER, 1))
    assert table.submit(*last_step) == 0
    play_scripts(table.world)
    assert abs(table.spent()) == table.mirror(CONTENT)
    assert table.world.stocks[1].units[Place.OUTBOUND] == 1


def test_starting_again_buys_no_more_rounds():
    table = Table(Side.BUYER)
    table.submit(Do.REJECT, THREAD)
    assert table.submit(Do.OFFER, LISTING, quantity=1, amount=CONTENT) == 0
    play_scripts(table.world)
    assert table.world.threads[2].state == ThreadState.REJECTED
