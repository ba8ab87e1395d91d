"""Training an arm on one id with one seed, and evaluating it on the test split."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from acworld_env.ablation.arms import Arm
from acworld_env.ablation.plans import Plan
from acworld_env.ablation.study import Row, grouped, headlines
from acworld_env.core.batch import Batch
from acworld_env.environments import make_batch
from acworld_env.evaluation import Evaluation, evaluate
from acworld_env.learning.acting import as_policy
from acworld_env.learning.networks import Network, make_networks
from acworld_env.learning.ppo import Progress, train

_CURVE_POINTS = 8


@dataclass
class Trials:
    """The runs of one arm on one id. They share a batch, since its pool is slow to build."""

    plan: Plan
    arm: Arm
    _batch: Batch | None = None

    def run(self, seed: int) -> list[Row]:
        """Points of the training curve, and then the means on the test split."""
        plan, arm = self.plan, self.arm
        if self._batch is None:
            options = plan.options | plan.pool | arm.options()
            self._batch = make_batch(plan.env_id, plan.worlds, copy=False, **options)
        networks, settings = make_networks(plan.env, seed), arm.amend(plan.settings)
        for network in () if arm.comparisons else networks.values():
            withhold_comparisons(network)
        updates = list(
            train(self._batch, networks, plan.steps, settings, seed=seed, reward=arm.function)
        )
        options, seeds = plan.options | {"split": "test"}, range(plan.episodes)
        options.pop("levels", None)
        tested = evaluate(plan.env_id, as_policy(networks), seeds, progress=False, **options)
        last = {"split": "test", "trained_steps": updates[-1].steps} | _means(_measured(tested))
        return [*_curve(updates), last]


@torch.no_grad()
def withhold_comparisons(network: Network) -> None:
    """Their weights are set to 0 and get no gradient, so the network never sees them."""
    for name, cells in network.architecture.comparison_weights().items():
        weights = network.get_parameter(name)
        kept = torch.ones_like(weights)
        kept[cells] = 0
        weights.mul_(kept)
        weights.register_hook(kept.mul)  # type: ignore[no-untyped-call]


def _means(values: Mapping[str, Iterable[Any]]) -> Row:
    """Of the values that are defined, to six figures."""
    known = {
        name: [value for value in each if value is not None and not math.isnan(value)]
        for name, each in values.items()
    }
    return {name: float(f"{np.mean(each):.6g}") for name, each in known.items() if each}


def _measured(tested: Evaluation) -> dict[str, list[Any]]:
    """Roles that play together are measured apart, and the score is also given by family."""
    together = len(tested.rows) > len(grouped(tested.rows, "episode"))
    roles = tested.by_role() if together else {}
    parts = {f"{role}/": own for role, own in roles.items()} if len(roles) > 1 else {"": tested}
    values = {
        prefix + name: [row.get(name) for row in part.rows]
        for prefix, part in parts.items()
        for name in tested.measures
    }
    families = grouped((row for row in tested.rows if "family" in row), "family")
    for family, rows in families.items() if len(families) > 1 else ():
        values[f"score_in_{family}"] = [row["score"] for row in rows]
    return values


def _curve(updates: list[Progress]) -> Iterator[Row]:
    for stretch in np.array_split(range(len(updates)), min(_CURVE_POINTS, len(updates))):
        values: dict[str, list[float]] = defaultdict(list)
        for outcomes in (updates[at].outcomes for at in stretch):
            for role, ended in outcomes.items():
                for name in headlines(ended):
                    values[f"{role}/{name}" if len(outcomes) > 1 else name] += ended[name]
        if means := _means(values):
            yield {"split": "train", "trained_steps": updates[stretch[-1]].steps} | means
