"""Playing a policy over many seeds, with confidence intervals."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

from acworld_env.env import CommerceEnv, make
from acworld_env.policies import policy as make_policy

Row = dict[str, Any]
PolicyName = str | Callable[..., Any]

_RESAMPLES = 2000
_CONFIDENCE = 0.95


class Interval(NamedTuple):
    """A mean over episodes, with its 95% bootstrap interval."""

    mean: float
    low: float
    high: float
    episodes: int

    @classmethod
    def of(cls, values: Sequence[float]) -> "Interval":
        sample, rng = np.array(values), np.random.default_rng(0)
        means = [
            sample[rng.integers(len(sample), size=len(sample))].mean() for _ in range(_RESAMPLES)
        ]
        low, high = np.quantile(means, [(1 - _CONFIDENCE) / 2, (1 + _CONFIDENCE) / 2]).tolist()
        return cls(float(sample.mean()), low, high, len(sample))


@dataclass(frozen=True)
class Evaluation:
    rows: list[Row]
    """One flat dict for each agent in each episode."""
    measures: tuple[str, ...]
    """The keys of the rows that are numbers to average."""

    def where(self, **values: Any) -> "Evaluation":
        """Only the rows with these values, such as `role="buyer"`."""
        rows = [row for row in self.rows if all(row.get(k) == v for k, v in values.items())]
        return Evaluation(rows, self.measures)

    def summary(self) -> dict[str, Interval]:
        """Agents are averaged within an episode first, since they are not independent."""
        by_measure = {measure: self._by_episode(measure) for measure in self.measures}
        return {name: Interval.of(list(it.values())) for name, it in by_measure.items() if it}

    def compare(self, other: "Evaluation") -> dict[str, Interval]:
        """This one less the other, paired episode by episode."""
        if self._by_episode("score").keys() != other._by_episode("score").keys():
            raise ValueError("a paired comparison needs the same seeds, in the same order")
        differences = {}
        for measure in self.measures:
            ours, theirs = self._by_episode(measure), other._by_episode(measure)
            if paired := [ours[key] - theirs[key] for key in ours if key in theirs]:
                differences[measure] = Interval.of(paired)
        return differences

    def _by_episode(self, measure: str) -> dict[tuple[int, int], float]:
        values = defaultdict(list)
        for row in self.rows:
            if row.get(measure) is not None:
                values[row["episode"], row["seed"]].append(row[measure])
        return {key: sum(each) / len(each) for key, each in values.items()}


def play(
    env: CommerceEnv, policy: PolicyName, seed: int, options: Mapping[str, Any] | None = None
) -> dict[str, float]:
    """Play one episode with a policy in every learner's seat, and return the returns."""
    observations, _ = env.reset(seed=seed, options=options)
    acts = {agent: make_policy(policy, env, agent, seed) for agent in env.agents}
    returns = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        observations, rewards, *_ = env.step({a: acts[a](observations[a]) for a in env.agents})
        for agent, reward in rewards.items():
            returns[agent] += reward
    return returns


def evaluate_episodes(
    env: CommerceEnv,
    policy: PolicyName,
    episodes: Sequence[tuple[int, Mapping[str, Any] | None]],
    progress: bool,
) -> Evaluation:
    """Each episode is a seed with its reset options."""
    if not episodes:
        raise ValueError("give at least one seed")
    console = Console(stderr=True)
    hidden = not (progress and (console.is_terminal or console.is_jupyter))
    rows, measures = [], {}
    for episode, (seed, options) in enumerate(
        track(episodes, "Playing", console=console, transient=True, disable=hidden)
    ):
        returns = play(env, policy, seed, options)
        for agent, result in env.results().items():
            numbers = {"score": result.score, "success": result.success, "return": returns[agent]}
            measured = numbers | result.categories | result.metrics
            measures.update(dict.fromkeys(measured))
            about = {
                "episode": episode,
                "seed": seed,
                "agent": agent,
                "role": agent.rpartition("_")[0],
            }
            rows.append(about | result.labels | {"stop_reason": result.stop_reason} | measured)
    return Evaluation(rows, tuple(measures))


def evaluate(
    env_id: str,
    policy: PolicyName = "reference",
    seeds: Iterable[int] = range(20),
    *,
    progress: bool = True,
    **options: Any,
) -> Evaluation:
    """Play one episode for each seed, with the policy in every learner's seat."""
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds takes a list or a range, such as range({seeds})")
    episodes = [(seed, None) for seed in seeds]
    return evaluate_episodes(make(env_id, **options), policy, episodes, progress)
