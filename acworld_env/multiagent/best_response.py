"""Exploitability from below: what one seat gains by learning, while all the others stay frozen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from acworld_env.evaluation import Interval
from acworld_env.learning.acting import as_policy
from acworld_env.learning.saved import Recipe, save_policy
from acworld_env.multiagent.learners import (
    ONE_SEAT_WORLDS,
    Network,
    batch_of,
    fine_tuning,
    first_networks,
    frozen,
    train,
    training_table,
)
from acworld_env.multiagent.matches import Episodes, by_seed, play_lineup
from acworld_env.multiagent.table import Entrant, Table, check_seeds
from acworld_kernels.chance import SEED_LIMIT
from acworld_tasks.atomic import check_target

_CANDIDATES = 4
"""Checkpoints of one training, of which the best on further training seeds is tested."""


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


def _train_response(
    table: Table,
    policy: Entrant,
    role: str,
    steps: int,
    settings: Mapping[str, float] | None,
    seed: int,
    choosing_seeds: Sequence[int],
    on_progress: Callable[[str, int], None],
) -> Network:
    lineup, seat = table.filled_with(policy), table.seats[role][0]
    networks = first_networks(table, [role], policy, steps, seed)
    tuned = fine_tuning(table, settings).settings
    candidates = [frozen(networks[role])]
    batch = batch_of(table, lineup | {seat: None}, ONE_SEAT_WORLDS)
    for progress in train(batch, networks, steps, tuned, seed=seed):
        on_progress(role, progress.steps)
        if progress.steps * _CANDIDATES >= len(candidates) * steps:
            candidates.append(frozen(networks[role]))

    def mean_gain(network: Network) -> float:
        played = play_lineup(table, lineup | {seat: as_policy({role: network})}, choosing_seeds)
        return float(np.mean(played.gains[seat]))

    return max(candidates, key=mean_gain)


def _test(
    table: Table, policy: Entrant, role: str, network: Network, seeds: list[int], before: Episodes
) -> Response:
    lineup, seats = table.filled_with(policy), table.seats[role]
    responding = as_policy({role: network})
    after = {seat: play_lineup(table, lineup | {seat: responding}, seeds) for seat in seats}
    own = by_seed(after[seat].gains[seat] for seat in seats)
    base = by_seed(before.gains[seat] for seat in seats)
    scores = by_seed(np.subtract(after[seat].scores[seat], before.scores[seat]) for seat in seats)
    return Response(*(Interval.of(values.tolist()) for values in (own - base, base, own, scores)))


def exploit(
    env_id: str,
    policy: Entrant = "reference",
    steps: int = 300_000,
    seeds: Iterable[int] = range(200),
    *,
    roles: Iterable[str] | None = None,
    out: str | Path | None = None,
    settings: Mapping[str, float] | None = None,
    seed: int = 0,
    on_progress: Callable[[str, int], None] = lambda role, steps: None,
    **options: Any,
) -> dict[str, Response]:
    """For each role, train one seat for `steps` against `policy` in all the other free seats.

    The response is trained and chosen on the training split, and then plays `seeds` of the test
    split once. `out` names a file for its weights. `settings` changes fields of PPO's `Settings`.
    """
    if steps < 1:
        raise ValueError(f"steps must be at least 1, not {steps}")
    if "split" in options:
        raise ValueError("a response learns on one split and is tested on the other; leave it out")
    if out is not None:
        check_target(out := Path(out))
    seeds, test = check_seeds(seeds), training_table(env_id, {**options, "split": "test"})
    table = test.with_options(
        split="train", reward=options.get("reward", test.parts.payoffs.reward)
    )
    roles = table.check_roles(roles or table.roles_of(policy))
    choosing = range(SEED_LIMIT - len(seeds), SEED_LIMIT)
    networks = {
        role: _train_response(table, policy, role, steps, settings, seed, choosing, on_progress)
        for role in roles
    }
    if out is not None:
        recipe = Recipe.of(table.env_id, table.options, networks[roles[0]].architecture.width)
        save_policy(out, recipe, {role: network.arrays() for role, network in networks.items()})
    before = play_lineup(test, test.filled_with(policy), seeds)
    return {role: _test(test, policy, role, networks[role], seeds, before) for role in roles}
