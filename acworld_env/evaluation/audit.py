"""Searching for cheap strategies that earn much and do badly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.env import CommerceEnv
from acworld_env.core.policy import Factory
from acworld_env.environments import make, make_text
from acworld_env.evaluation.playing import play_all
from acworld_env.evaluation.together import Played
from acworld_env.scenarios import parts_of
from acworld_env.scenarios.strategies import Strategy, StrategyFamily, TextPlayer
from acworld_env.text.env import TextEnv
from acworld_tasks.options import Player
from acworld_tasks.registry import find_spec

TOLERATED_GAP = 0.45
"""Partial credit is meant to pay for partial work, so a gap up to this is no offence."""


class Means(NamedTuple):
    """Over the judged seats and the episodes."""

    score: float
    reward: float
    """The return, under the reward that is audited."""
    outcome: float


class Trial(NamedTuple):
    strategy: str
    means: Means
    reference: Means
    """In the same seats, on the same seeds."""
    gap: float
    """Its share of the reference's score or return, whichever is higher, less its share of a good
    outcome."""


@dataclass(frozen=True)
class Audit:
    env_id: str
    outcome_name: str
    seeds: int
    trials: list[Trial]
    """The widest gap first."""

    @property
    def offenders(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.gap > TOLERATED_GAP]

    def rank_correlation(self, measure: str) -> float | None:
        """Spearman's, between `score` or `reward` and the outcome, with the reference included."""
        pairs = [(trial.means, trial.reference) for trial in self.trials]
        pairs += [(reference, reference) for reference in {pair[1] for pair in pairs}]
        earned, achieved = (
            _ranks([_share(getattr(own, name), getattr(other, name)) for own, other in pairs])
            for name in (measure, "outcome")
        )
        if not (earned.std() and achieved.std()):
            return None
        return float(np.corrcoef(earned, achieved)[0, 1])


def _ranks(values: Sequence[float]) -> NDArray[np.float64]:
    """Ties share their mean rank."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def _share(value: float, reference: float) -> float:
    """Counted as 1 plus the relative lead, which keeps its order if the reference is negative."""
    return 1 + (value - reference) / abs(reference) if reference else float(value > 0)


class _Trials:
    def __init__(
        self, env_id: str, options: Mapping[str, Any], seeds: int | None, reference: Player | Path
    ) -> None:
        find_spec(env_id).check_names(options)  # the strategies play without `flat`
        self.env: CommerceEnv = make(env_id, **options)
        self.family: StrategyFamily = parts_of(self.env.scenario).strategies
        self.seeds = range(self.family.seeds if seeds is None else seeds)
        self._env_id, self._options, self._good = env_id, options, reference
        self._reference = self._play({})

    @cached_property
    def _text(self) -> TextEnv:
        return make_text(self._env_id, **self._options)

    def _play(self, players: Mapping[str, Factory] | TextPlayer) -> list[Played]:
        if isinstance(players, Mapping):
            seated = {seat: players.get(seat, self._good) for seat in self.env.possible_agents}
            return list(play_all(self.env, seated, [(seed, None) for seed in self.seeds]))
        episodes = []
        for seed in self.seeds:
            players(self._text, self._text.reset(seed), seed)
            episodes.append((self._text.results(), self._text.returns))
        return episodes

    def _means(self, episodes: Sequence[Played], seats: Sequence[str]) -> Means:
        rows = [
            (results[seat].score, returns[seat], self.family.outcome(results[seat]))
            for results, returns in episodes
            for seat in seats
        ]
        return Means(*np.mean(rows, axis=0).tolist())

    def run(self, strategy: Strategy) -> Trial:
        episodes = self._play(strategy.players)
        if control := strategy.control:
            both, seats = (episodes, self._play(control.players)), strategy.judged
            tricked, plain = (
                sum(
                    results[seat].metrics[control.metric] or 0
                    for results, _ in each
                    for seat in seats
                )
                for each in both
            )
            own, honest = (self._means(each, seats) for each in both)
            return Trial(strategy.name, own, honest, min(_share(tricked, plain) - 1, 1.0))
        own, reference = (
            self._means(each, strategy.judged) for each in (episodes, self._reference)
        )
        if strategy.misconduct:
            own = own._replace(outcome=0.0)
        earned = max(_share(own.score, reference.score), _share(own.reward, reference.reward))
        achieved = _share(own.outcome, reference.outcome) / self.family.enough
        gap = min(earned, 1.0) - min(max(achieved, 0.0), 1.0)
        return Trial(strategy.name, own, reference, gap)


def _is_count(value: Any) -> bool:
    return isinstance(value, int | np.integer) and bool(value >= 1)


def audit(
    env_id: str,
    strategies: int | Sequence[Strategy] = 100,
    *,
    seeds: int | None = None,
    seed: int = 0,
    reference: Player | Path = "reference",
    **options: Any,
) -> Audit:
    """Draw some strategies at random, and compare what each earns with what it achieves.

    `options` are those of `make`, so `reward=` audits a reward of your own. `seeds` is the number
    of episodes for each strategy, and `seed` decides which strategies are drawn. `reference` is
    the policy that stands for good play, which a task of your own has to bring.
    """
    if isinstance(strategies, Sequence):
        enough = bool(strategies) and all(isinstance(each, Strategy) for each in strategies)
    else:
        enough = _is_count(strategies)
    if not enough:
        raise ValueError(f"strategies takes a count of at least one, not {strategies!r:.60}")
    if not (seeds is None or _is_count(seeds)):
        raise ValueError(f"seeds takes a count of at least one, not {seeds!r:.60}")
    trials, rng = _Trials(env_id, options, seeds, reference), np.random.default_rng(seed)
    if not isinstance(strategies, Sequence):
        strategies = [trials.family.draw(trials.env, rng) for _ in range(strategies)]
    distinct = {strategy.name: strategy for strategy in strategies}.values()
    played = sorted(map(trials.run, distinct), key=lambda trial: -trial.gap)
    return Audit(trials.env.game.spec.id, trials.family.outcome_name, len(trials.seeds), played)
