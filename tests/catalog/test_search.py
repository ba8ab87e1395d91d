"""The index against brute force, and each world's own copies of what it has met."""

import random

import pytest

import acworld_env as acw
from acworld_env.scenarios.catalog.text.browse import Browse
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place
from acworld_kernels.trade.catalog.index import Sort, listing_of
from acworld_kernels.trade.catalog.tables import TERM_BITS
from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_tasks.catalog.drafts import PAGE
from tests.audit import audit_env
from tests.catalog.brute import NEED, Scanner, page, search_like

MORE = Browse(target="", sort="more")
CART = ref_to(Noun.CART, 1)


@pytest.fixture
def env():
    made = acw.make("catalog-discovery", listings=20_000, capability="basic_feasible_discovery")
    made.reset(seed=0)
    return made


def send(game, verb, ref=0, mode=0, aux=0, quantity=0, amount=0):
    game.submit([1, verb, ref, mode, aux, quantity, amount, 0])
    return Reason(game.world.registers.verdict)


def test_indexed_search_equals_a_scan_page_after_page(env):
    catalog, rng = env.scenario.catalog, random.Random(0)
    scanner, lengths = Scanner(catalog), []
    for _ in range(600):
        search = search_like(catalog, rng.randint(1, 20_000), rng)
        if rng.random() < 0.15:  # words that seldom or never go together
            search.words += " " + rng.choice([*catalog.words[1:], *["xyzzy"] * 500])
        expected, shown = scanner.first(search, 3 * PAGE + 1), page(env.game, search)
        while env.game.world.queries[1].more and len(shown) < 3 * PAGE:
            shown += page(env.game, MORE)
        assert shown == expected[: 3 * PAGE], search
        assert env.game.world.queries[1].more == (len(expected) > 3 * PAGE), search
        lengths.append(len(expected))
    assert {0, 1, PAGE, PAGE + 1, 3 * PAGE + 1} <= {*lengths}


def test_sorting_by_name_is_alphabetical(env):
    titles = [*map(env.scenario.catalog.title, page(env.game, Browse(target="", words="blue")))]
    assert titles == sorted(titles)
    assert len(titles) == PAGE
    assert all("Blue" in title.split() for title in titles)


def test_a_world_remembers_what_it_has_sold_out_and_no_other_world_does(env):
    game, articles = env.game, env.scenario.catalog.articles
    cheapest = Browse(target="", words="", in_stock=True, sort="cheapest")
    before = page(game, cheapest)
    row, stock = listing_of(game.world, before[0]), int(articles["stock"][before[0]])
    send(game, Do.PICK, ref_to(Noun.LISTING, row), quantity=stock)
    for verb in (Do.LOCK, Do.PAY):
        for _ in range(10):  # far more results than the world has rows for
            page(game, MORE)
        assert send(game, verb, CART) == Reason.OK
    for _ in range(10):
        page(game, MORE)

    assert page(game, cheapest)[:-1] == before[1:]
    assert game.world.stocks[row].units[Place.RESERVED] == stock == articles["stock"][before[0]]
    assert audit_env(env) == []
    env.reset(seed=0)
    assert page(game, cheapest) == before


def test_all_worlds_read_one_copy_of_the_catalogue(env):
    worlds = acw.make_batch("catalog-discovery", 4, listings=20_000, levels=2)._simulation.worlds
    for name, table in env.scenario.catalog.tables.items():
        assert all(worlds.shared(name, world) is table for world in range(4))
        assert not table.flags.writeable


def test_bad_searches_are_refused(env):
    game = env.game
    beyond = len(env.scenario.catalog.tables["posting_starts"]) - 1
    assert send(game, Do.BROWSE, NEED, Sort.MORE) == Reason.NO_MORE_RESULTS
    assert send(game, Do.BROWSE, NEED, aux=-1) == Reason.BAD_QUERY
    assert send(game, Do.BROWSE, NEED, aux=beyond << 2 * TERM_BITS) == Reason.BAD_QUERY
    assert send(game, Do.BROWSE, NEED, quantity=32) == Reason.BAD_QUANTITY
    assert send(game, Do.BROWSE, NEED, aux=beyond - 1, amount=10**11) == Reason.OK
    three = 2 | 3 << TERM_BITS | 4 << 2 * TERM_BITS
    verdicts = [send(game, Do.NARROW, aux=three) for _ in range(3)]
    assert verdicts == [Reason.OK, Reason.OK, Reason.BAD_QUERY]


def test_other_ids_have_no_catalogue():
    env = acw.make("task-discovery")
    env.reset(seed=0)
    assert send(env.game, Do.BROWSE, NEED) == send(env.game, Do.NARROW) == Reason.NO_CATALOG
    assert Do.BROWSE not in env.scenario.operations["slot_operations"]["verb"]
