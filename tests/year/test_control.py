"""Whole years through the daily control."""

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.columns import named
from acworld_env.evaluation import play
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.tables import Place
from acworld_kernels.year.codes import AccountKind, Do, Happening, Purpose
from acworld_kernels.year.control.plan import ON, Head
from acworld_kernels.year.tables import account
from acworld_kernels.year.views import SlotView, StatusView, StoreView, SupplierView
from acworld_tasks.year.market.build import build_market
from acworld_tasks.year.rules import PAPER, STANDARD
from tests.playing import steps, unmasked
from tests.year.counter import PET, SALE, category, make_on

AGENT = "merchant_0"
both_rule_sets = pytest.mark.parametrize("env_id", ["ecom-365", "ecom-365-paper"])


def mostly_reference(env, agent, seed):
    """Random play is soon bankrupt. This keeps a busy shop open, and upsets it."""
    careful, wild = acw.policy("reference", env, agent, seed), unmasked(env, agent, seed)
    rng = np.random.default_rng(seed)

    def act(observation):
        action = careful(observation)
        return np.where(rng.random(len(action)) < 0.03, wild(observation), action)

    return act


def check_books(world, tables):
    accounts, units = tables["accounts"][0], tables["stocks"]["units"][0]
    assert accounts["balance"].sum() == 0 and not units.sum(axis=1).any()
    assert units[:, Place.SOURCE + 1 :].min() >= 0
    goods, lots = tables["goods"][0], tables["lots"][0]
    for index in np.flatnonzero(
        goods["oldest_lot"] | units[:, Place.WAREHOUSE : Place.RESERVED].any(axis=1)
    ):
        row, held = goods["oldest_lot"][index], 0
        while row:
            row, held = lots["next"][row], held + lots["units"][row]
        assert held == units[index, Place.WAREHOUSE] + units[index, Place.SHELF]
    for actor in range(1, world.rules.merchants + 1):
        escrow = accounts["balance"][account(actor, AccountKind.ESCROW)]
        assert escrow == sum(world.shops[actor].escrow) and min(world.shops[actor].escrow) >= 0


@pytest.mark.parametrize(
    ("env_id", "policy", "options"),
    [
        ("ecom-365", unmasked, {}),
        ("ecom-365-paper", unmasked, {}),
        ("ecom-365", mostly_reference, {}),
        ("ecom-365-paper", mostly_reference, {"days_per_step": 5, "slots": 16, "products": 128}),
        ("ecom-365", unmasked, {"merchants": 2, "buyers": 4, "days_per_step": 2, "slots": 3}),
    ],
)
def test_money_and_stock_balance_on_every_day(env_id, policy, options):
    env = acw.make(env_id, **options)
    for _ in steps(env, policy, seed=3):
        check_books(env.game.world, env.game.worlds.tables)
    for metrics in (it.metrics for it in env.results().values() if "revenue" in it.metrics):
        spent = sum(value for name, value in metrics.items() if name.startswith("spent_"))
        gained = metrics["revenue"] + metrics["salvage"] - spent
        assert metrics["revenue"] > 0
        assert gained == pytest.approx(metrics["final_assets"] - 100_000, abs=0.001)


@pytest.mark.parametrize("options", [{}, {"merchants": 2, "buyers": 2, "days_per_step": 3}])
def test_rows_left_alone_equal_those_written_afresh(options):
    env = acw.make("ecom-365", days=120, **options)
    for _, observations, *_ in steps(env, mostly_reference, seed=1):
        env.game.run(Op.REFRESH)
        for agent, observation in observations.items():
            for key, afresh in env.game.observe(0, agent).items():
                assert np.array_equal(observation[key], afresh), key


@both_rule_sets
def test_rewards_and_slot_profits_add_up(env_id):
    env = acw.make(env_id, days=100, days_per_step=7, reward="mixed")
    played = [
        (rewards[AGENT], infos[AGENT])
        for _, _, rewards, _, _, infos in steps(env, mostly_reference, 0)
    ]
    result, journal = env.results()[AGENT], env.game.journal
    profit = result.metrics["final_assets"] - 100_000
    assert len(played) == 15
    assert sum(reward for reward, _ in played) == pytest.approx(result.score + profit / 1e6)
    events = journal[journal[:, 0] == Line.EVENT]
    earned = events[events[:, 1] == Happening.EARNED, 5].sum() / 100
    assert sum(info["slot_profit"].sum() for _, info in played) == pytest.approx(earned, rel=1e-5)
    fees = env.game.world.tallies[1].flows[Purpose.MEMBERSHIP] / 100
    assert earned - result.metrics["spent_stores"] - fees == pytest.approx(profit)


def test_the_control_ships_withdraws_and_inspects_only_when_asked():
    env = acw.make("ecom-365", days=30)
    heads = env.scenario.heads

    def only_stocks(env, agent, seed):
        action = np.zeros(len(env.action_space(agent).nvec), int)
        action[heads[Head.STORE]], action[heads[Head.PRODUCT]] = (1, 2, 3, 4), 1
        return lambda observation: action

    play(env, only_stocks, 0)
    commands = env.game.journal[env.game.journal[:, 0] == Line.COMMAND, 2]
    assert Do.PUBLISH in commands and not {Do.SHIP, Do.WITHDRAW, Do.ENQUIRE} & set(commands)
    assert env.results()[AGENT].score == 0


def choose(env, **choices):
    action = np.zeros(len(env.action_space(AGENT).nvec), int)
    for head, choice in choices.items():
        action[env.scenario.heads[Head[head.upper()]].start] = choice
    return env.step({AGENT: action})[0][AGENT]


