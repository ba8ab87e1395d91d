"""Drawing actions from networks, and playing episodes with them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from acworld_env.core.batch import Batch
from acworld_env.core.policy import Factory, Policy, own_generator, role_of
from acworld_env.core.spaces import Observation
from acworld_env.scenarios.network import Menu, Network

Networks = Mapping[str, Network[Any]]
"""By role."""


class Decision(NamedTuple):
    inputs: Any
    picks: list[Tensor]
    """For each `Menu` (a group of action heads), the index of each head's choice, as [1, heads]."""
    log_probs: Tensor
    """The log-probabilities of those choices, concatenated."""
    values: Tensor
    actions: NDArray[np.int64]


@torch.no_grad()
def decide(
    network: Network[Any], observations: Observation, source: np.random.Generator | NDArray[Any]
) -> Decision:
    """Observations are [worlds, seats, ...]. `source` samples actions, or is the actions to use."""
    flat = {key: table.reshape(-1, *table.shape[2:]) for key, table in observations.items()}
    inputs = network.read(flat)

    def choose(menu: Menu) -> Tensor:
        if isinstance(source, np.random.Generator):
            return menu.draw(torch.from_numpy(source.random(len(menu.heads), np.float32)))
        return menu.find(torch.from_numpy(source).flatten(0, 1))

    menus, picks, values = network.pick(inputs, choose)
    actions = torch.zeros(len(values), len(network.heads), dtype=torch.int64)
    log_probs = []
    for menu, pick in zip(menus, picks, strict=True):
        actions[menu.samples, menu.heads] = menu.chosen(pick)
        log_probs.append(menu.logits.log_softmax(dim=0).gather(0, pick)[0])
    seats = next(iter(observations.values())).shape[:2]
    return Decision(inputs, picks, torch.cat(log_probs), values, actions.view(*seats, -1).numpy())


def outcomes(info: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    """One role's score, success and metrics, which hold for the worlds that have just finished."""
    return {"score": info["score"], "success": info["success"], **info["metrics"]}


def play(batch: Batch, networks: Networks, seed: int) -> dict[str, dict[str, NDArray[Any]]]:
    """One episode in each world. Returns each role's outcomes, as [worlds, seats]."""
    observations, info = batch.reset(seed)
    rng, playing = np.random.default_rng(seed), np.ones(batch.worlds, np.bool_)
    results = {
        role: {name: np.zeros(values.shape) for name, values in outcomes(info[role]).items()}
        for role in networks
    }
    actions = {role: np.zeros_like(sample) for role, sample in batch.sample().items()}
    while playing.any():
        for role, network in networks.items():
            tables = {key: table[playing] for key, table in observations[role].items()}
            actions[role][playing] = decide(network, tables, rng).actions
        observations, *_, info = batch.step(actions)
        ended = playing & info["finished"]
        for role in networks:
            for name, values in outcomes(info[role]).items():
                results[role][name][ended] = values[ended]
            actions[role][ended] = 0
        playing &= ~ended
    return results


def as_policy(networks: Networks) -> Factory:
    """For `evaluate` and `opponents`. It samples, as in training."""

    def factory(env: Any, agent: str, seed: int) -> Policy:
        network, rng = networks[role_of(env, agent).name], own_generator(agent, seed)

        def act(observation: Mapping[str, NDArray[Any]]) -> NDArray[np.int64]:
            tables = {key: table[None, None] for key, table in observation.items()}
            return decide(network, tables, rng).actions.ravel()

        return act

    return factory
