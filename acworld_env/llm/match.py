"""One episode, with a model in each learner's seat."""

from collections.abc import Mapping

from acworld_env.llm.player import SILENT_TURNS, Ask, Player, Settings
from acworld_env.text.env import TextEnv


class Match:
    def __init__(self, text: TextEnv, briefs: Mapping[str, str], settings: Settings) -> None:
        self._text, self._max_turns = text, settings.max_turns or text.max_turns
        self.players = {
            agent: Player(settings, agent, brief, text.tools(agent))
            for agent, brief in briefs.items()
        }
        self.endings: dict[str, dict[str, str]] = {}
        """Stop reasons of the agents that the runner stopped, such as at the turn limit."""

    @property
    def turns(self) -> int:
        """Of all seats together."""
        return sum(player.counts["turns"] for player in self.players.values())

    def play(self, ask: Ask, turns: float = float("inf")) -> None:
        """To the end, or until so many turns have been played."""
        while self._text.agents and self.turns < turns:
            self._turn(ask)

    def _turn(self, ask: Ask) -> None:
        text = self._text
        replies = text.step({agent: self.players[agent].decide(ask) for agent in text.due})
        for agent, heard in replies.items():
            player = self.players[agent]
            player.hear(heard)
            if agent in text.agents and player.silent_turns == SILENT_TURNS:
                self._stop(agent, stop_reason="no_tool_calls")
            elif agent in text.agents and player.counts["turns"] == self._max_turns:
                self._stop(agent, stop_reason="turn_limit")

    def _stop(self, agent: str, **ending: str) -> None:
        self.endings[agent] = ending
        self._text.retire(agent)
