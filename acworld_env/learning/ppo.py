"""A compact PPO on a batch, with one network for each role. It runs on the CPU.

Two things differ from the textbook. Each head's ratio is clipped by itself, since the product of a
merchant's 178 would always be out of range. And a head's advantage comes from the parts of the
reward that it answers for.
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
    """Steps of the batch in each gradient."""
    epochs: int = 2
    rate: float = 1e-2
    """Adam's, at the start. It falls to 0."""
    discount: float = 0.99
    trace: float = 0.9
    """The λ of generalised advantage estimation."""
    clip: float = 0.2
    entropy: float = 0.02
    value: float = 0.5


WEEKLY = Settings(horizon=18, minibatch=2, discount=0.93, trace=0.7, entropy=0.003)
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
    going_on: Tensor


class _Learner:
    def __init__(self, network: Network[Any], settings: Settings, imitating: bool) -> None:
        self.network, self._settings, self._imitating = network, settings, imitating
        self._weights = list(network.parameters())
        self._optimiser = torch.optim.Adam(self._weights, eps=1e-6, fused=True)
        self._credit, self._units = network.credit(), network.value_units()
        self._steps: list[_Step] = []
        self._going_on: Tensor | None = None

    def remember(self, decision: Decision, rewards: Any, stopped: Any, info: Any) -> None:
        """The time left is observed, so a truncation ends the returns too."""
        going_on = torch.from_numpy(~stopped.ravel())
        acting = torch.ones_like(going_on) if self._going_on is None else self._going_on
        parts = torch.tensor(self.network.split_reward(rewards, info), dtype=torch.float32)
        self._steps.append(_Step(decision, acting, parts.flatten(0, 1), going_on))
        self._going_on = going_on

    def _advantages(self, later: Tensor) -> Tensor:
        """[steps, seats, parts]."""
        gaps, gap = [], torch.zeros_like(later)
        for step in reversed(self._steps):
            carried = self._settings.discount * step.going_on[:, None]
            gap = step.rewards + carried * (later + self._settings.trace * gap)
            gap, later = gap - step.decision.values, step.decision.values
            gaps.append(gap)
        return torch.stack(gaps[::-1])

    def _loss(self, step: _Step, advantages: Tensor, returns: Tensor) -> Tensor:
        settings, before = self._settings, step.decision
        menus, values = self.network.score(before.inputs, lambda _: before.picks[0])
        logs = [menu.logits.log_softmax(dim=0) for menu in menus]
        chosen = torch.cat(
            [it.gather(0, pick)[0] for it, pick in zip(logs, before.picks, strict=True)]
        )
        samples = torch.cat([menu.samples for menu in menus])
        heads = torch.cat([menu.heads for menu in menus])
        if self._imitating:
            gains = chosen
        else:
            ratios, wanted = (chosen - before.log_chances).exp(), advantages[samples, heads]
            clipped = ratios.clamp(1 - settings.clip, 1 + settings.clip)
            gains = torch.minimum(ratios * wanted, clipped * wanted)
        entropies = -torch.cat([(it.softmax(dim=0) * it).sum(dim=0) for it in logs])
        gain = (gains + settings.entropy * entropies) @ step.acting[samples].float()
        errors = ((values - returns) / self._units).square().sum(dim=1)
        return (settings.value * errors @ step.acting.float() - gain) / len(values)

    def update(self, last_values: Tensor, rate: float, rng: np.random.Generator) -> None:
        steps, gaps = self._steps, self._advantages(last_values)
        advantages = gaps @ self._credit
        counted = advantages[torch.stack([step.acting for step in steps])]
        if len(counted) > 1:
            advantages = (advantages - counted.mean(dim=0)) / (counted.std(dim=0) + 1e-8)
        self._optimiser.param_groups[0]["lr"] = rate
        for _ in range(self._settings.epochs):
            order = rng.permutation(len(steps))
            for chosen in np.array_split(order, -(-len(steps) // self._settings.minibatch)):
                self._optimiser.zero_grad()
                for at in chosen:
                    returns = steps[at].decision.values + gaps[at]
                    torch.autograd.backward(self._loss(steps[at], advantages[at], returns))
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

    `reward` replaces the batch's own. With a teacher, it plays instead, and the networks learn to
    copy it and to value its play.
    """
    settings = settings or Settings()
    learners = {role: _Learner(networks[role], settings, bool(teacher)) for role in batch.agents}
    rng, stride = np.random.default_rng(seed), settings.horizon * batch.worlds
    observations, info = batch.reset(seed * batch.worlds)
    for done in range(0, steps, stride):
        ended: dict[str, dict[str, list[float]]] = {role: defaultdict(list) for role in learners}
        for _ in range(settings.horizon):
            sources = teacher(observations, info) if teacher else dict.fromkeys(learners, rng)
            made = {it: decide(networks[it], observations[it], sources[it]) for it in learners}
            actions = {role: decision.actions for role, decision in made.items()}
            observations, rewards, terminated, truncated, info = batch.step(actions)
            for role, learner in learners.items():
                stopped = terminated[role] | truncated[role]
                paid = reward(info[role], stopped) if reward else rewards[role]
                learner.remember(made[role], paid, stopped, info[role])
                for name, values in outcomes(info[role]).items():
                    ended[role][name] += values[info["finished"]].ravel().tolist()
        for role, learner in learners.items():
            last_values = decide(learner.network, observations[role], rng).values
            learner.update(last_values, settings.rate * (1 - done / steps), rng)
        yield Progress(done + stride, ended)
