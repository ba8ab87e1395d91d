"""A vectorised environment: many worlds (independent copies), stepped by one compiled call."""

import secrets
import zlib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core import spaces
from acworld_env.core.env import CommerceEnv
from acworld_env.core.interrupts import finishing_first
from acworld_env.core.lead_in import LeadIn
from acworld_env.core.level_pools import LevelPools
from acworld_env.core.lineup import Lineup
from acworld_env.core.outputs import Views, of_seats
from acworld_env.core.per_world import Selection, for_each_world, match_worlds, select_worlds
from acworld_env.core.policy import FactoryLookup
from acworld_env.core.rewards import TERM_NAMES, signal_weights
from acworld_env.core.signals import Signals
from acworld_env.core.simulation import Buffers, Indices, Simulation, StatePart, check_seed
from acworld_env.core.snapshots import Position, Snapshot, check_snapshot
from acworld_env.core.spaces import MASK
from acworld_env.core.threads import Runner
from acworld_kernels.chance import SEED_LIMIT, next_seed
from acworld_kernels.engine import Op
from acworld_tasks.advice import suggestion
from acworld_tasks.options import Options
from acworld_tasks.registry import Spec, find_spec

Seeds = int | Sequence[int | None] | None
ByRole = dict[str, NDArray[Any]]
Observations = dict[str, dict[str, NDArray[Any]]]
Outputs = tuple[Observations, ByRole, ByRole, ByRole, dict[str, Any]]

_SIGNALS = ("reward", "terminated", "truncated")


