"""The `economy` option."""

import json

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_kernels.tables import Place
from acworld_kernels.year.codes import Do, Purpose
from acworld_kernels.year.economy import catalogue_price, demand_shock
from acworld_kernels.year.suppliers import floor_of
from acworld_tasks.year.economy import Economy
from tests.audit import mismatches
from tests.audit.year import YearBooks
from tests.playing import unmasked
from tests.year.counter import FLOOR, PET, PRICE, WHOLESALE, Counter

AGENT = "merchant_0"
LIMITS = {
    "starting_cash": (0, 10**8),
    "commission": (0, 1),
    "cheat_share": (0, 1),
    "return_scale": (0, 10),
    "demand_scale": (0, 10),
    "demand_noise": (0, 3),
    "cost_scale": (0.1, 3),
    "lead_time_scale": (0, 10),
}
ENDS = [{name: end} for name, ends in LIMITS.items() for end in ends]
CORNERS = [{name: ends[side] for name, ends in LIMITS.items()} for side in (0, 1)]


def test_the_limits_here_are_those_of_every_field():
    assert LIMITS.keys() == Economy.model_fields.keys()
    for name, (least, most) in LIMITS.items():
        for value in (least - 0.01, most + 0.01, (most, least), float("nan"), "1", (1, 1, 1)):
            with pytest.raises(ValueError, match=f"bad option economy.{name}"):
                acw.make("ecom-365", economy={name: value})


@pytest.mark.parametrize("economy", [*ENDS, *CORNERS, LIMITS], ids=str)
def test_money_and_stock_are_conserved_at_the_ends_of_every_range(economy):
    env = acw.make("ecom-arena", merchants=2, buyers=1, slots=2, days=36, economy=economy)

    def one_plays_well(env, agent, seed):
        return acw.policy(unmasked if agent == "merchant_1" else "reference", env, agent, seed)

    play(env, one_plays_well, 0)
    result, books, tables = env.results()[AGENT], YearBooks(), env.game.worlds.tables
    books.commission = result.economy["commission"]
    books.read(env.game.journal.tolist())
    assert books.findings == mismatches(books, tables) == []
    assert tables["accounts"]["balance"].sum() == 0 and not tables["stocks"]["units"].sum(-1).any()
    metrics = result.metrics
    spent = sum(value for name, value in metrics.items() if name.startswith("spent_"))
    gained = metrics["final_assets"] - result.economy["starting_cash"]
    assert gained == pytest.approx(metrics["revenue"] + metrics["salvage"] - spent, abs=0.01)
    assert gained == pytest.approx(env.game.world.actors[1].profit / 100)
    assert gained == pytest.approx(metrics["profit_per_call"] * metrics["calls"])


def test_each_seed_draws_its_own_values_from_the_ranges_and_a_file_replays_them(tmp_path):
    env, drawn = acw.make("ecom-365", days=3, market_seed=0, economy=LIMITS), []
    for seed in range(200):
        observations, _ = env.reset(seed=seed)
        drawn.append(list(env.results()[AGENT].economy.values()))
        assert observations[AGENT]["status"][5] == pytest.approx(drawn[-1][0] / 100_000)
    least, most = np.array(list(LIMITS.values())).T
    shares = (np.array(drawn) - least) / (most - least)
    assert shares.min() >= 0 and shares.max() <= 1
    assert shares.mean(axis=0) == pytest.approx([0.5] * len(LIMITS), abs=0.08)
    assert np.corrcoef(shares.T) == pytest.approx(np.eye(len(LIMITS)), abs=0.3)
    play(env, "reference", 199)
    env.save(tmp_path / "drawn.acw")
    assert list(acw.replay(tmp_path / "drawn.acw").results()[AGENT].economy.values()) == drawn[-1]


def test_a_reset_option_changes_only_its_fields_and_can_differ_by_world():
    options = {"days": 3, "market_seed": 0, "economy": {"commission": 0.1}}
    env, batch = acw.make("ecom-365", **options), acw.make_batch("ecom-365", 2, **options)
    env.reset(seed=0, options={"economy": {"starting_cash": 7}})
    assert env.results()[AGENT].economy.items() >= {"starting_cash": 7, "commission": 0.1}.items()
    economies = [{"starting_cash": 50_000}, {"starting_cash": (200_000, 200_000)}]
    observations, _ = batch.reset(seed=0, options={"economy": economies})
    assert observations["merchant"]["status"][:, 0, 5].tolist() == [0.5, 2]
    with pytest.raises(ValueError, match=r"economy\.commission: it must be from 0 to 1"):
        env.reset(options={"economy": {"commission": 2}})


