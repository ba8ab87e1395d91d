"""How a model's episode begins, and when it is stopped. Every runner and adapter shares these."""

from collections import Counter
from collections.abc import Mapping, Sequence

from acworld_env.text.dialect import Reply
from acworld_env.text.env import TextEnv
from acworld_env.text.tools import RawCall

SILENT_TURNS = 3
"""Turns in a row without a call, after which the episode ends."""
NO_CALL = "you called no tool; call one to go on"

_SYSTEM = "You act for someone in a market. Play until you are told that the episode is over."


def opening(brief: str, instructions: str = "") -> list[dict[str, str]]:
    """A server that cuts a prompt keeps the system message, so the brief goes there."""
    return [
        {"role": "system", "content": f"{_SYSTEM}{instructions}\n\n{brief}"},
        {"role": "user", "content": "Begin."},
    ]


class Referee:
    def __init__(self, text: TextEnv, max_turns: int | None) -> None:
        if max_turns is not None and max_turns < 1:
            raise ValueError(f"max_turns must be at least 1, not {max_turns}")
        self.text, self._max_turns = text, max_turns or text.max_turns
        self.turns: Counter[str] = Counter()
        self._silent_turns: Counter[str] = Counter()
        self.stop_reasons: dict[str, str] = {}
        """Of the agents that were stopped here, such as at the turn limit."""

    def play(self, calls: Mapping[str, Sequence[RawCall]]) -> dict[str, list[Reply]]:
        """One turn, as `TextEnv.step`."""
        replies = self.text.step(calls)
        for agent, turn in calls.items():
            self.turns[agent] += 1
            self._silent_turns[agent] = 0 if turn else self._silent_turns[agent] + 1
            if self._silent_turns[agent] == SILENT_TURNS:
                self.stop(agent, "no_tool_calls")
            elif self.turns[agent] == self._max_turns:
                self.stop(agent, "turn_limit")
        return replies

    def stop(self, agent: str, reason: str) -> None:
        if agent in self.text.agents:
            self.stop_reasons[agent] = reason
            self.text.retire(agent)
