"""One seed and one list of actions give the same bytes, however they are run."""

import multiprocessing

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import acworld_env as acw
from tests.api.digests import digests
from tests.playing import each_id, each_kind, json_from, make_small, pooled, steps

WORLDS = 3


@pytest.mark.parametrize("disable_jit", ["0", "1"], ids=["compiled", "plain"])
def test_another_process_gets_the_same_digests_and_observations(disable_jit):
    here = {env_id: digests(env_id) for env_id in acw.ids()}
    there = json_from(
        "-m", "tests.api.digests", *here, NUMBA_DISABLE_JIT=disable_jit, PYTHONHASHSEED="7"
    )
    assert there == here


@each_id
@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_equals_single_environments_across_episode_ends(env_id, threads):
    batch = acw.make_batch(env_id, WORLDS, threads=threads, **pooled(env_id))
    envs = [acw.make(env_id, **pooled(env_id)) for _ in range(WORLDS)]
    seats = {a: (role, i) for role, agents in batch.agents.items() for i, a in enumerate(agents)}
    batch.reset(seed=5)
    for world, env in enumerate(envs):
        env.reset(seed=5 + world)
    episodes = np.zeros(WORLDS)
    while episodes.min() < 2:
        actions = batch.sample()
        observations, rewards, terminated, truncated, info = batch.step(actions)
        for world, env in enumerate(envs):
            if not env.agents:
                seen, _ = env.reset()
                episodes[world] += 1
            else:
                own = {a: actions[seats[a][0]][world, seats[a][1]] for a in env.agents}
                seen, *signals, _ = env.step(own)
                for single, batched in zip(signals, (rewards, terminated, truncated), strict=True):
                    assert single == {a: batched[seats[a][0]][world, seats[a][1]] for a in single}
            for agent, observation in seen.items():
                role, seat = seats[agent]
                for key, table in observation.items():
                    assert (table == observations[role][key][world, seat]).all(), key
            if info["finished"][world]:
                _check_results(env, info, world, seats)
        assert batch.digests() == [env.digest() for env in envs]


@each_kind
def test_threads_that_share_out_many_pieces_change_nothing(env_id):
    alone, shared = (acw.make_batch(env_id, 700, threads=n, **pooled(env_id)) for n in (1, 3))
    assert data_equivalence(alone.reset(seed=1)[0], shared.reset(seed=1)[0], exact=True)
    for _ in range(12):
        actions = alone.sample()
        assert data_equivalence(alone.step(actions)[:4], shared.step(actions)[:4], exact=True)
    assert alone.digests() == shared.digests()


def _check_results(env, info, world, seats):
    for agent, result in env.results().items():
        role, seat = seats[agent]
        assert result.seed == info["seed"][world]
        assert result.score == info[role]["score"][world, seat]
        for name, value in result.metrics.items():
            batched = info[role]["metrics"][name][world, seat]
            assert np.isnan(batched) if value is None else value == batched


@each_kind
def test_a_restored_snapshot_repeats_the_rest_of_the_episode(env_id):
    env = make_small(env_id)
    episode = steps(env, "reference", seed=2)
    _, seen, *_ = next(episode)
    snapshot, rest = env.snapshot(), list(episode)
    other = make_small(env_id)
    restored, _ = other.restore(snapshot)
    assert data_equivalence(restored, seen, exact=True)
    for actions, *returned in rest:
        assert data_equivalence(list(other.step(actions)), returned, exact=True)
    assert other.digest() == env.digest()


def _digests_after_a_step(batch, pipe):
    batch.step(batch.sample())
    pipe.send(batch.digests())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_use_a_threaded_batch():
    batch = acw.make_batch("task-all", 4, threads=2, levels=4)
    batch.reset(seed=0)
    fork = multiprocessing.get_context("fork")
    ours, theirs = fork.Pipe()
    child = fork.Process(target=_digests_after_a_step, args=(batch, theirs), daemon=True)
    child.start()
    batch.step(batch.sample())
    assert ours.poll(60)
    assert ours.recv() == batch.digests()
