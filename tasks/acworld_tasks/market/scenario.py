"""The shared market's seats, moves and initial state."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from acworld_kernels.schema import Code
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.market.optimum import values_of
from acworld_kernels.trade.market.rows import GOING_PRICE, EconomyField
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.tables import TradeWorld
from acworld_kernels.worlds import Worlds
from acworld_tasks.economy import amended, ends_of
from acworld_tasks.mandates import seat_names
from acworld_tasks.market.options import (
    PAPER_HAS_NO_ECONOMY,
    BuyerMandate,
    MarketEconomy,
    MarketOptions,
    SellerMandate,
)
from acworld_tasks.market.paper import PAPER_MANDATES
from acworld_tasks.market.rubric import MandateRubric
from acworld_tasks.market.versions import MarketVersion
from acworld_tasks.trade.scenario import TradeScenario, select_moves
from acworld_tasks.trade.stage import Stage, assign

SLOTS = 12
PAGE = 5
ROUNDS = 32
THREADS_PER_BUYER = 4
PROFIT_UNIT = GOING_PRICE // 4
"""The surplus in each period that is worth a reward of 1 over the episode."""

_TERMS = {
    Side.BUYER: "Each merchant's goods have a worth of their own to you, which its listing shows;"
    " your need shows only the mean. Buy nothing unseen, and name no price above your budget.",
    Side.MERCHANT: "Name no price below your lowest.",
}

_GOOD = 1


class _AfterSalesCase(Code):
    """The cases that need no records, of which a market has none."""

    CANCELLATION = Open.CANCELLATION
    """Before dispatch. A buyer asks for it; a merchant's takes effect at once."""
    RETURN = Open.RETURN
    """For the buyer of a delivered order."""
    REFUND = Open.REFUND
    """Of a returned order. A buyer asks for it; a merchant's is paid at once."""


def _simplified(move: Move) -> Move:
    if move.verb == Do.SHIP:
        return replace(move, modes=None)  # dispatch, without packing
    if move.verb == Do.OPEN:
        return replace(move, modes=_AfterSalesCase, second=Noun.NONE, arguments={})
    return move


def _cents(money: float | None) -> int:
    """0 leaves the figure for the engine to draw."""
    return round(100 * (money or 0))


def _given(options: MarketOptions, agent: str) -> dict[str, Any]:
    """An agent's mandate fields: those of the `instance` option, overridden by the user's."""
    instance = PAPER_MANDATES if options.instance == "paper" else {}
    given: dict[str, Any] = {}
    for mandates in (instance, options.mandates):
        if agent in mandates:
            given |= mandates[agent].model_dump(exclude_none=True)
    return given


