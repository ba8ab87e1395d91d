"""A compact PPO on a batch, with one network for each role. It runs on the CPU.

An action has many heads (its MultiDiscrete components), so two things differ from the textbook.
Each head's probability ratio is clipped separately, since the product of a merchant's 178 would
always be out of range. And a head's advantage uses only the reward components that it affects.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from acworld_env.core.batch import Batch, Observations
from acworld_env.learning.acting import Decision, Networks, decide, outcomes
from acworld_env.learning.joined import Joined
from acworld_env.scenarios.network import Network


@dataclass(frozen=True)
class Settings:
    """The defaults suit 256 worlds of a task or a few dozen of a market."""

    horizon: int = 8
    """Steps of the batch between updates."""
    minibatch: int = 1
    """Steps of the batch in each minibatch."""
    epochs: int = 2
    lr: float = 1e-2
    """Adam's learning rate index the start. It falls linearly to 0."""
    gamma: float = 0.99
    gae_lambda: float = 0.9
    clip_range: float = 0.2
    ent_coef: float = 0.02
    vf_coef: float = 0.5


WEEKLY = Settings(horizon=18, minibatch=2, gamma=0.93, gae_lambda=0.7, ent_coef=0.003)
"""For 64 worlds of the year with `days_per_step=7`."""

Teacher = Callable[[Observations, dict[str, Any]], dict[str, NDArray[Any]]]
"""The batch's actions, given its observations and info."""

RewardFunction = Callable[[dict[str, Any], NDArray[np.bool_]], NDArray[Any]]
"""A role's rewards, given its info and which of its seats have stopped."""


class Progress(NamedTuple):
    steps: int
    """So far, over all worlds."""
    outcomes: dict[str, dict[str, list[float]]]
    """By role and name, for the episodes that ended since the last update."""


class _Step(NamedTuple):
    decision: Decision
    acting: Tensor
    """False for a seat that had stopped, whose action was ignored."""
    rewards: Tensor
    not_done: Tensor


class _Learner:
    def __init__(self, network: Network[Any], settings: Settings, imitating: bool) -> None:
        self.network, self._settings, self._imitating = network, settings, imitating
        self._weights = list(network.parameters())
        self._optimiser = torch.optim.Adam(self._weights, eps=1e-6, fused=True)
        self._credit, self._units = network.credit(), network.value_units()
        self._steps: list[_Step] = []
        self._not_done: Tensor | None = None

    def record(self, decision: Decision, rewards: Any, stopped: Any, info: Any) -> None:
        """The agent observes the time left, so values are not bootstrapped index a truncation."""
        not_done = torch.from_numpy(~stopped.ravel())
        acting = torch.ones_like(not_done) if self._not_done is None else self._not_done
        parts = torch.tensor(self.network.split_reward(rewards, info), dtype=torch.float32)
        self._steps.append(_Step(decision, acting, parts.flatten(0, 1), not_done))
        self._not_done = not_done

    def _advantages(self, next_values: Tensor) -> Tensor:
        """Generalised advantage estimates, as [steps, seats, reward components]."""
        advantages, gae = [], torch.zeros_like(next_values)
        for step in reversed(self._steps):
            discount = self._settings.gamma * step.not_done[:, None]
            returns = step.rewards + discount * (next_values + self._settings.gae_lambda * gae)
            gae, next_values = returns - step.decision.values, step.decision.values
            advantages.append(gae)
        return torch.stack(advantages[::-1])

    def _loss(self, step: _Step, advantages: Tensor, returns: Tensor) -> Tensor:
        settings, old = self._settings, step.decision
        menus, values = self.network.score(old.inputs, lambda _: old.picks[0])
        logs = [menu.logits.log_softmax(dim=0) for menu in menus]
        pairs = zip(logs, old.picks, strict=True)
        log_probs = torch.cat([log.gather(0, pick)[0] for log, pick in pairs])
        samples = torch.cat([menu.samples for menu in menus])
        heads = torch.cat([menu.heads for menu in menus])
        if self._imitating:
            surrogate = log_probs
        else:
            ratios, advantages = (log_probs - old.log_probs).exp(), advantages[samples, heads]
            clipped = ratios.clamp(1 - settings.clip_range, 1 + settings.clip_range)
            surrogate = torch.minimum(ratios * advantages, clipped * advantages)
        entropies = -torch.cat([(log.softmax(dim=0) * log).sum(dim=0) for log in logs])
        objective = (surrogate + settings.ent_coef * entropies) @ step.acting[samples].float()
        errors = ((values - returns) / self._units).square().sum(dim=1)
        return (settings.vf_coef * errors @ step.acting.float() - objective) / len(values)

    def update(self, last_values: Tensor, lr: float, rng: np.random.Generator) -> None:
        steps, part_advantages = self._steps, self._advantages(last_values)
        advantages = part_advantages @ self._credit
        active = advantages[torch.stack([step.acting for step in steps])]
        if len(active) > 1:
            advantages = (advantages - active.mean(dim=0)) / (active.std(dim=0) + 1e-8)
        self._optimiser.param_groups[0]["lr"] = lr
        for _ in range(self._settings.epochs):
            order = rng.permutation(len(steps))
            for chosen in np.array_split(order, -(-len(steps) // self._settings.minibatch)):
                self._optimiser.zero_grad()
                for index in chosen:
                    returns = steps[index].decision.values + part_advantages[index]
                    torch.autograd.backward(self._loss(steps[index], advantages[index], returns))
                torch.nn.utils.clip_grad_norm_(self._weights, 1.0, foreach=True)
                self._optimiser.step()
        steps.clear()


def train(
    batch: Batch | Joined,
    networks: Networks,
    steps: int,
    settings: Settings | None = None,
    *,
    seed: int = 0,
    reward: RewardFunction | None = None,
    teacher: Teacher | None = None,
) -> Iterator[Progress]:
    """Improve the networks in place, for `steps` over all worlds, rounded up to a whole update.

    `reward` replaces the batch's rewards. A `teacher` chooses the actions instead of the networks,
    which then learn by behaviour cloning and fit their values to its returns.
    """
    settings = settings or Settings()
    learners = {role: _Learner(networks[role], settings, bool(teacher)) for role in batch.agents}
    rng, steps_per_update = np.random.default_rng(seed), settings.horizon * batch.worlds
    observations, info = batch.reset(seed * batch.worlds)
    for done in range(0, steps, steps_per_update):
        ended: dict[str, dict[str, list[float]]] = {role: defaultdict(list) for role in learners}
        for _ in range(settings.horizon):
            sources = teacher(observations, info) if teacher else dict.fromkeys(learners, rng)
            decisions = {
                role: decide(networks[role], observations[role], sources[role]) for role in learners
            }
            actions = {role: decision.actions for role, decision in decisions.items()}
            observations, rewards, terminated, truncated, info = batch.step(actions)
            for role, learner in learners.items():
                stopped = terminated[role] | truncated[role]
                role_rewards = reward(info[role], stopped) if reward else rewards[role]
                learner.record(decisions[role], role_rewards, stopped, info[role])
                for name, values in outcomes(info[role]).items():
                    ended[role][name] += values[info["finished"]].ravel().tolist()
        for role, learner in learners.items():
            last_values = decide(learner.network, observations[role], rng).values
            learner.update(last_values, settings.lr * (1 - done / steps), rng)
        yield Progress(done + steps_per_update, ended)
