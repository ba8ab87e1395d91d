"""Single predicates as signals: the built-in ones by name, and a user's own."""

import pickle
import warnings

import gymnasium
import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from tests.playing import each_kind, make_small, pooled, steps

LEAN = acw.Predicate("lean", lambda facts: facts["status"]["stock"] < 0.3, role="merchant")
ALWAYS = acw.Predicate("always", lambda facts: np.ones(facts["refusal"].shape))


@each_kind
def test_a_batchs_credits_sum_to_the_process_reward_across_episodes(env_id):
    batch = acw.make_batch(env_id, 8, reward="process", credits=True, **pooled(env_id))
    batch.reset(seed=0)
    episodes = 0
    while episodes < 16:
        _, rewards, _, _, info = batch.step(batch.sample())
        episodes += info["finished"].sum()
        for role, reward in rewards.items():
            np.testing.assert_allclose(sum(info[role]["credits"].values()), reward, atol=1e-12)


def test_credits_are_taken_back_under_a_cap_and_match_the_lineage_without_one(tmp_path):
    env, capped = acw.make("task-discovery", credits=True), 0
    for seed, policy in enumerate(["reference", *["cheapest"] * 5]):
        played = [(step[2], step[-1]) for step in steps(env, policy, seed)]
        for rewards, infos in played:
            for agent, reward in rewards.items():
                assert sum(infos[agent]["credits"].values()) == pytest.approx(reward, abs=1e-12)
        capped += env.game.world.actors[1].forfeit > 0
        if policy == "reference":
            env.save(tmp_path / "run.acw")
            lineage = acw.replay(tmp_path / "run.acw").lineage
            paid = [{k for k, v in infos[agent]["credits"].items() if v} for _, infos in played]
            judged = [{key.partition(".")[2] for key in each["predicates"]} for each in lineage]
            assert list(filter(None, paid)) == list(filter(None, judged))
    assert capped


@each_kind
def test_all_predicates_at_one_equal_process(env_id):
    process = make_small(env_id, reward="process")
    expected = [step[2] for step in steps(process, "reference", 1)]
    names = {name for result in process.results().values() for name in result.predicates}
    named = make_small(env_id, reward=dict.fromkeys(names, 1))
    for step, rewards in zip(steps(named, "reference", 1), expected, strict=True):
        assert step[2] == pytest.approx(rewards, abs=1e-12)


def test_a_predicates_weight_replaces_its_categorys_in_play_and_in_rescoring(tmp_path):
    reward = {"process": 1, "execution": 2, "stayed_in_stock": 0}
    env = acw.make("ecom-365", days=40, reward=reward, credits=True)
    played = [
        (step[2]["merchant_0"], step[-1]["merchant_0"]) for step in steps(env, "reference", 0)
    ]
    dropped = sum(info["credits"]["stayed_in_stock"] for _, info in played)
    execution = sum(info["reward_terms"]["execution"] for _, info in played)
    expected = env.results()["merchant_0"].score + execution - 2 * dropped
    assert dropped > 0.01 and sum(paid for paid, _ in played) == pytest.approx(expected)
    env.save(tmp_path / "run.acw")
    episode = acw.replay(tmp_path / "run.acw")
    assert episode.rescore()["merchant_0"] == pytest.approx(expected)
    assert episode.rescore({"stayed_in_stock": 1})["merchant_0"] == pytest.approx(dropped)


@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        ("ecom-365", {"days": 12}),
        ("ecom-365", {"days": 12, "days_per_step": 7}),
        ("market-5x5", {}),
    ],
)
def test_a_predicate_that_always_passes_pays_one_and_leaves_the_score(env_id, options):
    own = acw.evaluate(env_id, "idle", [0, 1], predicates=[ALWAYS], reward={"always": 1}, **options)
    plain = acw.evaluate(env_id, "idle", [0, 1], **options)
    assert [row["return"] for row in own.rows] == pytest.approx([1] * len(own.rows))
    assert [row["score"] for row in own.rows] == [row["score"] for row in plain.rows]


def test_an_own_predicate_pays_what_the_observations_show_everywhere(tmp_path):
    options = {"days": 30, "predicates": [LEAN], "reward": {"lean": 2}}
    env, vector = acw.make("ecom-365", **options), gymnasium.make_vec("acworld/ecom-365", **options)
    column = env.game.buffers["merchant"].rows("status").dtype.names.index("stock")
    vector.reset(seed=0)
    passes = []
    for actions, seen, rewards, _, _, infos in steps(env, "reference", 0):
        passes.append(float(seen["merchant_0"]["status"][column] < 0.3))
        assert rewards["merchant_0"] == pytest.approx(2 * passes[-1] / 30)
        assert infos["merchant_0"]["reward_terms"]["lean"] == pytest.approx(passes[-1] / 30)
        assert vector.step(actions["merchant_0"][None])[1] == [rewards["merchant_0"]]
    assert 0 < np.mean(passes) < 1
    assert env.results()["merchant_0"].predicates["lean"] == pytest.approx(np.mean(passes))
    assert pickle.loads(pickle.dumps(env)).results() == env.results()
    env.save(tmp_path / "run.acw")
    episode = acw.replay(tmp_path / "run.acw")
    assert episode.results() == env.results()
    assert episode.rescore()["merchant_0"] == pytest.approx(2 * np.mean(passes))


