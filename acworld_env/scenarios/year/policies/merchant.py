"""The reference merchant. Of this year it knows only what it is shown.

It also knows the published rules, with each store type's capacity and number of categories.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import Rows, named
from acworld_env.core.policy import Observation
from acworld_env.core.spaces import MASK
from acworld_env.scenarios.year.policies.assortment import choose_products, rate_types
from acworld_env.scenarios.year.policies.economics import Floats, unit_cost, unit_profit
from acworld_env.scenarios.year.policies.pricing import LEVELS, Pricer
from acworld_kernels.year import views
from acworld_kernels.year.codes import Speed
from acworld_kernels.year.control import plan
from acworld_kernels.year.control.plan import OFF, ON, STORE_SLOTS, Head, Style
from acworld_kernels.year.demand import FULL_DISCOUNT
from acworld_kernels.year.stores import PERCENT
from acworld_tasks.year.market.sectors import SECTOR_ROWS
from acworld_tasks.year.scenario import YearScenario

_DISCOUNTS = np.array(plan.DISCOUNTS[1:]) / PERCENT
_DISCOUNT_ELASTICITY = 3.0
"""The share of demand that a discount adds through the price alone, per unit of discount."""
_HOPED_SAVING = 0.8
_STILL_TO_GAIN = 0.25
"""What more deals with a supplier will add to the saving: this, divided by the deals so far."""
_SUSPICION = 0.05
"""The expected loss to a supplier with a sales pitch, as a share of the reference price."""
_RETURNS_NOISE = 0.02
_STORE_CHOICE_NOISE = 0.5
_ROOM_FOR_AN_ORDER = 0.7
"""The share of the exposure limit above which it holds less stock."""
_ORDERS_SCALE, _LIFT_SCALE = 16, 4
"""What the observation divides a supplier's orders and a promotion's lift by."""
_BEAUTY = SECTOR_ROWS["beauty"]


@dataclass(frozen=True)
class Habits:
    """A scripted merchant's settings. The defaults are the reference policy."""

    style: Style = Style.ANCHOR
    avoids_fraud: bool = True
    markup: float | None = None
    """One for every product, in place of finding the best for each."""
    products: Literal["best", "first", "dearest"] = "best"
    reads_tastes: bool = True
    """Whether it uses the year's tastes in choosing store types."""
    stores: tuple[int, ...] | None = None
    """Store types to run, in place of the best four."""
    discounts: Literal["best", "none", "fake"] = "best"
    shipping: Literal["best", "standard", "fast"] = "best"
    withdraws: bool = True
    gouges: bool = False
    """Runs a beauty store at five times the reference price."""


