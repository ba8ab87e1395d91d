"""Faults that have been reported against other environments, each as a check on ours."""

import copy
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.rewards import TERM_NAMES
from tests.playing import each_id, each_kind, make_small, pooled, presets, steps, unmasked


@each_kind
def test_global_generators_and_other_environments_change_nothing(env_id):
    alone, other = list(steps(make_small(env_id), "random", 3)), make_small(env_id)
    disturbed = []
    for step in steps(make_small(env_id), "random", 3):
        disturbed.append(step)
        np.random.seed(len(disturbed))
        random.seed(len(disturbed))
        next(steps(other, "random", len(disturbed)))
    assert data_equivalence(disturbed, alone, exact=True)


@each_kind
def test_unseeded_resets_and_batch_slots_vary_and_repeat(env_id):
    def starts():
        env = make_small(env_id)
        env.reset(seed=0)
        states = []
        for _ in range(4):
            for _ in steps(env, "reference", None):
                pass
            states.append(env.digest())
        return states

    assert starts() == starts()
    assert len(set(starts())) == 4
    batch = acw.make_batch(env_id, 4, **pooled(env_id))
    batch.reset(seed=0)
    for _ in range(5):
        batch.step(batch.sample())
    assert len(set(batch.digests())) == 4


@each_kind
def test_returned_values_neither_change_later_nor_reach_back(env_id):
    env, kept, copies = make_small(env_id), [], []
    for step in steps(env, "random", 0):
        kept.append(step)
        copies.append(copy.deepcopy(step))
    assert data_equivalence(kept, copies, exact=True)

    env.reset(seed=0)
    for actions, *expected in copies:
        returned = env.step(actions)
        assert data_equivalence(list(returned), expected, exact=True)
        for observation in returned[0].values():
            for table in observation.values():
                table[...] = 7
        for info in returned[-1].values():
            info["predicates"].clear()


@each_id
@pytest.mark.parametrize("policy", ["reference", "random", unmasked], ids=["best", "legal", "any"])
def test_observations_lie_in_their_space_and_every_head_has_a_legal_choice(env_id, policy):
    env = make_small(env_id)
    episode = [env.reset(seed=4)[0], *(step[1] for step in steps(env, policy, 4))]
    for observations in episode:
        for agent, observation in observations.items():
            space, heads = env.observation_space(agent), env.action_space(agent).nvec
            assert observation in space
            assert all(table.dtype == space[key].dtype for key, table in observation.items())
            assert observation["action_mask"][np.cumsum(heads) - heads].all()


@pytest.mark.parametrize("env_id", ["market-5x5", "task-all"])
def test_each_refusal_is_reported_in_the_info(env_id, tmp_path):
    env = make_small(env_id)
    reported = [
        (agent, info["refusal"])
        for *_, infos in steps(env, unmasked, 0)
        for agent, info in infos.items()
        if info["refusal"]
    ]
    env.save(tmp_path / "run.acw")
    refused = [
        (decision["actor"], decision["verdict"])
        for decision in acw.replay(tmp_path / "run.acw").lineage
        if decision["verdict"] != "ok" and decision["actor"] in env.possible_agents
    ]
    assert sorted(reported) == sorted(refused) != []


@each_kind
def test_the_native_vector_env_matches_gymnasiums_across_episode_ends(env_id):
    native, looped = (
        gymnasium.make_vec(f"acworld/{env_id}-v0", 2, vectorization_mode=mode, **pooled(env_id))
        for mode in ("vector_entry_point", "sync")
    )
    assert native.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    assert data_equivalence(native.reset(seed=0)[0], looped.reset(seed=0)[0], exact=True)
    ends = np.zeros(2)
    while ends.min() < 2:
        (actions,) = native.batch.sample().values()
        ours, theirs = native.step(actions[:, 0]), looped.step(actions[:, 0])
        assert data_equivalence(ours[:4], theirs[:4], exact=True)
        ends += ours[2] | ours[3]


def _always_invalid(env, agent, seed):
    """In each head, a masked choice if there is one."""
    heads = env.action_space(agent).nvec
    return lambda seen: np.array(
        [mask.argmin() for mask in np.split(seen["action_mask"], np.cumsum(heads)[:-1])]
    )


@each_id
def test_idle_and_invalid_play_earn_less_than_the_reference_under_every_reward(env_id, tmp_path):
    env = make_small(env_id, **({"days": 90} if env_id.startswith("ecom") else {}))

    def returns(policy):
        totals = dict.fromkeys(presets(env_id), 0.0)
        for seed in range(3):
            play(env, policy, seed)
            env.save(tmp_path / "run.acw")
            episode = acw.replay(tmp_path / "run.acw")
            for preset in totals:
                totals[preset] += np.mean(list(episode.rescore(preset).values())) / 3
        return totals

    reference = returns("reference")
    for policy in ("idle", _always_invalid):
        lazy = returns(policy)
        assert lazy.get("success", 0) == lazy["process"] == 0
        for preset in lazy.keys() - {"success", "profit"}:
            assert lazy[preset] < reference[preset] - 0.1, preset
        if not acw.capabilities(env_id):  # many tasks trade nothing, or rightly give money back
            assert lazy["profit"] < 0.1 * reference["profit"]


@each_id
@pytest.mark.parametrize("policy", ["reference", "random", "idle"])
def test_every_ending_has_a_reason_and_terms_that_add_up_to_the_return(env_id, policy):
    weights = dict(zip(TERM_NAMES, (1.0, 2.0, 3.0, 4.0, 0.5), strict=True))
    env = make_small(env_id, reward=weights)
    process = dict.fromkeys(env.possible_agents, 0.0)
    for _, _, rewards, _, _, infos in steps(env, policy, 1):
        for agent, reward in rewards.items():
            terms = infos[agent]["reward_terms"]
            assert reward == pytest.approx(sum(weights[name] * terms[name] for name in weights))
            process[agent] += sum(terms.values()) - terms["profit"]
    for agent, result in env.results().items():
        assert result.stop_reason is not None
        assert process[agent] == pytest.approx(result.score)
