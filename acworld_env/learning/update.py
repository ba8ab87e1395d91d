"""PPO's loss and update, which both trainers use.

An action has many heads (its MultiDiscrete components), so two things differ from the textbook.
Each head's probability ratio is clipped separately, since the product of a merchant's 178 would
always be out of range. And a head's advantage uses only the reward parts that it affects.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from acworld_env.learning.advantages import estimate_advantages
from acworld_env.learning.networks import Network, one_thread
from acworld_env.learning.rollouts import Experience
from acworld_env.learning.settings import Settings
from acworld_env.scenarios.decisions import Decision, Floats
from acworld_env.scenarios.layers import Indices
from acworld_env.scenarios.network import pooled_inputs
from acworld_env.scenarios.readers import Inputs

MAX_GRAD_NORM = 1.0


class Losses(NamedTuple):
    """Means over the actions of a minibatch."""

    total: Tensor
    policy_loss: Tensor
    vf_loss: Tensor
    entropy: Tensor


class Minibatch(NamedTuple):
    """The pairs of (sample, head) are in the order of their menus' names."""

    inputs: Inputs
    rows: dict[str, Indices]
    """What was picked from each menu."""
    log_probs: Floats
    advantages: Floats
    returns: Floats
    """[samples, reward parts]."""


class _Step(NamedTuple):
    decision: Decision
    advantages: Floats
    """[seats, heads]."""
    returns: Floats


def check_device(name: str | torch.device) -> torch.device:
    """The device, such as "cpu" or "cuda", if torch can compute on it here."""
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0]
        raise ValueError(f"torch cannot use the device {name!r} here: {reason}") from None
    return torch.device(name)


def make_optimiser(network: Network) -> torch.optim.Optimizer:
    return torch.optim.Adam(network.parameters(), eps=1e-6, fused=True)


def _steps(
    network: Network, experiences: Sequence[Experience], settings: Settings
) -> list[list[_Step]]:
    """For each experience, its steps. Each head's advantages are normalised over all of them."""
    by_part = [
        estimate_advantages(
            own.rewards, own.values, own.not_done, settings.gamma, settings.gae_lambda
        )
        for own in experiences
    ]
    active = [parts[own.acting] for own, parts in zip(experiences, by_part, strict=True)]
    credit, mean = torch.from_numpy(network.architecture.credit()), torch.tensor(0.0)
    if len(sample := torch.from_numpy(np.concatenate(active))) > 1:
        mean, covariance = sample.mean(dim=0), sample.T.double().cov().view(len(credit), -1)
        variances = (covariance @ credit.double() * credit).sum(dim=0).clamp(min=0)
        credit = credit / (variances.sqrt().float() + 1e-8)
    steps = []
    for own, parts in zip(experiences, by_part, strict=True):
        by_head = ((torch.from_numpy(parts) - mean) @ credit).numpy()
        returns = map(np.ndarray.__getitem__, own.values[:-1] + parts, own.acting)
        steps.append(list(map(_Step, own.decisions, by_head, returns)))
    return steps


def _pool(network: Network, steps: list[_Step]) -> Minibatch:
    rows, log_probs, advantages = {}, [], []
    for name in sorted({name for step in steps for name in step.decision.picks}):
        own = [(step, step.decision.picks[name]) for step in steps if name in step.decision.picks]
        rows[name] = np.concatenate([picks.rows for _, picks in own])
        log_probs += [picks.log_probs for _, picks in own]
        advantages += [step.advantages.take(picks.cells) for step, picks in own]
    inputs = pooled_inputs([step.decision.inputs for step in steps], network.architecture.links)
    returns = np.concatenate([step.returns for step in steps])
    return Minibatch(inputs, rows, np.concatenate(log_probs), np.concatenate(advantages), returns)


def minibatches(
    network: Network,
    experiences: Sequence[Experience],
    settings: Settings,
    rng: np.random.Generator,
) -> list[Minibatch]:
    """Each holds `settings.minibatch` steps of every experience, as one batch of inputs."""
    steps = _steps(network, experiences, settings)
    horizon, made = max(map(len, steps)), []
    for times in np.array_split(rng.permutation(horizon), -(-horizon // settings.minibatch)):
        chosen = [own[time] for own in steps for time in times if time < len(own)]
        if chosen := [step for step in chosen if step.decision.picks]:
            made.append(_pool(network, chosen))
    return made


def ppo_loss(
    network: Network, minibatch: Minibatch, settings: Settings, imitating: bool = False
) -> Losses:
    """When `imitating`, the policy loss is the recorded actions' negative log-likelihood."""
    layers = network.layers()
    menus, values = network.architecture.score(layers, minibatch.inputs)
    picked, entropies = [], []
    for menu in sorted(menus, key=lambda menu: menu.name):
        logs = menu.logits.log_softmax(dim=0)
        picked.append(logs.gather(0, layers.array(minibatch.rows[menu.name][None])))
        # Probabilities sum to 1, so the entropy's gradient through the logarithms is 0.
        entropies.append(menu.logits.softmax(dim=0).reshape(-1) @ logs.detach().reshape(-1))
    surrogate = log_probs = torch.cat(picked, dim=1)[0]
    if not imitating:
        ratios = (log_probs - layers.array(minibatch.log_probs)).exp()
        advantages, clip = layers.array(minibatch.advantages), settings.clip_range
        surrogate = torch.minimum(
            ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages
        )
    units = layers.array(network.architecture.value_units())
    errors = ((values - layers.array(minibatch.returns)) / units).reshape(-1)
    policy_loss, vf_loss = surrogate.sum() / -len(values), errors @ errors / len(values)
    entropy = torch.stack(entropies).sum() / -len(values)
    total = policy_loss + settings.vf_coef * vf_loss - settings.ent_coef * entropy
    return Losses(total, policy_loss, vf_loss, entropy)


@one_thread()
def update(
    network: Network,
    optimiser: torch.optim.Optimizer,
    experiences: Sequence[Experience],
    settings: Settings,
    rng: np.random.Generator,
    imitating: bool = False,
) -> dict[str, float]:
    """Improve one role's network at `settings.lr`. Returns the mean of each of its `Losses`,
    or nothing if none of its seats had a choice to make."""
    for group in optimiser.param_groups:
        group["lr"] = settings.lr
    prepared, seen = minibatches(network, experiences, settings, rng), []
    weights = list(network.parameters())
    for _ in range(settings.epochs):
        for index in rng.permutation(len(prepared)):
            losses = ppo_loss(network, prepared[index], settings, imitating)
            optimiser.zero_grad()
            torch.autograd.backward(losses.total)
            torch.nn.utils.clip_grad_norm_(weights, MAX_GRAD_NORM, foreach=True)
            optimiser.step()
            seen.append(torch.stack(losses).detach())
    if not seen:
        return {}
    return dict(zip(Losses._fields, torch.stack(seen).mean(dim=0).tolist(), strict=True))
