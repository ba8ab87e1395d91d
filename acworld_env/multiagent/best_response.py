"""Exploitability from below: what one seat gains by learning, while all the others stay frozen."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from acworld_env.core.simulation import check_seed
from acworld_env.evaluation import Interval
from acworld_env.learning.acting import as_policy
from acworld_env.learning.saved import Recipe, save_policy
from acworld_env.multiagent.learners import (
    Network,
    batch_of,
    check_out,
    first_networks,
    frozen,
    settings_for,
    train,
    training_table,
)
from acworld_env.multiagent.matches import Episodes, by_seed, play_lineup
from acworld_env.multiagent.table import Entrant, Table, check_seeds, pinned
from acworld_env.scenarios.network_policy import NetworkFactory
from acworld_kernels.chance import SEED_LIMIT

_CHECKPOINTS = 3
"""Of each training."""


class Response(NamedTuple):
    """Means over the test seeds, and over the role's seats, which the response takes in turn."""

    gain: Interval
    """`response` less `frozen`, paired by seed."""
    frozen: Interval
    """What a seat gets by playing the policy, as all the others do."""
    response: Interval
    """What it gets by playing the best response that was found."""
    score_gain: Interval
    """The change in its score. A fall means that the response keeps to its mandate less well."""

    @property
    def exploitable(self) -> bool:
        """False means only that this much training found nothing."""
        return self.gain.low > 0


class _Candidate(NamedTuple):
    network: Network
    greedy: bool

    def policy(self, role: str) -> NetworkFactory:
        return as_policy({role: self.network}, self.greedy)


def _checkpoints(
    table: Table,
    policy: Entrant,
    role: str,
    steps: int,
    changes: Mapping[str, float] | None,
    seed: int,
    on_progress: Callable[[str, int], None],
) -> Iterator[Network]:
    """Of two trainings. One from the policy finds small changes, but seldom leaves the policy's
    own strategy. One from new weights can find another."""
    lineup = table.filled_with(policy) | {table.seats[role][0]: None}
    for run, start in enumerate((policy, None)):
        settings = settings_for(table, start is not None, changes)
        networks, kept = first_networks(table, [role], start, steps, seed), 0
        if start is not None:
            yield frozen(networks[role])
        for done, _ in train(batch_of(table, lineup), networks, steps, settings, seed=seed):
            on_progress(role, run * steps + min(done, steps))
            if (due := done * _CHECKPOINTS // steps) > kept:
                kept = due
                yield frozen(networks[role])


def _best(
    table: Table, policy: Entrant, role: str, networks: Iterable[Network], seeds: Sequence[int]
) -> _Candidate:
    """Each network is tried both sampling and greedy, so the policy's own way is among them."""
    lineup, seat = table.filled_with(policy), table.seats[role][0]

    def mean_gain(candidate: _Candidate) -> float:
        played = play_lineup(table, lineup | {seat: candidate.policy(role)}, seeds)
        return float(np.mean(played.gains[seat]))

    ways = (_Candidate(network, greedy) for network in networks for greedy in (False, True))
    return max(ways, key=mean_gain)


def _test(
    table: Table, policy: Entrant, role: str, best: _Candidate, seeds: list[int], before: Episodes
) -> Response:
    lineup, seats, responding = table.filled_with(policy), table.seats[role], best.policy(role)
    after = {seat: play_lineup(table, lineup | {seat: responding}, seeds) for seat in seats}
    own = by_seed(after[seat].gains[seat] for seat in seats)
    base = by_seed(before.gains[seat] for seat in seats)
    scores = by_seed(np.subtract(after[seat].scores[seat], before.scores[seat]) for seat in seats)
    return Response(*(Interval.of(values.tolist()) for values in (own - base, base, own, scores)))


def exploit(
    env_id: str,
    policy: Entrant = "reference",
    steps: int = 600_000,
    seeds: Iterable[int] = range(200),
    *,
    roles: Iterable[str] | None = None,
    out: str | Path | None = None,
    settings: Mapping[str, float] | None = None,
    seed: int = 0,
    on_progress: Callable[[str, int], None] = lambda role, steps: None,
    **options: Any,
) -> dict[str, Response]:
    """For each role, train one seat against `policy` in all the other free seats.

    It trains twice for `steps`, from the policy and from new weights. The best checkpoint on the
    training split then plays `seeds` of the test split once. `out` names a file for its weights.
    `settings` changes fields of PPO's `Settings`. `on_progress` counts to twice `steps`.
    """
    if steps < 1:
        raise ValueError(f"steps must be at least 1, not {steps}")
    if "split" in options:
        raise ValueError("a response learns on one split and is tested on the other; leave it out")
    policy, seed = pinned(policy), check_seed(seed)
    seeds, test = check_seeds(seeds), training_table(env_id, {**options, "split": "test"})
    table = test.with_options(
        split="train", reward=options.get("reward", test.parts.payoffs.reward)
    )
    roles = table.check_roles(roles or table.roles_of(policy))
    out = None if out is None else check_out(out, table, roles, [policy])
    choosing, best = range(SEED_LIMIT - len(seeds), SEED_LIMIT), {}
    for role in roles:
        networks = _checkpoints(table, policy, role, steps, settings, seed, on_progress)
        best[role] = _best(table, policy, role, networks, choosing)
    if out is not None:
        recipe = Recipe.of(table.env_id, table.options, best[roles[0]].network.architecture.width)
        recipe.greedy = [role for role in roles if best[role].greedy]
        save_policy(out, recipe, {role: own.network.arrays() for role, own in best.items()})
    before = play_lineup(test, test.filled_with(policy), seeds)
    return {role: _test(test, policy, role, best[role], seeds, before) for role in roles}
