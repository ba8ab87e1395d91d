"""The PettingZoo environment."""

import os
import secrets
import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from acworld_env.core import spaces
from acworld_env.core.episode_file import save_episode
from acworld_env.core.game import THE_WORLD, Game
from acworld_env.core.info import Info
from acworld_env.core.lead_in import LeadIn
from acworld_env.core.lineup import Lineup
from acworld_env.core.policy import FactoryLookup
from acworld_env.core.rendering import RENDER_METADATA, Renderer
from acworld_env.core.results import Result, results
from acworld_env.core.rewards import TERM_NAMES
from acworld_env.core.simulation import StatePart, check_seed
from acworld_env.core.snapshots import Snapshot as Snapshot
from acworld_env.core.snapshots import check_snapshot
from acworld_env.core.spaces import Observation
from acworld_kernels.chance import SEED_LIMIT, next_seed
from acworld_kernels.engine import Op
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import FULL, Stop
from acworld_tasks.options import Options
from acworld_tasks.registry import Spec, find_spec

Flags = dict[str, bool]
Outputs = tuple[dict[str, Observation], dict[str, float], Flags, Flags, dict[str, Info]]

REFUSALS = {int(reason): reason.name.lower() if reason else None for reason in Reason}
_LIVE = np.ones(1, np.bool_)
_TERM_KEYS = [f"reward_terms/{name}" for name in TERM_NAMES]


