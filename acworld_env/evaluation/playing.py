"""Playing a policy over many seeds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from acworld_env.core.batched import BatchedFactory
from acworld_env.core.env import CommerceEnv
from acworld_env.core.seating import Candidates, assign_seats, draw_candidate
from acworld_env.environments import make
from acworld_env.evaluation.summary import Evaluation, episode_rows
from acworld_env.evaluation.together import Played, Start, play_together
from acworld_env.policies import find_factory
from acworld_env.policies import policy as make_policy
from acworld_tasks.options import Player, paths_as_text
from acworld_tasks.suites import load_suite

_Choice = Player | Path | Sequence[Player | Path]
PolicyName = _Choice | Mapping[str, _Choice]
"""A policy or a list to draw from, for all learners or by role and seat."""


def _seat_learners(env: CommerceEnv, policy: PolicyName) -> Candidates:
    learners, given = env.possible_agents, paths_as_text(policy)
    by_seat = given if isinstance(given, dict) else dict.fromkeys(learners, given)
    seated = assign_seats(env.scenario.roles, by_seat)
    if taken := [seat for seat in by_seat if seat in env.game.opponents]:
        raise ValueError(f"{taken[0]} has both a policy and an opponent; leave one out")
    if missing := [agent for agent in learners if agent not in seated]:
        raise ValueError(f"{missing[0]} has no policy; give one for it or for its role")
    return {agent: seated[agent] for agent in learners}


def play(
    env: CommerceEnv, policy: PolicyName, seed: int, options: Mapping[str, Any] | None = None
) -> dict[str, float]:
    """Play one episode with a policy in every learner's seat, and return the returns."""
    observations, _ = env.reset(seed=seed, options=options)
    acts = {}
    for agent, candidates in _seat_learners(env, policy).items():
        (drawn,) = draw_candidate(agent, np.array([seed], np.int64), len(candidates))
        acts[agent] = make_policy(candidates[drawn], env, agent, seed)
    returns = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        observations, rewards, *_ = env.step({a: acts[a](observations[a]) for a in env.agents})
        for agent, reward in rewards.items():
            returns[agent] += reward
    return returns


class Fixture(NamedTuple):
    """An episode that is to be played."""

    env_id: str
    options: Mapping[str, Any]
    seed: int
    reset_options: Mapping[str, Any] | None = None


def suite_fixtures(name: str, options: Mapping[str, Any]) -> list[Fixture]:
    if fixed := sorted(options.keys() - {"reward"}):
        raise ValueError(f"a suite is frozen; leave out {', '.join(fixed)}")
    fixtures = []
    for task in load_suite(name):
        level = {"capability": task.capability, "difficulty": task.difficulty}
        fixtures.append(Fixture(task.env_id, {**options, "split": "test"}, task.seed, level))
    return fixtures


def _with_progress_bar(episodes: Iterable[Any], total: int) -> Iterable[Any]:
    from rich.console import Console  # here, so that importing the package does not wait for it
    from rich.progress import track

    console = Console(stderr=True)
    hidden = not (console.is_terminal or console.is_jupyter)
    return track(episodes, "Playing", total, console=console, transient=True, disable=hidden)


def play_all(env: CommerceEnv, policy: PolicyName, starts: Sequence[Start]) -> Iterator[Played]:
    players = _seat_learners(env, policy)
    factories = [find_factory(player, env) for seat in players.values() for player in seat]
    if any(isinstance(factory, BatchedFactory) for factory in factories):
        yield from play_together(env, players, starts)
    else:  # a batch would gain nothing, and an ordinary factory may look at its `env` later
        for seed, options in starts:
            returns = play(env, policy, seed, options)
            yield env.results(), returns


def evaluate_fixtures(
    policy: PolicyName, fixtures: Sequence[Fixture], progress: bool = True
) -> Evaluation:
    """Fixtures of one id must have the same options: they are played in one environment."""
    if not fixtures:
        raise ValueError("give at least one seed")
    options = {fixture.env_id: fixture.options for fixture in fixtures}
    episodes, own = {}, set[str]()
    for env_id in options:
        starts = [(each.seed, each.reset_options) for each in fixtures if each.env_id == env_id]
        env = make(env_id, **options[env_id])
        episodes[env_id] = play_all(env, policy, starts)
        own.update(predicate.name for predicate in env.game.options.predicates)
    played: Iterable[Played] = (next(episodes[fixture.env_id]) for fixture in fixtures)
    if progress:
        played = _with_progress_bar(played, len(fixtures))
    parts = [episode_rows(number, *each, own) for number, each in enumerate(played)]
    return Evaluation.joined(parts)


def evaluate(
    env_id: str,
    policy: PolicyName = "reference",
    seeds: Iterable[int] = range(20),
    *,
    progress: bool = True,
    **options: Any,
) -> Evaluation:
    """Play one episode for each seed, with the policy in every learner's seat.

    A dict gives a policy for each role or seat, and a list is drawn from, as in `opponents`.
    """
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds takes a list or a range, such as range({seeds})")
    return evaluate_fixtures(policy, [Fixture(env_id, options, seed) for seed in seeds], progress)