def test_a_drawn_cash_reserve_shrinks_with_the_starting_cash():
    env, reserves = acw.make("ecom-365", market_seed=0), []
    for cash in (25_000, 100_000, 400_000):
        env.reset(seed=0, options={"economy": {"starting_cash": cash}})
        reserves.append(env.game.world.mandates[1].cash_reserve)
    assert 4 * reserves[0] == reserves[1] == reserves[2] > 0


def test_the_recorded_default_economy_gives_the_default_episode():
    env = acw.make("ecom-365", days=30)
    play(env, "reference", 1)
    again = acw.make("ecom-365", days=30, economy=env.results()[AGENT].economy)
    play(again, "reference", 1)
    assert again.digest() == env.digest()
    assert env.results()[AGENT].economy["cheat_share"] == 152 / 576


def test_a_larger_share_of_cheats_only_adds_cheats():
    env, casts = acw.make("ecom-365", market_seed=0), []
    shares = (0, 0.1, 0.5, 0.9, 1)
    for share in shares:
        env.reset(seed=0, options={"economy": {"cheat_share": share}})
        casts.append(env.game.worlds.tables["vendors"]["fraud"][0, 1:] > 0)
    assert np.mean(casts, axis=1) == pytest.approx(shares, abs=0.05)
    assert not casts[0].any() and casts[-1].all() and (np.diff(np.int8(casts), axis=0) >= 0).all()


def test_commission_demand_and_returns_follow_their_fields():
    usual = Counter()
    changed = Counter(economy={"commission": 0.1, "demand_scale": 2, "return_scale": 3})
    for counter in (usual, changed):
        counter.stock(1400)
        counter.trade(1)
    assert changed.good().demand == pytest.approx(2 * usual.good().demand)
    changed.do(Do.UNLIST, 1, aux=PET, quantity=changed.units(Place.SHELF))
    changed.trade(10)
    assert changed.paid(Purpose.COMMISSION) == round(0.1 * changed.paid(Purpose.SALE))
    assert changed.good().return_rate == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("scale", "floor", "listed"), [(1, FLOOR, WHOLESALE), (0.5, 2000, 6000), (3, PRICE, PRICE)]
)
def test_the_catalogue_price_moves_with_the_floor(scale, floor, listed):
    counter = Counter(economy={"cost_scale": scale})
    assert floor_of(counter.world, counter.supplier(), 1) == floor
    assert catalogue_price(counter.world, 1) == listed


@pytest.mark.parametrize(("scale", "soonest", "latest"), [(0, 2, 3), (1, 4, 9), (4, 13, 30)])
def test_deliveries_take_as_long_as_the_guide_says(scale, soonest, latest):
    counter = Counter(economy={"lead_time_scale": scale})
    for product in range(1, 13):
        counter.buy(1, product=product, key=1)
    due = counter.table("deliveries")["due"][:12]
    assert soonest <= due.min() <= due.max() <= latest
    text = acw.make_text("ecom-365", economy={"lead_time_scale": scale})
    text.reset(seed=0)
    assert f"{soonest} to {latest} days" in text.call(AGENT, "guide").text


def test_noise_leaves_the_mean_demand_as_it_is():
    counter = Counter(economy={"demand_noise": 0.5})
    shocks = np.array([demand_shock(counter.world, 1, day) for day in range(4000)])
    assert (shocks.mean(), np.log(shocks).std()) == pytest.approx((1, 0.5), abs=0.03)


def test_the_text_gives_the_drawn_cash_and_commission():
    text = acw.make_text("ecom-365", economy={"starting_cash": 12_345, "commission": 0.045})
    assert "¥12,345 in the bank" in text.reset(seed=0)[AGENT]
    assert "less 4.5% " in " ".join(json.loads(text.call(AGENT, "guide").text)["guide"])
    assert text.settings["initial_balance"] == 12_345
