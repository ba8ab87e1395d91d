"""What the text environment needs from each kind of scenario."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from acworld_env.core.env import CommerceEnv
from acworld_env.core.policy import Policy
from acworld_env.text.tools import Call, CallError, RawCall, Tool


@dataclass(frozen=True)
class Reply:
    text: str
    """All that the model may be shown."""
    ok: bool
    """False if the call was not understood, or the platform refused it."""
    reward: float = 0.0
    """For the trainer: what the agent has earned since its previous reply."""
    done: bool = False


Turn = Sequence[Call | CallError]
Voice = Callable[[str], str]
"""Rewords a supplier's message."""


class Dialect(ABC):
    """Turns tool calls into commands, and what an agent may know into text."""

    memory: Any
    """All that it keeps of an episode outside the world. A snapshot holds a deep copy."""

    voice: Voice | None = None

    def __init__(self, env: CommerceEnv) -> None:
        self.env, self.game = env, env.game
        self._actors = {agent: env.game.seats[agent].actor for agent in env.possible_agents}

    def __reduce__(self) -> tuple[Any, ...]:
        """All else is made anew: tools hold generated classes, and a world holds addresses."""
        kept = {"memory": self.memory} if self.game.started else None
        return type(self), (self.env, self.voice), kept

    @abstractmethod
    def begin(self) -> dict[str, str]:
        """Start afresh after a reset, and return each agent's brief."""

    @abstractmethod
    def tools(self, agent: str) -> Mapping[str, Tool]: ...

    def listed_tools(self, agent: str) -> Iterable[Tool]:
        """Those that a model is shown. The others can still be called."""
        return self.tools(agent).values()

    @abstractmethod
    def play(self, turns: Mapping[str, Turn]) -> dict[str, list[Reply]]:
        """One reply for each call, in order. It never raises on what a model sent."""

    @abstractmethod
    def retire(self, agent: str) -> None:
        """End an agent's episode early, settling whatever is open."""

    def due(self) -> list[str]:
        """The agents whose turn it is."""
        return list(self.env.agents)

    def calls_of(self, policies: Mapping[str, Policy]) -> dict[str, RawCall]:
        """For each agent still playing, the call that stands for its policy's next action."""
        raise ValueError(
            f"in {self.game.spec.name}, an action stands for many calls, so a policy's play cannot"
            " be written as a chat; choose a task-*, catalog-* or market id"
        )

    def settings(self) -> dict[str, Any]:
        """The public constants of the episode, for an outside runtime."""
        return {}

    def mistake(self, agent: str, error: CallError | str) -> Reply:
        return Reply(f"error: {error}", ok=False, done=agent not in self.env.agents)
