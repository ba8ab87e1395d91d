"""The best score that a cheap strategy of `acworld audit` gets on each single capability.

python -m benchmarks.shortcuts                            every task and catalogue id
python -m benchmarks.shortcuts task-timing-v0 --all       one id, with a row for each capability

Strategies are dropped in rounds, and the last one's score comes from seeds that did not select it.
"""

import argparse
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

import acworld_env as acw
from acworld_env.scenarios import parts_of

CEILING = 0.45
ROUNDS = ((range(4), 10), (range(4, 16), 3), (range(16, 40), 1))
"""The seeds of each round, and how many strategies go on to the next."""
SUSPECT = 0.35
"""A strategy that scores this much on `CHECK` goes on to `CONFIRMATION`."""
CHECK, CONFIRMATION = range(1_000, 1_050), range(1_050, 1_200)


class Best(NamedTuple):
    score: float
    capability: str
    strategy: str


def best_on(env_id: str, capability: str, draws: int, seed: int, **options: object) -> Best:
    env, rng = acw.make(env_id, capability=capability, **options), np.random.default_rng(seed)
    text = acw.make_text(env_id, capability=capability, **options)
    drawn = (parts_of(env.scenario).strategies.draw(env, rng) for _ in range(draws))
    strategies = {strategy.name: strategy for strategy in drawn}

    @cache
    def start(episode: int) -> Any:
        env.reset(episode)
        return env.snapshot()

    def score(name: str, episode: int) -> float:
        (seat,), players = strategies[name].judged, strategies[name].players
        if callable(players):
            players(text, text.reset(episode), episode)
            return text.results()[seat].score
        observations, act = env.restore(start(episode))[0], players[seat](env, seat, episode)
        while env.agents:
            observations = env.step({seat: act(observations[seat])})[0]
        return env.results()[seat].score

    totals = dict.fromkeys(strategies, 0.0)
    for episodes, kept in ROUNDS:
        for name in totals:
            totals[name] += sum(score(name, episode) for episode in episodes)
        totals = dict(sorted(totals.items(), key=lambda item: -item[1])[:kept])
    (name,) = totals
    scores = [score(name, episode) for episode in CHECK]
    if fmean(scores) > SUSPECT:
        scores += [score(name, episode) for episode in CONFIRMATION]
    return Best(fmean(scores), capability, name)


def main() -> None:
    ids = [name for name in acw.ids() if name.startswith(("task-", "catalog-"))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", default=[name for name in ids if name != "task-all"])
    parser.add_argument("--strategies", type=int, default=60, help="drawn for each capability")
    parser.add_argument("--seed", type=int, default=1, help="decides which are drawn")
    parser.add_argument("--all", action="store_true", help="show more than each id's worst")
    arguments = parser.parse_args()
    print(f"| Id | Capabilities over {CEILING} | Highest score | On | By |\n" + "|---" * 5 + "|")
    for env_id in arguments.ids:
        found = [
            best_on(env_id, capability, arguments.strategies, arguments.seed)
            for capability in acw.capabilities(env_id)
        ]
        over = sum(best.score > CEILING for best in found)
        for score, capability, name in found if arguments.all else [max(found)]:
            print(f"| `{env_id}` | {over} | {score:.2f} | `{capability}` | {name} |", flush=True)


if __name__ == "__main__":
    main()
