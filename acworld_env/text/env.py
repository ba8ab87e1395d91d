"""The text environment."""

import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from acworld_env.core.env import CommerceEnv, Snapshot
from acworld_env.core.episode_file import Transcripts, save_episode
from acworld_env.core.results import Result, returns
from acworld_env.core.rewards import TERM_NAMES, signal_weights
from acworld_env.text.dialect import Dialect, Reply
from acworld_env.text.tools import MAX_CHARACTERS, Call, CallError, RawCall, understand
from acworld_tasks.advice import suggestion

MAX_CALLS = 256
"""The limit for one turn."""


@dataclass(frozen=True)
class TextSnapshot:
    """Opaque, like the snapshot of any other environment."""

    world: Snapshot
    memory: Any
    transcripts: Mapping[str, tuple[dict[str, Any], ...]]


class TextEnv:
    def __init__(self, env: CommerceEnv, dialect: Dialect) -> None:
        self._env, self._dialect = env, dialect
        self._transcripts: dict[str, list[dict[str, Any]]] = {}
        self.possible_agents = env.possible_agents
        self.max_turns = env.scenario.max_turns
        """The papers' limit on a model's turns. Whoever runs the model enforces it."""

    @property
    def agents(self) -> list[str]:
        """The agents still playing."""
        return list(self._env.agents)

    @property
    def due(self) -> list[str]:
        """The agents whose turn it is. One that has ended its day waits for the others."""
        return self._dialect.due() if self._env.agents else []

    @property
    def returns(self) -> dict[str, float]:
        """Each agent's rewards so far, summed."""
        return returns(self._env.game, self._env.game.options.reward)

    def weighted_terms(self, agent: str) -> dict[str, float]:
        """What each of the four categories, and the profit, has added to an agent's return."""
        game = self._env.game
        paid = game.world.actors[game.seat(agent).actor].paid
        weights = signal_weights(game.options.reward)
        return {name: weights.get(name, 0.0) * paid[term] for term, name in enumerate(TERM_NAMES)}

    @property
    def settings(self) -> dict[str, Any]:
        """The episode's public constants, such as its length."""
        return self._dialect.settings()

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> dict[str, str]:
        """Start an episode, and return each agent's brief."""
        self._env.reset(seed, options)
        briefs = self._dialect.begin()
        self._transcripts = {agent: [{"brief": brief}] for agent, brief in briefs.items()}
        return briefs

    def tools(self, agent: str) -> list[dict[str, Any]]:
        """OpenAI-style function schemas. Those of `trader_0` depend on the episode's side."""
        return [tool.schema() for tool in self._dialect.listed_tools(self._known(agent))]

    def foresee_tools(self, agent: str, seed: int) -> list[dict[str, Any]]:
        """The tools that `reset(seed)` will give, without compiling the engine. Not public."""
        game = self._env.game
        if game.started:
            raise RuntimeError("call foresee_tools() before the first reset()")
        game.worlds.state[0] = game.write_draft(game.level_number(seed), {})
        game.started = True
        try:
            return self.tools(agent)
        finally:
            game.worlds.state[0], game.started = 0, False

    def step(self, calls: Mapping[str, Sequence[RawCall]]) -> dict[str, list[Reply]]:
        """Play one turn of the agents that are due, and return a reply for each call.

        Nothing that a model can write raises an exception.
        """
        self._env.game.require_started("step")
        if not isinstance(calls, Mapping) or not all(map(_is_turn, calls.values())):
            raise ValueError("step() takes {agent: [(tool name, arguments), ...]}")
        turns = {agent: self._understand(self._known(agent), turn) for agent, turn in calls.items()}
        replies = self._dialect.play(turns)
        for agent, turn in calls.items():
            self._transcripts[agent] += [
                {"tool": _as_text(name), "arguments": _as_text(arguments), "reply": reply.text}
                for (name, arguments), reply in zip(turn, replies[agent], strict=True)
            ]
        return replies

    def call(self, agent: str, name: str, arguments: str | Mapping[str, Any] = "{}") -> Reply:
        """A turn of one call. In a market, all other agents wait meanwhile: use `step` there."""
        return self.step({agent: [(name, arguments)]})[agent][0]

    def retire(self, agent: str) -> float:
        """End an agent's episode early, as when its model runs out of turns. Returns the reward."""
        self._env.game.require_started("retire")
        before = self.returns[self._known(agent)]
        if agent in self._env.agents:
            self._dialect.retire(agent)
        return self.returns[agent] - before

    def _known(self, agent: str) -> str:
        if agent not in self.possible_agents:
            raise ValueError(f"unknown agent {agent!r}; {suggestion(agent, self.possible_agents)}")
        return agent

    def _understand(self, agent: str, calls: Sequence[RawCall]) -> list[Call | CallError]:
        tools = self._dialect.tools(agent)
        turn: list[Call | CallError] = []
        for name, arguments in calls:
            try:
                if len(turn) >= MAX_CALLS:
                    raise CallError(f"a turn holds at most {MAX_CALLS} calls; send this one again")
                turn.append(understand(tools, name, arguments))
            except CallError as error:
                turn.append(error)
        return turn

    def results(self) -> dict[str, Result]:
        return self._env.results()

    def digest(self) -> str:
        return self._env.digest()

    def snapshot(self) -> TextSnapshot:
        transcripts = {agent: tuple(entries) for agent, entries in self._transcripts.items()}
        return TextSnapshot(self._env.snapshot(), copy.deepcopy(self._dialect.memory), transcripts)

    def restore(self, snapshot: TextSnapshot, seed: int | None = None) -> None:
        """Go back to a snapshot, to branch rollouts. A seed changes later randomness."""
        if not isinstance(snapshot, TextSnapshot):
            given = type(snapshot).__name__
            raise TypeError(f"restore() takes what snapshot() returned, not {given}")
        self._env.restore(snapshot.world, seed)
        self._dialect.memory = copy.deepcopy(snapshot.memory)
        self._transcripts = {
            agent: list(entries) for agent, entries in snapshot.transcripts.items()
        }

    def save(self, path: str | os.PathLike[str], transcripts: Transcripts | None = None) -> None:
        """Write an episode file with each agent's calls and replies, or transcripts of your own."""
        self._env.game.require_started("save")
        save_episode(self._env.game, path, transcripts or self._transcripts)

    def __copy__(self) -> "TextEnv":
        """As with any other environment, a copy plays on by itself."""
        return copy.deepcopy(self)


def _is_turn(calls: object) -> bool:
    return isinstance(calls, list | tuple) and all(
        isinstance(call, list | tuple) and len(call) == 2 for call in calls
    )


def _as_text(value: object) -> str:
    try:
        return str(value)[:MAX_CHARACTERS]
    except (ValueError, RecursionError):  # an integer of a million digits, say
        return "(too large to keep)"