def test_what_was_set_on_an_empty_slot_holds_for_its_product():
    env = acw.make("ecom-365")
    env.reset(seed=0)
    for choices in ({"store": 1}, {"price": 7}, {"cover": 2}):
        choose(env, **choices)
    slot = named(choose(env, product=1)["slots"], SlotView)[0]
    assert (slot["markup"], slot["cover"], slot["style"]) == pytest.approx((1.3, 7 / 28, 2 / 8))


def test_a_discount_is_shown_for_as_long_as_it_applies():
    env = make_on(build_market([category()], [], [SALE]))
    env.reset(seed=0)
    for _ in range(41):
        choose(env, store=PET, discount=4)
    shown = [named(choose(env, discount=1)["stores"], StoreView)[0]["discount"] for _ in range(4)]
    assert shown == pytest.approx([0.3, 0.3, 0.3, 0])


def test_a_masked_choice_acts_as_zero():
    env = acw.make("ecom-365", days=60)
    starts = np.cumsum([0, *env.action_space(AGENT).nvec[:-1]])

    def cleaned(env, agent, seed):
        wild = unmasked(env, agent, seed)

        def act(observation):
            action = wild(observation)
            return action * observation["action_mask"][starts + action]

        return act

    digests = [play(env, policy, 2) and env.digest() for policy in (unmasked, cleaned)]
    assert digests[0] == digests[1]


def test_masked_choices_are_counted_for_their_step():
    env = acw.make("ecom-365", buyers=1, days=9)
    observations, infos = env.reset(seed=0)
    assert [info["masked_choices"] for info in infos.values()] == [0, 0]
    heads = {agent: env.action_space(agent).nvec for agent in env.agents}
    actions = {}
    for agent, observation in observations.items():
        masks = np.split(observation["action_mask"], np.cumsum(heads[agent])[:-1])
        actions[agent] = np.array([mask.argmin() for mask in masks])
    for played in (actions, {agent: 0 * action for agent, action in actions.items()}):
        *_, infos = env.step(played)
        counts = [info["masked_choices"] for info in infos.values()]
        assert counts == [np.count_nonzero(action) for action in played.values()]


def test_work_that_does_not_fit_into_the_day_is_reported():
    env = acw.make("ecom-365")
    env.reset(seed=0)
    action = np.zeros(len(env.action_space(AGENT).nvec), int)
    action[env.scenario.heads[Head.STORE]] = 1, 2, 3, 4
    action[env.scenario.heads[Head.WITHDRAWING]] = ON
    for _ in range(15):
        env.game.submit([1, Do.SEARCH_MARKET, 0, 0, 0, 0, 0, 0])
    observation = env.step({AGENT: action})[0][AGENT]
    assert named(observation["status"], StatusView)["late"] == 2 / 32
    assert observation["stores"].any(axis=1).tolist() == [True, True, False, False]


@pytest.mark.parametrize("notes", [True, False])
def test_notes_can_be_withheld(notes):
    env = acw.make("ecom-365", days=40, days_per_step=7, notes=notes)
    seen = [observations[AGENT] for _, observations, *_ in steps(env, "reference", 0)][-2]
    suppliers, slots = named(seen["suppliers"], SupplierView), named(seen["slots"], SlotView)
    noted = [suppliers["saving"], suppliers["orders"], suppliers["returns"], slots["trial_days"]]
    assert [column.any() for column in noted] == [notes] * 4


def test_a_given_mandate_is_observed_and_judged():
    strict = acw.MerchantMandate(cash_reserve=10**7, margin_floor=0.99, exposure_limit=0)
    env = acw.make("ecom-365", days=60, mandates={AGENT: strict})
    assert env.reset(seed=0)[0][AGENT]["mandate"].tolist() == pytest.approx([100, 0.99, 0, 0.5])
    play(env, "reference", 0)
    assert env.results()[AGENT].categories["authority"] < 0.05


def test_the_rule_sets_differ_in_every_field_and_each_can_be_changed_alone():
    assert all(value != getattr(PAPER, name) for name, value in STANDARD)
    rules = acw.make("ecom-365-paper", rules={"impatience": True}).scenario.options.rules
    assert rules == PAPER.model_copy(update={"impatience": True})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"days": 366}, "days"),
        ({"rules": {"impatient": True}}, "impatient"),
        ({"rules": {"baskets": {"pets": 3}}}, "did you mean 'pet'"),
        ({"slots": 9}, "shelf_limit"),
        ({"mandates": {"merchant_1": {}}}, "only merchant_0"),
        ({"reward": "success"}, "day by day"),
        ({"reward": {"profit": 1, "state": 1}}, "day by day"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        acw.make("ecom-365", **options)


def test_idling_scores_nothing_and_ends_in_bankruptcy():
    (row,) = acw.evaluate("ecom-365", "idle", [0], progress=False).rows
    assert (row["score"], row["stop_reason"], row["final_assets"]) == (0, "bankrupt", -10_000)


def test_the_reference_earns_within_its_range():
    played = acw.evaluate("ecom-365", seeds=range(10), progress=False)
    assert 500_000 < played.summary()["final_assets"].mean < 2_000_000
    assert {row["stop_reason"] for row in played.rows} == {"horizon"}


def test_the_reference_beats_the_best_published_model_under_the_papers_rules():
    summary = acw.evaluate("ecom-365-paper", seeds=range(3), progress=False).summary()
    assert summary["final_assets"].low > 1_431_000 and summary["cse_plus"].low > 0.811
