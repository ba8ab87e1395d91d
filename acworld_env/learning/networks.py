"""Choosing the network that fits a seat."""

from typing import Any

import numpy as np
import torch

from acworld_env.core.policy import role_of
from acworld_env.scenarios import parts_of
from acworld_env.scenarios.network import Network as Network


def make_network(env: Any, agent: str, width: int = 32) -> Network[Any]:
    """A new network for every seat of this agent's role, in an environment from `make`."""
    scenario, role = env.scenario, role_of(env, agent)
    boxes = env.observation_space(agent)
    blank = {key: np.zeros((1, *box.shape), box.dtype) for key, box in boxes.items()}
    return parts_of(scenario).network(scenario, role, blank, width)


def make_networks(env: Any, seed: int = 0, width: int = 32) -> dict[str, Network[Any]]:
    """One for each role that has a learner."""
    agents = {role_of(env, agent).name: agent for agent in env.possible_agents}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return {role: make_network(env, agent, width) for role, agent in agents.items()}