class CommerceEnv(ParallelEnv):  # type: ignore[misc]
    def __init__(
        self,
        spec: Spec,
        options: Options,
        find_factory: FactoryLookup,
        render_mode: str | None = None,
    ) -> None:
        self._find_factory = find_factory
        self.game = game = Game(spec, options)
        """The world and its journal, for the front ends built on this one. Not public."""
        game.signals.require_checks()
        self.scenario = game.scenario
        self.metadata = {"name": spec.id, "is_parallelizable": True, **RENDER_METADATA}
        self.render_mode = render_mode
        self._renderer = None if render_mode is None else Renderer(game, render_mode)
        self.possible_agents = list(game.learners)
        self.agents: list[str] = []
        self._action_spaces: dict[str, spaces.MaskedMultiDiscrete] = {}
        self._role_actions = []
        """Each role's actions are gathered, so that one call checks their range."""
        self._actions, self._outcomes, self._tables, self._infos = {}, {}, {}, {}
        for buffers in game.buffers.values():
            chosen = np.zeros(buffers.actions.shape[1:], np.int64)
            self._role_actions.append((buffers, chosen))
            for seat, agent in enumerate(buffers.role.agents):
                self._actions[agent] = chosen[seat]
                self._outcomes[agent] = game.world.outcomes[game.seats[agent].actor - 1]
                self._tables[agent] = [(k, v[0, seat]) for k, v in buffers.observation.items()]
                self._infos[agent] = [(k, v[0, seat, ...]) for k, v in buffers.infos.items()]
        self._rates = game.worlds.tables["predicates"]["rate"][0]
        self._predicates: dict[str, tuple[list[str], list[str], slice]] = {}
        self._is_task = bool(self.scenario.capability_names())
        self._opponents = Lineup(game, game.opponents, self, find_factory)
        self._lead_in = LeadIn(game, game.signals, self._opponents, self, find_factory)

    def observation_space(self, agent: str) -> Any:
        return self.game.buffers[self.game.seat(agent).role.name].observation_space

    def action_space(self, agent: str) -> spaces.MaskedMultiDiscrete:
        if agent not in self._action_spaces:
            heads = self.game.seat(agent).role.heads
            self._action_spaces[agent] = spaces.MaskedMultiDiscrete(np.array(heads))
        return self._action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """Without a seed, one is derived from the last episode's, or drawn at random at first."""
        game = self.game
        if seed is None:
            last = game.world.header.seed
            seed = next_seed(last) if game.started else secrets.randbelow(SEED_LIMIT)
        game.reset(check_seed(seed), game.known_reset_options(options))
        self._opponents.begin(THE_WORLD)
        self._lead_in.play(THE_WORLD, lambda op, _: game.run(op))
        return self._start_agents()

    def step(self, actions: Mapping[str, Any]) -> Outputs:
        game, agents, outcomes = self.game, self.agents, self._outcomes
        if not agents:
            game.require_started("step")
            if actions:
                raise RuntimeError("the episode is over; call reset() before step()")
            return {}, {}, {}, {}, {}
        self._write_actions(actions)
        game.run(Op.STEP)
        game.signals.pay()
        terminated = {agent: outcomes[agent].terminated for agent in agents}
        truncated = {agent: outcomes[agent].truncated for agent in agents}
        self.agents = [agent for agent in agents if not (terminated[agent] or truncated[agent])]
        rewards = {agent: outcomes[agent].reward for agent in agents}
        observations, infos = self._observe(agents)
        return observations, rewards, terminated, truncated, infos

    def settle(self) -> dict[str, float]:
        """End a step that was played by submitting commands, and return its rewards. Not public."""
        agents, outcomes = self.agents, self._outcomes
        self.game.run(Op.PAY)
        self.game.signals.pay()
        self.agents = [a for a in agents if not (outcomes[a].terminated or outcomes[a].truncated)]
        return {agent: outcomes[agent].reward for agent in agents}

    def _write_actions(self, actions: Mapping[str, Any]) -> None:
        if not hasattr(actions, "keys"):
            raise ValueError(f"step() takes a dict of actions by agent, for {self.agents}")
        for agent in self.agents:
            if agent not in actions:
                raise ValueError(f"no action for {agent}; give one for each of env.agents")
            row = self._actions[agent]
            row[:] = spaces.check_actions(actions[agent], row.shape, agent)
        if len(actions) > len(self.agents) and (unknown := actions.keys() - self.possible_agents):
            raise ValueError(f"{sorted(unknown)} cannot act here; the agents are {self.agents}")
        for buffers, chosen in self._role_actions:
            buffers.check_range(chosen, buffers.role.agents)
            buffers.actions[0] = chosen
        self._opponents.act(_LIVE)  # last, so that an invalid action leaves them untouched

    def _start_agents(self) -> tuple[dict[str, Observation], dict[str, Info]]:
        game, world = self.game, self.game.world
        for _, chosen in self._role_actions:
            chosen[:] = 0  # or a stopped agent's last invalid action would fail the range check
        for agent in game.learners:
            actor = game.seats[agent].actor
            names = self.scenario.predicate_names(world, actor)
            first = world.actors[actor].first_predicate
            # A task's names change with the episode, and flat keys must not.
            keys = [] if self._is_task else [f"predicates/{name}" for name in names]
            self._predicates[agent] = names, keys, slice(first, first + len(names))
        stops = {agent: world.actors[game.seats[agent].actor].stop for agent in game.learners}
        self.agents = [agent for agent, stop in stops.items() if stop == Stop.NONE]
        return self._observe(self.agents)

    def _observe(self, agents: list[str]) -> tuple[dict[str, Observation], dict[str, Info]]:
        if self._renderer:
            self._renderer.watch()
        rates = (self._rates / FULL).tolist()
        observations, infos = {}, {}
        for agent in agents:
            outcome, (names, keys, rows) = self._outcomes[agent], self._predicates[agent]
            observations[agent] = {key: table.copy() for key, table in self._tables[agent]}
            terms, passed = outcome.terms[:], rates[rows]
            infos[agent] = info = Info(zip(_TERM_KEYS, terms, strict=False))
            info.update(zip(keys, passed, strict=False))
            info["refusal/code"] = outcome.refusal
            info.nested = {
                "reward_terms": dict(zip(TERM_NAMES, terms, strict=False)),
                "predicates": dict(zip(names, passed, strict=False)),
                "refusal": REFUSALS[outcome.refusal],
            }
            for key, table in self._infos[agent]:
                info[key] = table.copy() if table.ndim else table.item()
            if self.game.signals.active:
                self._add_signals(agent, info)
        return observations, infos

    def _add_signals(self, agent: str, info: Info) -> None:
        role, seat = self.game.seats[agent]
        added = {
            group: {name: float(array[0, seat]) for name, array in arrays.items()}
            for group, arrays in self.game.signals.own_infos(role.name).items()
        }
        if self.game.options.credits:
            credits = self.game.signals.credits(role.name, np.array([role.first_actor - 1 + seat]))
            added["credits"] = {name: array.item() for name, array in credits.items()}
        for group, values in added.items():
            info.nested.setdefault(group, {}).update(values)
            info.update({f"{group}/{name}": value for name, value in values.items()})

    def results(self) -> dict[str, Result]:
        """Each agent's result: final once it has stopped, and as things stand before."""
        self.game.require_started("results")
        return results(self.game)

    def digest(self) -> str:
        """A hash of every command, verdict and effect so far, and of the state they led to."""
        self.game.require_started("digest")
        return self.game.digest()

    def state(self) -> NDArray[np.float32]:
        """All agents' observations, flattened and concatenated, for a centralised critic."""
        state: NDArray[np.float32] = self.game.joined_observations()[0]
        return state

    @property
    def state_layout(self) -> Mapping[tuple[str, str], StatePart]:
        return self.game.state_layout

    @cached_property
    def state_space(self) -> Space[Any]:
        return spaces.observation_space({"state": self.state().shape})["state"]

    def snapshot(self) -> Snapshot:
        self.game.require_started("snapshot")
        return Snapshot(self.game.position(), self._opponents.memory(THE_WORLD))

    def restore(
        self, snapshot: Snapshot, seed: int | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """Go back to a snapshot; returns as `reset` does. A seed changes later randomness."""
        check_snapshot(snapshot)
        new_seed = None if seed is None else check_seed(seed)
        self.game.resume(snapshot.position)
        if new_seed is not None:
            self.game.reseed(new_seed)
        self._opponents.recall(snapshot.opponents, THE_WORLD, THE_WORLD)
        return self._start_agents()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the episode so far to a file that `acworld_env.replay` opens."""
        self.game.require_started("save")
        save_episode(self.game, path, transcripts={})

    def render(self) -> str | NDArray[np.uint8] | None:
        """Text under `render_mode="ansi"`, a picture under "rgb_array", and otherwise nothing."""
        if self._renderer is None:
            warnings.warn('pass render_mode="ansi" or "rgb_array" to make()', stacklevel=2)
            return None
        self.game.require_started("render")
        return self._renderer.render()

    def __reduce__(self) -> tuple[Any, ...]:
        game = self.game
        arguments = game.spec.id, game.options, self._find_factory, self.render_mode
        return _from_id, arguments, self.snapshot() if game.started else None

    def __setstate__(self, snapshot: Snapshot) -> None:
        self.restore(snapshot)


def _from_id(env_id: str, *arguments: Any) -> CommerceEnv:
    return CommerceEnv(find_spec(env_id), *arguments)
