"""Choosing the network that fits a seat."""

from typing import Any

from acworld_env.core.policy import role_of
from acworld_env.scenarios import parts_of
from acworld_env.scenarios.network import Architecture, blank_observation


def architecture_of(env: Any, agent: str, width: int) -> Architecture:
    """For every seat of this agent's role, in an environment from `make`."""
    scenario, blank = env.scenario, blank_observation(env, agent)
    return parts_of(scenario).network(scenario, role_of(env, agent), blank, width)
