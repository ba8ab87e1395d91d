"""What holds for every flat view: conformance, replay, snapshots and batches."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test, state_test
from pettingzoo.utils import parallel_to_aec

import acworld_env as acw
from tests.playing import steps, unmasked

pytestmark = pytest.mark.filterwarnings("ignore:.*(ignoring the reset options|latest versioned)")

SMALL = {
    "ecom-365": {"days": 42},
    "ecom-arena": {"days": 42},
    "market-5x5": {"period_steps": 16, "periods": 2},
    "task-negotiation": {"levels": 32},
}
SOME_OPPONENTS = {
    "ecom-arena": {"merchant_1": "reference", "buyer_2": "random"},
    "market-5x5": {"buyer_1": "reference", "merchant": "reference", "merchant_3": None},
}
each_view = pytest.mark.parametrize("env_id", SMALL)


def options(env_id):
    return {"flat": True, "opponents": SOME_OPPONENTS.get(env_id, {}), **SMALL[env_id]}


def make(env_id):
    return acw.make(env_id, **options(env_id))


@each_view
def test_pettingzoo_conformance(env_id):
    parallel_api_test(make(env_id), num_cycles=40)
    parallel_seed_test(lambda: make(env_id), num_cycles=20)
    state_test(parallel_to_aec(make(env_id)), make(env_id), num_cycles=2)


@each_view
def test_gymnasium_conformance(env_id):
    check_env(gymnasium.make(f"acworld/{env_id}", flat=True, **SMALL[env_id]).unwrapped)


@each_view
def test_an_episode_stays_in_its_spaces_and_replays(env_id, tmp_path):
    env = make(env_id)
    for _, observations, *_, infos in steps(env, unmasked, seed=3):
        for agent, observation in observations.items():
            assert env.observation_space(agent).contains(observation)
            assert np.array_equal(infos[agent]["action_mask"], env.action_masks(agent))
    env.save(tmp_path / "flat.acw")
    replayed = acw.replay(tmp_path / "flat.acw")
    assert replayed.digest() == env.digest()
    assert {a: r.score for a, r in replayed.results().items() if a in env.possible_agents} == {
        agent: env.results()[agent].score for agent in env.possible_agents
    }


@each_view
def test_all_seats_of_an_id_have_the_same_spaces(env_id):
    env = acw.make(env_id, flat=True)
    spaces = [(env.observation_space(a), env.action_space(a)) for a in env.possible_agents]
    assert all(pair == spaces[0] for pair in spaces)


@each_view
def test_a_pickle_and_a_snapshot_go_on_alike(env_id):
    env, restored = make(env_id), make(env_id)
    for time, (actions, *outputs) in enumerate(steps(env, "random", seed=14)):
        if time == 0:
            copies = [pickle.loads(pickle.dumps(env)), restored]
            assert data_equivalence(restored.restore(env.snapshot())[0], outputs[0], exact=True)
        else:
            assert all(data_equivalence(list(each.step(actions)), outputs, True) for each in copies)
    assert time > 0 and {each.digest() for each in copies} == {env.digest()}


@each_view
def test_a_batch_plays_as_single_environments_do(env_id):
    """Through an automatic reset, a pickle, and a world that is copied over another."""
    batch = acw.make_batch(env_id, 2, **options(env_id))
    singles = [make(env_id) for _ in range(2)]
    seen, _ = batch.reset(seed=5)
    expected = [env.reset(seed=5 + world)[0] for world, env in enumerate(singles)]
    seats = [(r, seat, a) for r, agents in batch.agents.items() for seat, a in enumerate(agents)]
    for time in range(40):
        if time == 2:
            batch = pickle.loads(pickle.dumps(batch))
        if time == 3:
            seen, _ = batch.restore(singles[0].snapshot(), worlds=[1])
            expected[1], _ = singles[1].restore(singles[0].snapshot())
        masks, actions = batch.action_masks(), batch.sample()
        for world, env in enumerate(singles):
            assert np.array_equal(batch.state()[world], env.state())
            for role, seat, agent in (each for each in seats if each[2] in expected[world]):
                assert np.array_equal(seen[role][world, seat], expected[world][agent])
                assert np.array_equal(masks[role][world, seat], env.action_masks(agent))
            chosen = {agent: actions[role][world, seat] for role, seat, agent in seats}
            expected[world] = (env.step(chosen) if env.agents else env.reset())[0]
        seen, *_ = batch.step(actions)
    assert batch.digests() == [env.digest() for env in singles]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_native_vector_env_matches_gymnasiums(mode):
    named, given = "acworld/ecom-365", {"flat": True, "days": 21}
    native = gymnasium.make_vec(named, 2, autoreset_mode=mode, **given)
    looped = gymnasium.make_vec(named, 2, "sync", {"autoreset_mode": mode}, **given)
    assert data_equivalence(native.reset(seed=0), looped.reset(seed=0))
    native.action_space.seed(0)
    for _ in range(8):
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), looped.step(actions)
        finals = [list(each[4].pop("final_obs", [])) for each in (ours, theirs)]
        np.testing.assert_equal((ours, finals[0]), (theirs, finals[1]))  # some metrics are NaN
        assert np.array_equal(native.action_masks(), looped.call("action_masks"))


@each_view
def test_the_reference_plays_a_flat_environment_as_an_ordinary_one(env_id):
    weekly = {"days_per_step": 7} if env_id.startswith("ecom") else {}
    flat, ordinary = (
        acw.evaluate(env_id, "reference", range(2), **SMALL[env_id], **more).rows
        for more in ({"flat": True}, weekly)
    )
    assert [row["score"] for row in flat] == [row["score"] for row in ordinary]
    assert any(row["score"] for row in flat)


def test_an_ordinary_snapshot_can_be_played_on_in_the_flat_view():
    ordinary, flat = acw.make("ecom-365", days_per_step=7), acw.make("ecom-365", flat=True)
    for _ in zip(range(4), steps(ordinary, "reference", seed=0), strict=False):
        pass
    _, infos = flat.restore(ordinary.snapshot())
    assert flat.digest() == ordinary.digest()
    assert not infos["merchant_0"]["action_mask"][1:6].any()  # its four stores are open


def test_masked_choices_are_counted():
    env = acw.make("ecom-365", flat=True)
    env.reset(seed=0)
    *_, infos = env.step({"merchant_0": np.array([6, 1, 0, 0, 0])})
    assert infos["merchant_0"]["masked_choices"] == 2  # no store to close, and none to stock


@pytest.mark.parametrize("env_id", [each for each in acw.ids() if each not in SMALL])
def test_other_ids_say_why_they_have_none(env_id):
    if env_id.startswith("ecom"):
        assert acw.make(env_id, flat=True).reset(seed=0)[0]["merchant_0"].ndim == 1
        return
    for make_one in (acw.make, acw.make_batch):
        with pytest.raises(ValueError, match=r"no flat view: its tasks test .* task-negotiation"):
            make_one(env_id, flat=True)


@pytest.mark.parametrize(
    ("action", "message"),
    [([9, 0], "head 0 .* is 9; it must be from 0 to 8"), ([0, -1], "head 1"), (3, r"shape \(2,\)")],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, message):
    env, twin = (acw.make("market-5x5", flat=True) for _ in range(2))
    assert data_equivalence(env.reset(seed=0), twin.reset(seed=0))
    actions = dict.fromkeys(env.agents, (3, 0))
    with pytest.raises(ValueError, match=message):
        env.step(actions | {"merchant_4": action})
    assert data_equivalence(env.step(actions), twin.step(actions), exact=True)


def test_flat_is_a_boolean_and_not_for_text():
    with pytest.raises(ValueError, match="True or False"):
        acw.make("ecom-365", flat="no")
    with pytest.raises(ValueError, match="text has its own tools"):
        acw.make_text("ecom-365", flat=True)


def test_a_flat_year_can_start_in_a_running_shop():
    given = {"flat": True, "start_day": 28, "days": 14}
    (alone,) = acw.make("ecom-365", **given).reset(seed=0)[0].values()
    batch = acw.make_batch("ecom-365", 1, **given)
    assert np.array_equal(batch.reset(seed=0)[0]["merchant"][0, 0], alone)
    assert not batch.action_masks()["merchant"][0, 0, 1:6].any()  # its four stores are open