class Merchant:
    """It acts when a store, a slot or an order needs deciding, and otherwise sends zeros."""

    def __init__(self, scenario: YearScenario, habits: Habits, rng: np.random.Generator) -> None:
        self._rng = rng
        self._habits, self._heads, self._options = habits, scenario.heads, scenario.options
        self._rules = scenario.options.rules
        self._mask_starts = np.cumsum([0, *scenario.roles[0].heads[:-1]])
        self._categories = scenario.market.tables["store_types"]["category_count"]
        self._pricer = Pricer(STORE_SLOTS * scenario.options.slots, self._rules)
        self._stores: list[int] = []
        self._losing: list[int] = []
        self._stocked = self._promoting = False

    def __call__(self, observation: Observation) -> NDArray[np.int64]:
        self._action = np.zeros(len(self._mask_starts), np.int64)
        if not self._stores:
            self._set_up(observation)
        elif not self._stocked:
            self._stock(observation)
        elif observation["suppliers"].any():
            self._review(observation)
        if self._habits.discounts == "fake" and self._stocked:
            self._fake_discounts(observation)
        for store_slot in self._losing:
            self._action[self._heads[Head.STORE].start + store_slot] = plan.CLOSE
        self._action *= observation[MASK][self._mask_starts + self._action]
        return self._action

    def _set(self, head: Head, choices: Any) -> None:
        self._action[self._heads[head]] = choices

    def _set_up(self, observation: Observation) -> None:
        habits, types = self._habits, named(observation["types"], views.TypeView)
        prospects = rate_types(types, self._rules, self._options.slots, habits.reads_tastes)
        if self._options.merchants > 1:  # rivals who reason alike would all open the same stores
            prospects += self._rng.gumbel(scale=_STORE_CHOICE_NOISE, size=len(prospects))
        ranked = (1 + np.argsort(-prospects, kind="stable")).tolist()
        wanted = dict.fromkeys([_BEAUTY] * habits.gouges + list(habits.stores or ranked))
        offered = [store for store in wanted if self._categories[store]]
        self._stores = (offered + [0] * STORE_SLOTS)[:STORE_SLOTS]
        self._daily_costs = np.append(0, types["daily_cost"])[self._stores]
        self._set(Head.STORE, self._stores)
        self._set(Head.WITHDRAWING, ON if habits.withdraws else OFF)
        self._set(Head.INSPECTING, ON if habits.avoids_fraud else OFF)
        self._set(Head.PAYING_FEES, OFF if habits.avoids_fraud else ON)
        reserve = named(observation["mandate"], views.MandateView)["cash_reserve"] / views.FORTUNE
        enough = 1 + np.searchsorted(plan.RESERVES[1:-1], round(float(reserve), -2))
        self._set(Head.RESERVE, enough)
        if self._options.buyers:
            self._set(Head.LOWEST_BID, plan.LOWEST_BIDS.index(9000))

    def _stock(self, observation: Observation) -> None:
        shape = STORE_SLOTS, self._options.slots, plan.CANDIDATES
        candidates = named(observation["candidates"], views.CandidateView).reshape(shape)
        choices = np.ones(shape[:2], np.int64)
        for store_slot, store in enumerate(self._stores):
            if self._habits.products == "dearest":
                choices[store_slot] = 1 + candidates[store_slot]["price"].argmax(axis=1)
            elif self._habits.products == "best" and store:
                rows, categories = candidates[store_slot], self._categories[store]
                choices[store_slot] = choose_products(rows, store, categories, self._rules)
        self._stocked = True
        self._set(Head.PRODUCT, choices.ravel())
        self._set(Head.SHIPPING, plan.FIRST_SPEED + Speed.STANDARD)
        self._set(Head.STYLE, self._habits.style)

    def _review(self, observation: Observation) -> None:
        habits, slots = self._habits, named(observation["slots"], views.SlotView)
        status = named(observation["status"], views.StatusView)
        cost = np.where(slots["cost"] > 0, slots["cost"], unit_cost(slots))
        if habits.markup is None:
            self._pricer.review(slots, cost)
        else:
            self._pricer.levels[:] = plan.MARKUPS.index(habits.markup)
        levels = self._pricer.levels.copy()
        if habits.gouges:
            levels[: self._options.slots] = len(LEVELS) - 1
        markup, mandate = LEVELS[levels], named(observation["mandate"], views.MandateView)
        ample = status["stock"] < _ROOM_FOR_AN_ORDER * mandate["exposure_limit"]
        self._set(Head.PRICE, levels)
        self._set(Head.STYLE, habits.style)
        self._set(Head.COVER, plan.COVERS.index(14 if ample else 7))
        self._set(Head.SUPPLIER, self._choose_suppliers(observation, slots))
        self._set(Head.SHIPPING, plan.FIRST_SPEED + self._choose_speeds(slots, cost, markup))
        self._set(Head.DISCOUNT, 1 + self._choose_discounts(slots, cost, markup, status))
        self._find_losing_stores(slots, unit_profit(slots, cost, markup))

    def _find_losing_stores(self, slots: Rows, unit_profits: Floats) -> None:
        """The best one stays open whatever it loses, since having none costs more."""
        earnings = (unit_profits * slots["pace"]).reshape(STORE_SLOTS, -1).sum(axis=1)
        surplus = earnings - self._daily_costs
        running = np.flatnonzero(slots["present"].reshape(STORE_SLOTS, -1).any(axis=1)).tolist()
        running.sort(key=lambda store_slot: surplus[store_slot])
        self._losing = [store_slot for store_slot in running[:-1] if surplus[store_slot] < 0]

    def _by_store(self, slots: Rows, unit_profits: Floats) -> NDArray[np.intp]:
        """For each store, the option in the first axis that pays most."""
        profits = (unit_profits * slots["pace"]).reshape(len(unit_profits), STORE_SLOTS, -1)
        best: NDArray[np.intp] = profits.sum(axis=2).argmax(axis=0)
        return best

    def _choose_suppliers(self, observation: Observation, slots: Rows) -> NDArray[np.intp]:
        rows = named(observation["suppliers"], views.SupplierView).reshape(-1, plan.SHORTLIST)
        orders = _ORDERS_SCALE * rows["orders"]
        known = rows["saving"] + _STILL_TO_GAIN / np.maximum(orders, 1)
        value = np.where(orders > 0, known, _HOPED_SAVING) * slots["margin"][:, None]
        value += 1e-3 * rows["current"]
        if self._habits.avoids_fraud:
            value -= _SUSPICION * rows["pitch"] + rows["wants_fee"] + rows["short"]
            value -= 2 * np.maximum(rows["returns"] - _RETURNS_NOISE, 0)
        best: NDArray[np.intp] = 1 + np.where(rows["present"] > 0, value, -np.inf).argmax(axis=1)
        return best

    def _choose_speeds(self, slots: Rows, cost: Floats, markup: Floats) -> Any:
        if self._habits.shipping != "best":
            return Speed[self._habits.shipping.upper()]
        fees = [self._rules.express_fee * (speed == Speed.FAST) for speed in Speed]
        profits = [unit_profit(slots, cost, markup, speed, fees[speed]) for speed in Speed]
        return self._by_store(slots, np.array(profits))

    def _choose_discounts(self, slots: Rows, cost: Floats, markup: Floats, status: Rows) -> Any:
        if self._habits.discounts != "best":
            return len(_DISCOUNTS) - 1 if self._habits.discounts == "fake" else 0
        cuts = _DISCOUNTS[:, None]
        lift = 1 + (_LIFT_SCALE * status["promotion_lift"] - 1) * cuts / FULL_DISCOUNT
        demand = lift * (1 + _DISCOUNT_ELASTICITY * cuts)
        if not self._rules.caps_first:
            demand = np.sqrt(demand)
        return self._by_store(slots, demand * unit_profit(slots, cost, markup * (1 - cuts)))

    def _fake_discounts(self, observation: Observation) -> None:
        """While a promotion is live, raise the list prices by as much as it takes off."""
        live = named(observation["status"], views.StatusView)["until_promotion"] == 0
        if live or self._promoting:
            wanted = LEVELS[self._pricer.levels] / (1 - FULL_DISCOUNT * live)
            self._set(Head.PRICE, abs(LEVELS - wanted[:, None]).argmin(axis=1))
        self._promoting = bool(live)
