"""The ranges of values and floors."""

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from tests.audit import audit, mismatches

DEFAULTS = {"lowest_value": 70, "highest_value": 150, "lowest_floor": 50, "highest_floor": 140}


def floors_and_values(env):
    tables = env.game.worlds.tables
    return tables["listings"]["floor"][0, 1:] / 100, tables["needs"]["value"][0, 1:] / 100


def test_each_episode_draws_its_fields_by_its_seed_and_its_traders_within_them():
    economy = {"lowest_value": (100, 130), "highest_floor": [60, 90], "lowest_floor": 55}
    env, drawn = acw.make("market-5x5", buyers=60, merchants=60, economy=economy), []
    for seed in (*range(30), 0):
        env.reset(seed=seed)
        fields, (floors, values) = env.results()["buyer_0"].economy, floors_and_values(env)
        assert 55 <= floors.min() < 60 and fields["highest_floor"] - 5 < floors.max()
        assert floors.max() <= fields["highest_floor"] and values.min() > fields["lowest_value"] - 4
        drawn.append([fields["lowest_value"], fields["highest_floor"]])
    assert drawn[0] == drawn[-1]
    np.testing.assert_allclose(np.min(drawn, 0), [102.5, 62.5], atol=2.5)
    np.testing.assert_allclose(np.max(drawn, 0), [127.5, 87.5], atol=2.5)


def test_a_reset_option_changes_only_its_own_fields_and_is_replayed(tmp_path):
    env = acw.make("market-5x5", economy={"lowest_value": 90})
    play(env, "reference", 1, {"economy": {"highest_floor": (80, 80)}})
    assert env.results()["buyer_0"].economy == DEFAULTS | {"lowest_value": 90, "highest_floor": 80}
    env.save(tmp_path / "run.acw")
    assert acw.replay(tmp_path / "run.acw").digest() == env.digest()


def test_each_world_of_a_batch_can_have_its_own():
    floors, batch = [60, 100, 130], acw.make_batch("market-5x5", 3)
    economy = {"lowest_floor": floors, "highest_floor": floors}
    limits = batch.reset(0, {"economy": economy})[0]["merchant"]["mandate"][..., 9]
    np.testing.assert_allclose(limits * 16_384 / 100, np.repeat(floors, 5).reshape(3, 5))


@pytest.mark.parametrize("value", [20, 190])
@pytest.mark.parametrize("floor", [10, 150])
@pytest.mark.parametrize("policy", ["reference", "random"])
def test_money_and_stock_are_conserved_at_the_ends_of_the_ranges(value, floor, policy):
    economy = {field: value if "value" in field else floor for field in DEFAULTS}
    env = acw.make("market-5x5", economy=economy, periods=2, period_steps=32, after_sales=True)
    play(env, policy, 0)
    books = audit(env.game.journal.tolist(), "trade")
    assert books.findings == mismatches(books, env.game.worlds.tables) == []


@pytest.mark.parametrize("field", DEFAULTS)
def test_welfare_rises_with_values_and_falls_with_floors(field):
    def welfare(change):
        economy = {field: DEFAULTS[field] + change}
        rows = acw.evaluate("market-5x5", seeds=range(20), progress=False, economy=economy).rows
        return np.mean([row["surplus"] for row in rows])

    assert (welfare(10) - welfare(-20)) * (1 if "value" in field else -1) > 1


@pytest.mark.parametrize(
    ("economy", "cause"),
    [
        ({"lowest_vlaue": 80}, "lowest_vlaue.*lowest_value"),
        ({"highest_floor": 151}, "highest_floor.*from 10 to 150"),
        ({"lowest_value": float("nan")}, "lowest_value.*from 20 to 190"),
        ({"lowest_value": (90, 80)}, "lowest_value.*lower end"),
        ({"lowest_value": "80"}, "lowest_value.*a number, or a range"),
        ({"lowest_floor": (50, 145)}, "lowest_floor can be 145.*highest_floor of 140"),
        (3, "economy.*dictionary"),
    ],
)
def test_a_bad_economy_is_refused_in_one_line(economy, cause):
    env = acw.make("market-5x5")
    for attempt in (
        lambda: acw.make("market-5x5", economy=economy),
        lambda: env.reset(seed=0, options={"economy": economy}),
    ):
        with pytest.raises(ValueError, match=cause) as error:
            attempt()
        assert "\n" not in str(error.value)


def test_the_papers_instance_has_no_economy():
    with pytest.raises(ValueError, match="no economy"):
        acw.make("market-5x5", instance="paper", economy={"lowest_value": 80})