def test_text_is_paid_by_the_day_and_counts_the_days_refusals():
    clean = acw.Predicate("clean", lambda facts: facts["refusals"] == 0)
    text = acw.make_text("ecom-365", days=4, predicates=[clean], reward={"clean": 1})
    text.reset(seed=0)
    assert not text.call("merchant_0", "withdraw", {"amount": 10**6}).ok
    rewards = [text.call("merchant_0", "wait_for_next_day").reward for _ in range(4)]
    assert rewards == [0, 0.25, 0.25, 0.25] and text.returns == {"merchant_0": 0.75}


def _played(check=ALWAYS.check, name="own", role=None, **options):
    options = {"predicates": [acw.Predicate(name, check, role)]} | options
    play(acw.make("ecom-365", days=2, **options), "idle", 0)


MISTAKES = {
    r"shape \[worlds, seats\], here \(1, 1\)": lambda: _played(lambda f: f["slots"]["price"]),
    "own gave NaN": lambda: _played(lambda facts: facts["refusal"] * np.nan),
    "own gave 2.0 .* from 0 to 1": lambda: _played(lambda facts: facts["refusal"] + 2.0),
    "did you mean 'stock'": lambda: _played(lambda facts: facts["status"]["stok"]),
    "read-only": lambda: _played(lambda facts: facts["status"]["stock"].fill(0)),
    "'stayed_in_stock' is taken": lambda: _played(name="stayed_in_stock"),
    "'profit' is taken": lambda: _played(name="profit"),
    "'always' is taken": lambda: _played(predicates=[ALWAYS, ALWAYS]),
    "did you mean 'merchant'": lambda: _played(role="merchants"),
    "needs a function": lambda: _played(0.5),
    "give a list": lambda: _played(predicates=ALWAYS),
    "could overflow": lambda: _played(reward={"own": 1e308}),
    "did you mean 'stayed_in_stock'": lambda: _played(reward={"stay_in_stock": 1}),
    "was not saved": lambda: _played("custom"),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_mistaken_predicate_gets_advice(advice):
    with pytest.raises((ValueError, KeyError), match=advice):
        MISTAKES[advice]()


def test_dropping_a_predicate_from_nothing_warns():
    with pytest.warns(UserWarning, match="weigh the rest too"):
        acw.make("ecom-365", reward={"stayed_in_stock": 0})


def test_a_task_pays_an_own_predicate_for_its_share_of_the_step_limit():
    env = acw.make("task-discovery", predicates=[ALWAYS], reward={"always": 1})
    rewards = [step[2]["buyer_0"] for step in steps(env, "reference", 0)]
    assert rewards == pytest.approx([1 / env.game.world.setup.step_limit] * len(rewards))


def test_a_market_restored_in_a_later_period_pays_an_own_predicate_as_before():
    sizes = {"buyers": 1, "merchants": 1, "periods": 3, "period_steps": 8}
    env = acw.make("market-5x5", predicates=[ALWAYS], reward={"always": 1}, **sizes)
    env.reset(seed=0)
    while env.agents:
        env.restore(env.snapshot())
        rewards = env.step(dict.fromkeys(env.agents, np.zeros(4, int)))[1]
        assert rewards["buyer_0"] == pytest.approx(1 / 24)


@pytest.mark.parametrize("name", ["read_before_buying", "mine"])
def test_weighing_a_predicate_that_judges_only_opponents_warns(name):
    mine = acw.Predicate("mine", ALWAYS.check, role="buyer")
    options = {"predicates": [mine], "reward": {"process": 1, name: 0}}
    with pytest.warns(UserWarning, match=f"{name} judges only opponents"):
        acw.make("market-5x5", opponents={"buyer": "idle"}, **options)
    with warnings.catch_warnings(action="error"):
        acw.make("market-5x5", opponents={"merchant": "idle"}, **options)


def test_an_evaluation_reports_the_pass_rate_of_an_own_predicate():
    half = acw.Predicate("score", lambda facts: np.full(facts["refusal"].shape, 0.5))
    summary = acw.evaluate("ecom-365", "idle", [0], days=2, predicates=[half]).summary()
    assert (summary["predicate_score"].mean, summary["score"].mean) == (0.5, 0)
