"""A vectorised environment: many worlds (independent copies), stepped by one compiled call."""

import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core import spaces
from acworld_env.core.env import CommerceEnv
from acworld_env.core.lineup import Lineup
from acworld_env.core.outputs import Views, of_seats
from acworld_env.core.per_world import for_each_world
from acworld_env.core.policy import FactoryLookup
from acworld_env.core.rewards import TERM_NAMES
from acworld_env.core.simulation import Buffers, Simulation, check_seed
from acworld_env.core.spaces import MASK
from acworld_env.core.threads import Runner
from acworld_kernels.chance import SEED_LIMIT, next_seed
from acworld_kernels.engine import Op
from acworld_tasks.options import Options
from acworld_tasks.registry import Spec

ByRole = dict[str, NDArray[Any]]
Observations = dict[str, dict[str, NDArray[Any]]]
Outputs = tuple[Observations, ByRole, ByRole, ByRole, dict[str, Any]]

_SIGNALS = ("reward", "terminated", "truncated")

DEFAULT_LEVELS = 4096


class Batch:
    """Arrays are keyed by role, and have the shape [worlds, seats, ...].

    A world whose agents have all stopped ignores its next actions and starts a new episode.
    """

    def __init__(
        self,
        spec: Spec,
        options: Options,
        find_factory: FactoryLookup,
        worlds: int,
        threads: int,
        copy: bool,
    ) -> None:
        self._simulation = simulation = Simulation(spec, options, worlds)
        self._runner = Runner(simulation.worlds, threads)
        self._copy, self._started = copy, False
        self._header = simulation.worlds.tables["header"][:, 0]
        self._pools: dict[str, NDArray[np.int64]] = {}
        shown = CommerceEnv(spec, options, find_factory) if simulation.opponents else None
        self._opponents = Lineup(simulation, simulation.opponents, shown, find_factory)
        self._learners = [simulation.seats[agent].actor for agent in simulation.learners]
        self._rng = np.random.default_rng()
        self.worlds = worlds
        self.agents = {
            role.name: learners
            for role in simulation.scenario.roles
            if (learners := [agent for agent in role.agents if agent in simulation.learners])
        }
        """The agent in each seat of each role's arrays."""
        self._roles: dict[str, tuple[Buffers, Any]] = {}
        for name, agents in self.agents.items():
            seats = [simulation.seats[agent].position for agent in agents]
            span = slice(seats[0], seats[-1] + 1)
            consecutive = len(seats) == span.stop - span.start
            self._roles[name] = simulation.buffers[name], span if consecutive else seats

    def observation_space(self, role: str) -> Any:
        """The space of one agent in one world."""
        return self._roles[role][0].observation_space

    def action_space(self, role: str) -> spaces.MaskedMultiDiscrete:
        return spaces.MaskedMultiDiscrete(np.array(self._roles[role][0].role.heads))

    def reset(
        self, seed: int | Sequence[int] | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """World i plays `seed + i`. A reset option is one value, or a list with one for each world,
        and holds until the next `reset`."""
        seeds = self._seeds(seed)
        self._assign_levels(self._simulation.known_reset_options(options))
        self._simulation.worlds.tables["registers"]["seed"][:, 0] = seeds
        self._runner.run(Op.RESET)
        self._rng, self._started = np.random.default_rng(seeds[0]), True
        self._opponents.begin(np.arange(self.worlds))
        observations, *_, info = self._outputs()
        return observations, info

    def _seeds(self, seed: int | Sequence[int] | None) -> list[int]:
        if seed is None and self._started:
            return [next_seed(last) for last in self._header["seed"].tolist()]
        if np.ndim(seed) == 0:  # type: ignore[arg-type]
            first = secrets.randbelow(SEED_LIMIT) if seed is None else check_seed(seed)
            return [(first + world) % SEED_LIMIT for world in range(self.worlds)]
        return [check_seed(each) for each in for_each_world("seed", seed, self.worlds)]

    def _assign_levels(self, options: Mapping[str, Any]) -> None:
        """Worlds with equal options share a pool, which is kept for as long as any uses it."""
        simulation = self._simulation
        each = for_each_world("options", options, self.worlds)
        groups: dict[str, list[int]] = {}
        for world, own in enumerate(each):
            groups.setdefault(repr(own), []).append(world)
        numbers = range(simulation.scenario.levels or DEFAULT_LEVELS)
        kept, pools = self._pools, {}
        for key, (first, *_) in groups.items():
            pools[key] = kept[key] if key in kept else simulation.build_levels(numbers, each[first])
        self._pools = pools
        for key, pool in pools.items():
            simulation.worlds.share("levels", pool, groups[key])

    def step(self, actions: Mapping[str, Any]) -> Outputs:
        if not self._started:
            raise RuntimeError("call reset() before step()")
        if not hasattr(actions, "keys") or any(role not in actions for role in self._roles):
            raise ValueError(f"step() takes a dict with an array for each of {list(self.agents)}")
        given = {}
        for role, (buffers, _) in self._roles.items():
            shape = (self.worlds, len(self.agents[role]), len(buffers.role.heads))
            given[role] = spaces.check_actions(actions[role], shape, role)
        self._runner.each(partial(self._write_actions, given))
        if self._simulation.opponents:
            self._step_with_opponents()
        else:
            self._runner.run(Op.STEP)
        return self._outputs()

    def _write_actions(self, actions: ByRole, start: int, stop: int) -> None:
        for role, (buffers, seats) in self._roles.items():
            chosen = actions[role][start:stop]
            buffers.check_range(chosen, self.agents[role])
            buffers.actions[start:stop, seats] = chosen

    def sample(self) -> ByRole:
        """Legal random actions, from a generator that `reset` seeds."""
        if not self._started:
            raise RuntimeError("call reset() before sample()")
        return {
            role: spaces.sample_legal(own.observation[MASK][:, seats], own.role.heads, self._rng)
            for role, (own, seats) in self._roles.items()
        }

    def digests(self) -> list[str]:
        """Each world's digest: `env.digest()` after the same options, seed and actions."""
        return [self._simulation.digest(world) for world in range(self.worlds)]

    def close(self) -> None:
        self._runner.close()

    def _step_with_opponents(self) -> None:
        playing = self._header["playing"]
        live = playing > 0
        self._opponents.act(live)
        self._runner.run(Op.STEP)
        if not live.all():
            self._opponents.begin(np.flatnonzero(~live))
        stops = self._simulation.worlds.tables["actors"]["stop"]
        if (abandoned := stops[:, self._learners].all(axis=1) & (playing > 0)).any():
            self._simulation.run_on(Op.MEASURE, np.flatnonzero(abandoned))
            playing[abandoned] = 0  # only opponents were left

    def _outputs(self) -> Outputs:
        observations, rewards, terminated, truncated, info = self._views.take().values()
        info["finished"] = self._header["playing"] == 0
        return observations, rewards, terminated, truncated, info

    @cached_property
    def _views(self) -> Views:
        """All that a step returns, in its final nesting."""
        trees: dict[str, Any] = {key: {} for key in ("observations", *_SIGNALS)}
        trees["info"] = {"seed": self._header["seed"]}
        for role, (buffers, seats) in self._roles.items():
            outcomes, metrics = buffers.outcomes, buffers.metrics
            terms = {name: outcomes["terms"][..., i] for i, name in enumerate(TERM_NAMES)}
            arrays = {
                "observations": buffers.observation,
                **{signal: outcomes[signal] for signal in _SIGNALS},
                "info": {
                    "reward_terms": terms,
                    "metrics": {name: metrics[name] for name in metrics.dtype.names or ()},
                    **{key: outcomes[key] for key in ("score", "success", "refusal")},
                    **buffers.infos,
                },
            }
            for key, tree in arrays.items():
                trees[key][role] = of_seats(tree, seats)
        return Views(trees, self._copy)
