"""PPO's loss and update, which both trainers use.

An action has many heads (its MultiDiscrete components), so two things differ from the textbook.
Each head's probability ratio is clipped separately, since the product of a merchant's 178 would
always be out of range. And a head's advantage uses only the reward parts that it affects.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from acworld_env.learning.advantages import estimate_advantages
from acworld_env.learning.networks import Network
from acworld_env.learning.rollouts import Experience
from acworld_env.learning.settings import Settings

MAX_GRAD_NORM = 1.0


class Losses(NamedTuple):
    """Means over the actions of a minibatch."""

    total: Tensor
    policy_loss: Tensor
    vf_loss: Tensor
    entropy: Tensor


Minibatch = list[Any]


def make_optimiser(network: Network[Any]) -> torch.optim.Optimizer:
    return torch.optim.Adam(network.parameters(), eps=1e-6, fused=True)


def minibatches(
    network: Network[Any],
    experiences: Sequence[Experience],
    settings: Settings,
    rng: np.random.Generator,
) -> list[Minibatch]:
    """Each holds `settings.minibatch` steps of every experience."""
    steps: list[list[Any]] = [[] for _ in range(max(len(own.decisions) for own in experiences))]
    for own in experiences:
        parts = estimate_advantages(
            own.rewards, own.values, own.not_done, settings.gamma, settings.gae_lambda
        )
        heads = torch.from_numpy(parts) @ network.credit()
        active = heads[own.acting]
        if len(active) > 1:
            heads = (heads - active.mean(dim=0)) / (active.std(dim=0) + 1e-8)
        returns, acting = torch.from_numpy(own.values[:-1] + parts), torch.tensor(own.acting)
        for step, columns in enumerate(zip(own.decisions, acting, heads, returns, strict=True)):
            steps[step].append(columns)
    groups = np.array_split(rng.permutation(len(steps)), -(-len(steps) // settings.minibatch))
    return [[columns for step in group for columns in steps[step]] for group in groups]


def ppo_loss(
    network: Network[Any], minibatch: Minibatch, settings: Settings, imitating: bool = False
) -> Losses:
    """When `imitating`, the policy loss is the recorded actions' negative log-likelihood."""
    sums = []
    for old, acting, advantages, returns in minibatch:
        menus, values = network.score(old.inputs, lambda _, old=old: old.picks[0])  # type: ignore[misc]
        logs = [menu.logits.log_softmax(dim=0) for menu in menus]
        pairs = zip(logs, old.picks, strict=True)
        log_probs = torch.cat([log.gather(0, pick)[0] for log, pick in pairs])
        samples = torch.cat([menu.samples for menu in menus])
        heads = torch.cat([menu.heads for menu in menus])
        if imitating:
            surrogate = log_probs
        else:
            ratios, advantages = (log_probs - old.log_probs).exp(), advantages[samples, heads]
            clipped = ratios.clamp(1 - settings.clip_range, 1 + settings.clip_range)
            surrogate = torch.minimum(ratios * advantages, clipped * advantages)
        entropies = -torch.cat([(log.softmax(dim=0) * log).sum(dim=0) for log in logs])
        errors = ((values - returns) / network.value_units()).square().sum(dim=1)
        weights = acting.float() / len(values)
        by_head = weights[samples]
        sums.append(torch.stack([-surrogate @ by_head, errors @ weights, entropies @ by_head]))
    policy_loss, vf_loss, entropy = torch.stack(sums).mean(dim=0)
    total = policy_loss + settings.vf_coef * vf_loss - settings.ent_coef * entropy
    return Losses(total, policy_loss, vf_loss, entropy)


def update(
    network: Network[Any],
    optimiser: torch.optim.Optimizer,
    experiences: Sequence[Experience],
    settings: Settings,
    rng: np.random.Generator,
    imitating: bool = False,
) -> dict[str, float]:
    """Improve one role's network at `settings.lr`. Returns the mean of each of its `Losses`."""
    for group in optimiser.param_groups:
        group["lr"] = settings.lr
    prepared, seen = minibatches(network, experiences, settings, rng), []
    for _ in range(settings.epochs):
        for index in rng.permutation(len(prepared)):
            losses = ppo_loss(network, prepared[index], settings, imitating)
            optimiser.zero_grad()
            torch.autograd.backward(losses.total)
            torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM, foreach=True)
            optimiser.step()
            seen.append(torch.stack(losses).detach())
    return dict(zip(Losses._fields, torch.stack(seen).mean(dim=0).tolist(), strict=True))
