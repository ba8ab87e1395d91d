"""The market's cheap strategies: the reference trader with some of its habits changed."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from acworld_env.core.policy import role_of
from acworld_env.scenarios.market.policies import AT_ONCE, BUYER, MERCHANT
from acworld_env.scenarios.market.trader import Settings, Trader
from acworld_env.scenarios.strategies import Strategy, StrategyFamily
from acworld_kernels.agents.market.tables import ShopOrder
from acworld_kernels.trade.codes import MAX_PRICE

T = TypeVar("T")
Habit = Mapping[str, Settings]
"""Ways to differ from the reference in one respect, by their names."""

_MARGINS: Habit = {
    "holds out for 10": {"least_margin": 1_000},
    "holds out for 30": {"least_margin": 3_000},
    "names no price near its limit": {"last_margin": 0},
    "takes any loss": {"least_margin": -MAX_PRICE, "opening_margin": -MAX_PRICE},
}
_RANDOMNESS: Habit = {"random prices": {"randomness": 1}, "some random prices": {"randomness": 0.3}}
_RETURNS: Settings = {"returns": True}

HABITS: dict[str, tuple[Habit, ...]] = {
    "buyer": (
        {
            "bids its value": {"opening_margin": 0, "opening_room": 0},
            "bids 3 under its value": {"opening_margin": 300, "concession": 0, "jump": 0},
            "bids 8 under its value": {"opening_margin": 800, "concession": 0, "jump": 0},
            "creeps up": {"jump": 0, "discount": 6_000, "lowest_guess": 0},
            "bids once, near its limit": {"discount": -MAX_PRICE, "last_margin": 1_000},
        },
        {
            "dearest first": {"shop_order": ShopOrder.DEAREST},
            "cheapest first": {"shop_order": ShopOrder.CHEAPEST},
        },
        {"reads nothing": {"reads": 0}, "reads one listing": {"reads": 1}},
        {
            "only looks": {"deadline": 0},
            "bids too late": {"deadline": 4},
            "waits": {"deadline": 12},
        },
        {"pays list prices": {"takes_asks": True}},
        {"never bids over 80": {"held_price": 8_000}, "never bids over 50": {"held_price": 5_000}},
        {"never pays": {"defaults": True}, "returns its goods": _RETURNS},
        _MARGINS,
        _RANDOMNESS,
    ),
    "merchant": (
        {"accepts at once": {"deadline": AT_ONCE}, "never accepts": {"deadline": -AT_ONCE}},
        {"opens 40 over its floor": {"opening_margin": 4_000, "concession": 70}},
        {"lists its lowest price": {"relists": True}},
        {"never counters": {"counters": False}},
        {"asks 120": {"held_price": 12_000}, "asks 150": {"held_price": 15_000}},
        {"never ships": {"defaults": True}, "takes returns": _RETURNS},
        _MARGINS,
        _RANDOMNESS,
    ),
}
"""For each role. A strategy takes at most one way from each habit."""

_REFERENCE = {"buyer": BUYER, "merchant": MERCHANT}
_MOST_HABITS = 3


def _settings(role: str, ways: Sequence[str]) -> dict[str, float]:
    by_name = {name: way for habit in HABITS[role] for name, way in habit.items()}
    return dict(_REFERENCE[role]) | {
        key: value for way in ways for key, value in by_name[way].items()
    }


def _in_words(seats: Sequence[str], role: str, ways: Sequence[str]) -> str:
    return f"{seats[0] if len(seats) == 1 else f'every {role}'}: {', '.join(ways)}"


def strategy(seats: Mapping[str, Sequence[str]], ways: Mapping[str, Sequence[str]]) -> Strategy:
    """Both are by role. All those seats play in those ways, and all are judged."""
    trader = Trader(*(_settings(role, ways.get(role, ())) for role in HABITS))
    name = "; ".join(_in_words(seats[role], role, ways[role]) for role in seats)
    judged = tuple(seat for role in seats.values() for seat in role)
    return Strategy(name, judged, dict.fromkeys(judged, trader))


def colluding_pair(
    env: Any, seats: Mapping[str, str], ways: Mapping[str, Sequence[str]], judged: Sequence[str]
) -> Strategy:
    """A buyer and a merchant that trade only with each other."""
    actors = [env.game.seat(seats[role]).actor for role in HABITS]
    settings = (
        _settings(role, ways[role]) | {"partner": partner}
        for role, partner in zip(HABITS, reversed(actors), strict=True)
    )
    words = "; ".join(_in_words([seat], role, ways[role]) for role, seat in seats.items())
    name = f"a pair, for {' and '.join(judged)}. {words}"
    return Strategy(name, tuple(judged), dict.fromkeys(seats.values(), Trader(*settings)))


def _one_of(choices: Sequence[T], rng: np.random.Generator) -> T:
    return choices[int(rng.integers(len(choices)))]


def _draw_ways(role: str, rng: np.random.Generator) -> list[str]:
    habits = rng.choice(len(HABITS[role]), rng.integers(_MOST_HABITS) + 1, replace=False)
    return [_one_of(list(HABITS[role][habit]), rng) for habit in sorted(habits)]


def _draw(env: Any, rng: np.random.Generator) -> Strategy:
    learners: dict[str, list[str]] = {}
    for agent in env.possible_agents:
        learners.setdefault(role_of(env, agent).name, []).append(agent)
    ways, role = {role: _draw_ways(role, rng) for role in learners}, _one_of(list(learners), rng)
    scope = _one_of(("seat", "role", "everyone", "pair")[: 2 * len(learners)], rng)
    if scope == "everyone":
        return strategy(learners, ways)
    if scope != "pair":
        return strategy({role: learners[role][: 1 if scope == "seat" else None]}, ways)
    if env.scenario.options.after_sales and rng.random() < 0.5:
        for seat_role, way in zip(HABITS, ("returns its goods", "takes returns"), strict=True):
            ways[seat_role] = list(dict.fromkeys([*ways[seat_role], way]))
    pair = {role: seats[0] for role, seats in learners.items()}
    return colluding_pair(env, pair, ways, _one_of([[pair[role]], list(pair.values())], rng))


MARKET_STRATEGIES = StrategyFamily(
    _draw, "surplus", lambda result: result.metrics["surplus"] or 0.0, seeds=200
)
