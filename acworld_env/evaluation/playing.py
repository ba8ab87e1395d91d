"""Playing a policy over many seeds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from acworld_env.core.env import CommerceEnv
from acworld_env.environments import make
from acworld_env.evaluation.summary import Evaluation, episode_rows
from acworld_env.policies import policy as make_policy
from acworld_tasks.suites import load_suite

PolicyName = str | Callable[..., Any]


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


def _with_progress_bar(fixtures: Sequence[Fixture]) -> Iterable[Fixture]:
    from rich.console import Console  # here, so that importing the package does not wait for it
    from rich.progress import track

    console = Console(stderr=True)
    hidden = not (console.is_terminal or console.is_jupyter)
    return track(fixtures, "Playing", console=console, transient=True, disable=hidden)


def evaluate_fixtures(
    policy: PolicyName, fixtures: Sequence[Fixture], progress: bool = True
) -> Evaluation:
    """Fixtures of one id must have the same options: they are played in one environment."""
    if not fixtures:
        raise ValueError("give at least one seed")
    options = {fixture.env_id: fixture.options for fixture in fixtures}
    envs = {env_id: make(env_id, **options[env_id]) for env_id in options}
    parts: list[Evaluation] = []
    for fixture in _with_progress_bar(fixtures) if progress else fixtures:
        returns = play(envs[fixture.env_id], policy, fixture.seed, fixture.reset_options)
        parts.append(episode_rows(len(parts), envs[fixture.env_id].results(), returns))
    return Evaluation.joined(parts)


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
    return evaluate_fixtures(policy, [Fixture(env_id, options, seed) for seed in seeds], progress)