@dataclass(frozen=True)
class BatchSnapshot(Snapshot):
    worlds: Indices
    generator: np.random.Generator
    """That of `sample`."""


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
        self._signals = Signals(simulation)
        self._signals.require_checks()
        self._runner = Runner(simulation.worlds, threads)
        self._copy, self._started = copy, False
        self._header = simulation.worlds.tables["header"][:, 0]
        self._levels = LevelPools(simulation)
        has_policies = simulation.opponents or simulation.scenario.start_time
        shown = CommerceEnv(spec, options, find_factory) if has_policies else None
        self._opponents = Lineup(simulation, simulation.opponents, shown, find_factory)
        self._lead_in = LeadIn(simulation, self._signals, self._opponents, shown, find_factory)
        self._learners = [simulation.seats[agent].actor for agent in simulation.learners]
        self._rng = np.random.default_rng()
        self._all = np.arange(worlds)
        self._arguments = find_factory, worlds, threads, copy
        # Otherwise one compiled call steps all worlds, and Ctrl-C waits for it anyway.
        several_calls = threads > 1 or has_policies
        self._uninterrupted = finishing_first if several_calls else nullcontext
        self.worlds = worlds
        self.agents = {
            role.name: learners
            for role in simulation.scenario.roles
            if (learners := [agent for agent in role.agents if agent in simulation.learners])
        }
        """The agent in each seat of each role's arrays."""
        self._seats = {
            role: np.array([simulation.seats[agent].actor - 1 for agent in agents])
            for role, agents in self.agents.items()
        }
        self._roles: dict[str, tuple[Buffers, Any]] = {}
        for name, agents in self.agents.items():
            seats = [simulation.seats[agent].position for agent in agents]
            span = slice(seats[0], seats[-1] + 1)
            consecutive = len(seats) == span.stop - span.start
            self._roles[name] = simulation.buffers[name], span if consecutive else seats

    def observation_space(self, role: str) -> Any:
        """The space of one agent in one world."""
        return self._roles[self._learning(role)][0].observation_space

    def action_space(self, role: str) -> spaces.MaskedMultiDiscrete:
        return spaces.MaskedMultiDiscrete(np.array(self._roles[self._learning(role)][0].role.heads))

    def _learning(self, role: str) -> str:
        if role not in self.agents:
            raise ValueError(f"no learner has the role {role!r}; {suggestion(role, self.agents)}")
        return role

    def reset(
        self,
        seed: Seeds = None,
        options: Mapping[str, Any] | None = None,
        worlds: Selection = None,
    ) -> tuple[Observations, dict[str, Any]]:
        """World i plays `seed + i`. A reset option is one value, or a list with one for each world,
        and holds until the next `reset`. `worlds`, as indices or a mask, leaves the rest alone."""
        chosen, seeds = self._select(worlds, "resetting some worlds"), self._seeds(seed)
        known = self._simulation.known_reset_options(options)
        each = for_each_world("options", known, self.worlds)
        self._levels.assign({world: each[world] for world in chosen.tolist()})
        with finishing_first():
            self._simulation.worlds.tables["registers"]["seed"][:, 0] = seeds
            self._run(Op.RESET, chosen)
            self._begin(chosen)
            self._signals.begin(chosen)
            if len(chosen) == self.worlds:
                self._rng, self._started = np.random.default_rng(seeds[0]), True
        return self._observations_and_info()

    def _seeds(self, seed: Seeds) -> list[int]:
        if seed is not None and np.ndim(seed) == 0:  # type: ignore[arg-type]
            return [(check_seed(seed) + world) % SEED_LIMIT for world in range(self.worlds)]
        if self._started:
            unasked = list(map(next_seed, self._header["seed"].tolist()))
        else:
            unasked = self._seeds(secrets.randbelow(SEED_LIMIT))
        asked = zip(for_each_world("seed", seed, self.worlds), unasked, strict=True)
        return [following if own is None else check_seed(own) for own, following in asked]

    def _select(self, worlds: Selection, action: str) -> Indices:
        chosen = np.sort(select_worlds(worlds, self.worlds))
        if len(chosen) < self.worlds and not self._started:
            raise RuntimeError(f"call reset() on all worlds before {action}")
        return chosen

    def _require_started(self, action: str) -> None:
        if not self._started:
            raise RuntimeError(f"call reset() before {action}()")

    def _run(self, op: Op, worlds: Indices) -> None:
        if len(worlds) == self.worlds:
            self._runner.run(op)
        else:
            self._simulation.run_on(op, worlds)

    def _begin(self, worlds: Indices) -> None:
        self._opponents.begin(worlds)
        self._lead_in.play(worlds, self._run)

    def step(self, actions: Mapping[str, Any]) -> Outputs:
        self._require_started("step")
        if not hasattr(actions, "keys") or any(role not in actions for role in self._roles):
            raise ValueError(f"step() takes a dict with an array for each of {list(self.agents)}")
        given = {}
        for role, (buffers, _) in self._roles.items():
            shape = (self.worlds, len(self.agents[role]), len(buffers.role.heads))
            given[role] = spaces.check_actions(actions[role], shape, role)
        with self._uninterrupted():
            self._runner.each(partial(self._write_actions, given))
            live = self._header["playing"] > 0
            self._opponents.act(live)
            self._runner.run(Op.STEP)
            if not live.all():
                self._begin(np.flatnonzero(~live))
            self._end_abandoned()
            self._signals.pay()  # last, since a user's predicate may raise
        return self._outputs()

    def restart_finished(self) -> tuple[Observations, dict[str, Any]]:
        """Start finished worlds' next episodes now, not in the next step; returns as `reset`."""
        self._require_started("restart_finished")
        if len(finished := np.flatnonzero(self._header["playing"] == 0)):
            with finishing_first():
                self._simulation.run_on(Op.STEP, finished)
                self._begin(finished)
                self._signals.follow()
        return self._observations_and_info()

    def _write_actions(self, actions: ByRole, start: int, stop: int) -> None:
        for role, (buffers, seats) in self._roles.items():
            chosen = actions[role][start:stop]
            buffers.check_range(chosen, self.agents[role])
            buffers.actions[start:stop, seats] = chosen

    def sample(self) -> ByRole:
        """Legal random actions, from a generator that `reset` seeds."""
        self._require_started("sample")
        return {
            role: spaces.sample_legal(own.observation[MASK][:, seats], own.role.heads, self._rng)
            for role, (own, seats) in self._roles.items()
        }

    def digests(self) -> list[str]:
        """Each world's digest: `env.digest()` after the same options, seed and actions."""
        return [self._simulation.digest(world) for world in range(self.worlds)]

    def close(self) -> None:
        self._runner.close()

    def state(self) -> NDArray[np.float32]:
        """Each world's `env.state()`, as [worlds, size]. `state_layout` says what lies where."""
        self._require_started("state")
        return self._simulation.joined_observations()

    @property
    def state_layout(self) -> Mapping[tuple[str, str], StatePart]:
        return self._simulation.state_layout

    @property
    def reward_weights(self) -> dict[str, float]:
        """What `reward=` pays for each signal."""
        return dict(signal_weights(self._simulation.options.reward))

    def pass_rates(self, role: str) -> dict[str, NDArray[Any]]:
        """Each built-in predicate's pass rate so far, and NaN where a seat's task lacks it."""
        self._require_started("pass_rates")
        return self._signals.pass_rates(self._seats[self._learning(role)])

    def economies(self) -> list[dict[str, float]]:
        """What each world's episode drew for the fields of the `economy` option."""
        self._require_started("economies")
        scenario, worlds = self._simulation.scenario, self._simulation.worlds
        return [scenario.economy(worlds.view(world)) for world in range(self.worlds)]

    def snapshot(self, worlds: Selection = None) -> Snapshot:
        """Of all worlds, or of those that indices or a mask select."""
        self._require_started("snapshot")
        chosen, simulation = select_worlds(worlds, self.worlds), self._simulation
        state = simulation.worlds.state[chosen].tobytes()
        options = [self._levels.options[world] for world in chosen]
        signals = self._signals.memory(chosen)
        position = Position(simulation.identity, state, zlib.crc32(state), options, signals)
        return BatchSnapshot(position, self._opponents.memory(chosen), chosen, deepcopy(self._rng))

    def restore(
        self, snapshot: Snapshot, seed: Seeds = None, worlds: Selection = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Go back to a snapshot; returns as `reset` does. Seeds change later randomness.

        A snapshot of one world, or of a single environment, goes into each of `worlds`. One of
        several goes back where it came from, unless `worlds` names as many other places.
        """
        check_snapshot(snapshot)
        position, simulation = snapshot.position, self._simulation
        states = position.states(simulation)
        origins = snapshot.worlds if isinstance(snapshot, BatchSnapshot) else self._all[:1]
        sources, targets = match_worlds(origins, worlds, self.worlds)
        self._select(targets, "restoring some worlds")
        seeds = None if seed is None else self._seeds(seed)
        places = zip(targets.tolist(), sources.tolist(), strict=True)
        self._levels.assign({world: position.reset_options[source] for world, source in places})
        with finishing_first():
            simulation.worlds.state[targets] = states[sources]
            self._run(Op.REFRESH, targets)
            if seeds is not None:
                simulation.worlds.tables["registers"]["seed"][:, 0] = seeds
                self._run(Op.RESEED, targets)
            self._signals.recall(position.signals, sources, targets)
            self._opponents.recall(snapshot.opponents, sources, targets)
            self._end_abandoned()
            simulation.run_on(Op.MEASURE, targets[self._header["playing"][targets] == 0])
            if isinstance(snapshot, BatchSnapshot) and len(targets) == self.worlds:
                self._rng = deepcopy(snapshot.generator)
            self._started = True
        return self._observations_and_info()

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self._simulation.spec.id, self._simulation.options, *self._arguments
        return _from_id, arguments, self.snapshot() if self._started else None

    def __setstate__(self, snapshot: Snapshot) -> None:
        self.restore(snapshot)

    def _end_abandoned(self) -> None:
        """An episode is over once only opponents are left."""
        if self._simulation.opponents:
            playing = self._header["playing"]
            stops = self._simulation.worlds.tables["actors"]["stop"]
            if (abandoned := stops[:, self._learners].all(axis=1) & (playing > 0)).any():
                self._simulation.run_on(Op.MEASURE, np.flatnonzero(abandoned))
                playing[abandoned] = 0

    def _observations_and_info(self) -> tuple[Observations, dict[str, Any]]:
        observations, *_, info = self._outputs()
        return observations, info

    def _outputs(self) -> Outputs:
        observations, rewards, terminated, truncated, info = self._views.take().values()
        info["finished"] = self._header["playing"] == 0
        if self._simulation.options.credits:
            for role, seats in self._seats.items():
                info[role]["credits"] = self._signals.credits(role, seats)
        return observations, rewards, terminated, truncated, info

    @cached_property
    def _views(self) -> Views:
        """All that a step returns, in its final nesting."""
        trees: dict[str, Any] = {key: {} for key in ("observations", *_SIGNALS)}
        trees["info"] = {"seed": self._header["seed"]}
        for role, (buffers, seats) in self._roles.items():
            outcomes, metrics = buffers.outcomes, buffers.metrics
            terms = {name: outcomes["terms"][..., i] for i, name in enumerate(TERM_NAMES)}
            arrays: dict[str, Any] = {
                "observations": buffers.observation,
                **{signal: outcomes[signal] for signal in _SIGNALS},
                "info": {
                    "reward_terms": terms,
                    "metrics": {name: metrics[name] for name in metrics.dtype.names or ()},
                    **{key: outcomes[key] for key in ("score", "success", "refusal")},
                    **buffers.infos,
                },
            }
            for group, own in self._signals.own_infos(role).items():
                arrays["info"][group] = arrays["info"].get(group, {}) | own
            for key, tree in arrays.items():
                trees[key][role] = of_seats(tree, seats)
        return Views(trees, self._copy)


def _from_id(env_id: str, *arguments: Any) -> Batch:
    return Batch(find_spec(env_id), *arguments)
