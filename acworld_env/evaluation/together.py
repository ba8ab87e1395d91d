"""Playing many episodes side by side, so that a batched policy acts in all of them at once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from acworld_env.core.env import CommerceEnv
from acworld_env.core.lead_in import LeadIn
from acworld_env.core.lineup import Lineup
from acworld_env.core.results import Result, result_of
from acworld_env.core.seating import Candidates
from acworld_env.core.signals import Signals
from acworld_env.core.simulation import Simulation, check_seed
from acworld_env.policies import find_factory
from acworld_kernels.engine import Op

_MOST_WORLDS = 256
_MOST_BYTES = 1 << 28

Start = tuple[int, Mapping[str, Any] | None]
"""A seed, and reset options."""
Played = tuple[dict[str, Result], dict[str, float]]
"""Each learner's result and return."""


def play_together(
    env: CommerceEnv, players: Candidates, starts: Sequence[Start]
) -> Iterator[Played]:
    """The episodes that `env` would give, one for each start."""
    game = env.game
    count = min(len(starts), _MOST_WORLDS, max(1, _MOST_BYTES // game.bytes_per_world))
    simulation = Simulation(game.spec, game.options, count)
    signals = Signals(simulation)
    lineups = [Lineup(simulation, seats, env, find_factory) for seats in (players, game.opponents)]
    lead_in = LeadIn(simulation, signals, lineups[-1], env, find_factory)
    for first in range(0, len(starts), count):
        yield from _play(simulation, signals, lineups, lead_in, starts[first : first + count])


def _play(
    simulation: Simulation,
    signals: Signals,
    lineups: Sequence[Lineup],
    lead_in: LeadIn,
    starts: Sequence[Start],
) -> Iterator[Played]:
    worlds, used = simulation.worlds, np.arange(len(starts))
    for world, (seed, options) in enumerate(starts):
        worlds.tables["registers"]["seed"][world] = seed = check_seed(seed)
        level = simulation.level_number(seed)
        pool = simulation.build_levels([level], simulation.known_reset_options(options))
        worlds.share("levels", pool, [world])
    worlds.run(Op.RESET, 0, len(starts))
    signals.begin(used)
    for lineup in lineups:
        lineup.begin(used)
    lead_in.play(used, simulation.run_on)
    actors = [simulation.seats[agent].actor for agent in simulation.learners]
    rewards, stops = worlds.tables["outcomes"]["reward"], worlds.tables["actors"]["stop"]
    returns, live = np.zeros(rewards.shape), np.arange(worlds.count) < len(starts)
    while (live := live & ~stops[:, actors].all(axis=1)).any():
        for lineup in lineups:
            lineup.act(live)
        simulation.run_on(Op.STEP, np.flatnonzero(live))
        signals.pay()
        returns[live] += rewards[live]
    worlds.run(Op.MEASURE, 0, len(starts))
    for world, totals in enumerate(returns[used][:, np.subtract(actors, 1)].tolist()):
        results = {
            agent: result_of(simulation, signals, world, agent) for agent in simulation.learners
        }
        yield results, dict(zip(results, totals, strict=True))
