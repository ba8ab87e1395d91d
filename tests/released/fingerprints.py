"""Hashes of all that a version of an id fixes: its spaces, initial states, rules and scores."""

import hashlib
import json
from pathlib import Path

import numpy as np
from numpy.lib.recfunctions import repack_fields

import acworld_env as acw
from acworld_env.core.episode_file import initial_tables
from tests.playing import small

RECORDED = json.loads(Path(__file__).with_name("fingerprints.json").read_text(encoding="utf-8"))
STEPS = 12


def _hash(arrays):
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repack_fields(array, recurse=True).tobytes())
    return digest.hexdigest()[:16]


def _initial_state(env):
    """Only the columns that were released, since a later version may add its own."""
    tables = initial_tables(env.game)
    for name, columns in RECORDED["columns"][env.scenario.engine.name].items():
        yield from (tables[name][column] for column in columns or [...])


def _random_play(env, observations, rng):
    for _ in range(STEPS):
        actions = {}
        for agent in env.agents:
            observation, heads = observations[agent], env.action_space(agent).nvec
            yield from (observation[key] for key in sorted(observation))
            masks = np.split(observation["action_mask"], np.cumsum(heads)[:-1])
            actions[agent] = np.array([rng.choice(np.flatnonzero(mask)) for mask in masks])
        observations, rewards, *_ = env.step(actions)
        yield np.array(list(rewards.values()))
    yield np.frombuffer(env.digest().encode(), np.uint8)


def _spaces(env, agent):
    shapes = {key: list(box.shape) for key, box in env.observation_space(agent).items()}
    return shapes | {"action": _hash([env.action_space(agent).nvec])}


def fingerprint(env_id):
    capabilities = acw.capabilities(env_id)
    states, play = [], []
    for split in ("train", "test"):
        env = acw.make(env_id, split=split, **small(env_id))
        for seed in range(2 + len(capabilities)):
            observations, _ = env.reset(seed)
            states.append(_hash(_initial_state(env)))
            play.append(_hash(_random_play(env, observations, np.random.default_rng(seed))))
    return {
        "spaces": {role.name: _spaces(env, role.agents[0]) for role in env.scenario.roles},
        "capabilities": capabilities,
        "initial states": _hash([np.array(states)]),
        "random play": _hash([np.array(play)]),
    }
