"""One episode, with a model in each learner's seat."""

from collections.abc import Mapping

from acworld_env.llm.player import Ask, Player, Settings
from acworld_env.llm.referee import Referee
from acworld_env.text.env import TextEnv


class Match:
    def __init__(self, text: TextEnv, briefs: Mapping[str, str], settings: Settings) -> None:
        self._text, self.referee = text, Referee(text, settings.max_turns)
        self.players = {
            agent: Player(settings, agent, brief, text.tools(agent))
            for agent, brief in briefs.items()
        }

    def play(self, ask: Ask, turns: float = float("inf")) -> None:
        """To the end, or until all seats together have played so many turns."""
        while self._text.agents and self.referee.turns.total() < turns:
            calls = {agent: self.players[agent].decide(ask) for agent in self._text.due}
            for agent, replies in self.referee.play(calls).items():
                self.players[agent].hear(replies)
