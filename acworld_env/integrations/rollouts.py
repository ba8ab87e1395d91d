"""What the adapters share: the rows of a dataset, and one episode with its rewards by name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from acworld_env.core.rewards import TERM_NAMES
from acworld_env.environments import make_text
from acworld_env.llm.referee import Referee
from acworld_env.text.dialect import Reply
from acworld_env.text.env import TextEnv
from acworld_env.text.tools import RawCall

REWARD_NAMES = (*TERM_NAMES, "other")


class Problem(NamedTuple):
    """A row of a dataset. All of its rollouts meet the same world."""

    seed: int
    labels: Mapping[str, str | int]
    briefs: Mapping[str, str]
    tools: Mapping[str, list[dict[str, Any]]]


def problems(env_id: str, options: Mapping[str, Any], split: str, count: int) -> Iterator[Problem]:
    """The first seeds of a split, which are those that `acworld llm` plays."""
    if "split" in options:
        raise ValueError("each dataset has its own split; leave split out of the id's options")
    if not isinstance(count, int) or count < 1:
        raise ValueError(f"the {split} dataset needs at least 1 episode, not {count!r}")
    text = make_text(env_id, split=split, **options)
    for seed in range(count):
        briefs = text.reset(seed)
        labels = next(iter(text.results().values())).labels
        yield Problem(seed, labels, briefs, {agent: text.tools(agent) for agent in briefs})


class Rollout(Referee):
    """It resets the environment that it is given."""

    def __init__(self, text: TextEnv, seed: int, max_turns: int | None = None) -> None:
        self.briefs = text.reset(seed)
        super().__init__(text, max_turns)
        self._paid_before: dict[str, list[float]] = defaultdict(list)

    def play(self, calls: Mapping[str, Sequence[RawCall]]) -> dict[str, list[Reply]]:
        returns = self.text.returns
        for agent in calls:
            self._paid_before[agent].append(returns[agent])
        return super().play(calls)

    def settle(self) -> None:
        """Score the episode as it stands, for those who are still playing."""
        for agent in self.text.agents:
            self.stop(agent, "abandoned")

    def rewards(self, agent: str) -> dict[str, float]:
        """They add up to the return. `other` is all but the categories and the profit."""
        terms = self.text.weighted_terms(agent)
        return terms | {"other": round(self.text.returns[agent] - sum(terms.values()), 12)}

    def turn_rewards(self, agent: str) -> list[float]:
        """They add up to the return too. A turn gets all that was paid until the agent's next."""
        marks = [0.0, *self._paid_before[agent][1:], self.text.returns[agent]]
        return [marks[turn + 1] - marks[turn] for turn in range(self.turns[agent])]

    def measures(self, agent: str) -> dict[str, float]:
        result = self.text.results()[agent]
        return {"score": result.score, "success": float(result.success), "turns": self.turns[agent]}

    def details(self, agent: str) -> dict[str, Any]:
        result = self.text.results()[agent]
        return {
            "seat": agent,
            "stop_reason": self.stop_reasons.get(agent, result.stop_reason),
            "turn_rewards": self.turn_rewards(agent),
            "predicates": result.predicates,
            "metrics": result.metrics,
            "digest": self.text.digest(),
        }