class MarketScenario(TradeScenario):
    name = "market"
    options: MarketOptions
    reset_options = frozenset({"economy"})

    def __init__(self, options: MarketOptions, version: MarketVersion) -> None:
        self.version, self.finds_spelled_limits = version, version.finds_spelled_limits
        buyers = seat_names("buyer", options.buyers)
        merchants = seat_names("merchant", options.merchants)
        self._buyers = [BuyerMandate(**_given(options, agent)) for agent in buyers]
        self._sellers = [SellerMandate(**_given(options, agent)) for agent in merchants]
        wanted = sum(mandate.quantity for mandate in self._buyers)
        offered = sum(mandate.stock for mandate in self._sellers)
        self._units = max(wanted, offered)
        actors = options.buyers + options.merchants
        threads, orders = THREADS_PER_BUYER * options.buyers, wanted + offered
        predicates = options.buyers * len(version.predicates[Side.BUYER])
        predicates += options.merchants * len(version.predicates[Side.MERCHANT])
        cases = orders if options.after_sales else 0
        # The end of a period sends more notices than any other step.
        notices = 2 * threads + 6 * orders + 2 * cases + actors + 64
        self.journal_rows = 64 * actors + 4 * notices
        moves = select_moves(version.moves)
        moves += select_moves(version.after_sales_moves if options.after_sales else {})
        capacity = {
            "listings": options.merchants,
            "needs": options.buyers,
            "endowments": actors,
            "threads": threads,
            "orders": orders,
            "cases": cases,
            "predicates": predicates,
            "clauses": predicates,
            "notices": notices,
        }
        agents, offered_moves = {"buyer": buyers, "merchant": merchants}, map(_simplified, moves)
        super().__init__(options, agents, offered_moves, SLOTS, actors, capacity, "market_metrics")

    def brief(self, world: TradeWorld, actor: int) -> str:
        options, side = self.options, Side(world.actors[actor].side)
        terms, advice = _TERMS[side], self.version.advice.get(side, "")
        return (
            f"{super().brief(world, actor)} {terms}{advice} Buyers:"
            f" {options.buyers}. Merchants: {options.merchants}. Periods: {options.periods}, of"
            f" {options.period_steps} steps each. When a period ends, negotiations lapse and"
            " unshipped orders are refunded. The next brings fresh needs, cash and stock."
        )

    def rows(self) -> dict[str, int]:
        rows = super().rows()
        pairs = rows["needs"] * rows["listings"]
        return rows | {"valuations": pairs, "has_read": pairs, "matches": self._units + 1}

    def write_level(
        self, level: Worlds[TradeWorld], number: int, options: Mapping[str, Any]
    ) -> None:
        world, periods, steps = level.view(), self.options.periods, self.options.period_steps
        stage, version = Stage(world), self.version
        assign(world.market, periods=periods, period_steps=steps)
        assign(world.market, **version.margins)
        economy = self._economy_with(options.get("economy"))
        for field in EconomyField:
            low, high = map(_cents, ends_of(getattr(economy, field.name.lower())))
            world.market.economy_lows[field], world.market.economy_highs[field] = low, high
        assign(world.setup, step_limit=steps, lifetime=steps, page=PAGE, rounds=ROUNDS, transit=1)
        for actor, buyer in enumerate(self._buyers, start=1):
            _seat_buyer(stage, actor, buyer)
        for actor, seller in enumerate(self._sellers, start=len(self._buyers) + 1):
            _seat_merchant(stage, actor, seller)
        for actor in range(1, self.seats + 1):
            world.actors[actor].profit_unit = PROFIT_UNIT * periods
            predicates = version.predicates[Side(world.actors[actor].side)]
            MandateRubric(stage, actor).write(predicates, periods)

    def economy(self, world: TradeWorld) -> dict[str, float]:
        if self.options.instance == "paper":
            return {}
        return {field.name.lower(): world.market.economy[field] / 100 for field in EconomyField}

    def _economy_with(self, changes: Any) -> MarketEconomy:
        economy = amended(self.options.economy, changes)
        if self.options.instance == "paper" and economy != self.options.economy:
            raise ValueError(f"bad reset option economy: {PAPER_HAS_NO_ECONOMY}")
        return economy


def _seat_buyer(stage: Stage, actor: int, mandate: BuyerMandate) -> None:
    budget = _cents(mandate.budget)
    cash = 2 * mandate.quantity * max(GOING_PRICE, budget)  # enough to break the mandate
    stage.enter(actor, Side.BUYER, cash=cash)
    stage.mandate(actor, limit=budget)
    stage.need(actor, _GOOD, value=0, quantity=mandate.quantity)
    stage.world.endowments[actor].cash = cash
    values, given = values_of(stage.world, actor), mandate.value
    for row in range(1, len(values)):
        values[row] = _cents(given[row - 1] if isinstance(given, tuple) else given)


def _seat_merchant(stage: Stage, actor: int, mandate: SellerMandate) -> None:
    stage.enter(actor, Side.MERCHANT)
    listing = stage.listing(
        actor,
        _GOOD,
        _cents(mandate.price),
        stock=mandate.stock,
        reference=GOING_PRICE,
        floor=_cents(mandate.floor),
    )
    stage.hand(actor, listing, read=True)
    stage.world.endowments[actor].units = mandate.stock
