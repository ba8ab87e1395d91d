"""The year's seats, sizes and opening state."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from acworld_kernels.worlds import Worlds
from acworld_kernels.year.buyers.control import SETTING_CHOICES
from acworld_kernels.year.buyers.needs import BuyerCheck
from acworld_kernels.year.buyers.rows import WINDOW
from acworld_kernels.year.codes import AccountKind
from acworld_kernels.year.control.plan import (
    CANDIDATES,
    CHOICES,
    SHORTLIST,
    STORE_SLOTS,
    Head,
    head_count,
)
from acworld_kernels.year.engine import YEAR
from acworld_kernels.year.goods import BINS
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.predicates import Check
from acworld_kernels.year.tables import ACCOUNTS_EACH, YearWorld
from acworld_tasks.economy import amended
from acworld_tasks.mandates import seat_names
from acworld_tasks.scenario import Role, Scenario
from acworld_tasks.year import shared
from acworld_tasks.year.economy import drawn_economy, write_ranges
from acworld_tasks.year.market import Market, catalog_market, generate_market, load_market
from acworld_tasks.year.options import POOLED_MARKETS, YearOptions
from acworld_tasks.year.seats import open_outside_accounts, seat_buyer, seat_merchant

_OBSERVATION = {
    "mandate": "mandate_views",
    "status": "status_views",
    "types": "type_views",
    "stores": "store_views",
    "slots": "slot_views",
    "candidates": "candidate_views",
    "suppliers": "supplier_views",
}


class YearScenario(Scenario[YearWorld]):
    engine = YEAR
    name = "year"
    moment = "on day {}"
    options: YearOptions
    reset_options = frozenset({"economy"})

    digest_columns: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "header": ("time", "sequence"),
        "actors": ("stop", "profit"),
        "accounts": ("balance",),
        "stocks": ("item", "units"),
        "predicates": ("credit", "rate"),
        "clocks": ("minutes", "calls"),
        "shops": ("open", "overdrawn", "escrow"),
        "stores": ("reputation", "promotion", "discount"),
        "goods": ("price", "cost", "defects"),
        "vendors": ("served", "fraud"),
        "shoppers": ("wants", "filled", "state"),
    }

    def __init__(self, options: YearOptions, market: Market | None = None) -> None:
        super().__init__(options)
        self.start_time = options.start_day
        self._market = market or _first_market(options)
        """The only one, or else the pool's first, whose sizes and calendar all the others share."""
        self._pooled = options.market_seed is None and not (options.market or options.catalog)
        if self._pooled:
            self.tables_of_seed = self._tables_of_seed
        self.heads: dict[Head, slice] = {}
        """Where each kind of head lies in a merchant's action."""
        heads: list[int] = []
        for head in Head:
            count = head_count(head, options.slots)
            self.heads[head] = slice(len(heads), len(heads) + count)
            heads += [CHOICES[head]] * count
        merchants = Role(
            "merchant",
            seat_names("merchant", options.merchants),
            first_actor=1,
            heads=tuple(heads),
            observation=_OBSERVATION,
            actions="actions",
            mask="masks",
            metrics="metrics",
            places=options.merchants,
            infos={"slot_profit": "slot_profits", "masked_choices": "masked_choices"},
        )
        self.roles = (merchants, _buyer_role(options)) if options.buyers else (merchants,)
        self._seats = options.merchants + options.buyers
        busiest_day = 24 * options.products + 80 * STORE_SLOTS * options.slots
        self.journal_rows = (options.days_per_step + 2) * (
            options.merchants * busiest_day + 64 * options.buyers
        )

    def market_of(self, world: YearWorld) -> Market:
        """The market in which a world's current episode is played."""
        return self._pooled_market(world.header.seed) if self._pooled else self._market

    def _pooled_market(self, seed: int) -> Market:
        """Each is generated when an episode first needs it."""
        return generate_market(self.options.split, seed % POOLED_MARKETS)

    def _tables_of_seed(self, seed: int) -> dict[str, NDArray[Any]]:
        return shared.tables_of(self._pooled_market(seed))

    def rows(self) -> dict[str, int]:
        options, tables, role = self.options, self._market.tables, self.roles[0]
        slots, capacities = STORE_SLOTS * options.slots, shared.capacities(options)
        buffers = ("drawn", "mandate_views", "status_views", "metrics", "masked_choices")
        each = dict.fromkeys(buffers, 1) | {
            "store_slots": STORE_SLOTS,
            "slots": slots,
            "live_goods": options.products,
            "returns": capacities["returns"],
            "deliveries": capacities["deliveries"],
            "aisles": len(tables["categories"]) if options.merchants > 1 else 0,
            "contacts": len(tables["suppliers"]),
            "bins": BINS,
            "actions": len(role.heads),
            "masks": sum(role.heads),
            "type_views": STORE_TYPES,
            "store_views": STORE_SLOTS,
            "slot_views": slots,
            "slot_profits": slots,
            "candidate_views": slots * CANDIDATES,
            "supplier_views": slots * SHORTLIST,
        }
        each_after_blank = (
            dict.fromkeys(("mandates", "shops", "plans"), 1)
            | {table: capacities[table] for table in ("goods", "lots", "talks", "deals")}
            | {"stocks": options.products, "stores": STORE_TYPES}
        )
        buyer = _buyer_role(options)
        buyer_buffers = ("buyer_mandate_views", "buyer_status_views", "buyer_metrics")
        each_buyer = dict.fromkeys(("shoppers", "buyer_plans", *buyer_buffers), 1) | {
            "buyer_masked_choices": 1,
            "buyer_actions": len(buyer.heads),
            "buyer_masks": sum(buyer.heads),
            "listing_views": WINDOW * options.merchants,
            "sightings": WINDOW * options.merchants,
        }
        return (
            {table: options.buyers * count for table, count in each_buyer.items()}
            | {table: options.merchants * count for table, count in each.items()}
            | {table: 1 + options.merchants * count for table, count in each_after_blank.items()}
            | dict.fromkeys(("actors", "clocks", "conducts", "tallies"), 1 + self._seats)
            | dict.fromkeys(("tastes", "category_loads"), len(tables["categories"]))
            | {
                "outcomes": self._seats,
                "economy_ends": 2,
                "turns": self._seats,
                "picks": max(slots, capacities["returns"]),  # the longest tables picked from
                "predicates": 1 + options.merchants * len(Check) + options.buyers * len(BuyerCheck),
                "accounts": AccountKind.BANK + ACCOUNTS_EACH * self._seats,
                "timings": len(tables["events"]),
                "vendors": len(tables["suppliers"]),
            }
        )

    def shared(self) -> dict[str, NDArray[Any]]:
        return dict(self._market.tables) | {
            "rules": shared.rule_set(self.options, self._market),
            "layout": shared.layout(self.options.slots),
            "category_facts": shared.category_facts(self._market),
            "next_promotions": shared.next_promotions(self._market),
        }

    def external(self) -> dict[str, str]:
        named = [option for option in ("market", "catalog") if getattr(self.options, option)]
        return dict.fromkeys(named, self._market.fingerprint)

    def as_first_released(self) -> "YearScenario":
        if not self.options.market:
            return self
        return YearScenario(self.options, load_market(self.options.market, as_first_released=True))

    def write_level(
        self, level: Worlds[YearWorld], number: int, options: Mapping[str, Any]
    ) -> None:
        world = level.view()
        write_ranges(world, amended(self.options.economy, options.get("economy")))
        open_outside_accounts(world)
        for role in self.roles:
            seat = seat_merchant if role.name == "merchant" else seat_buyer
            for actor, agent in enumerate(role.agents, start=role.first_actor):
                seat(world, actor, self.options.mandates.get(agent))

    def hand_over(
        self, worlds: Worlds[YearWorld], chosen: NDArray[Any], agents: Sequence[str]
    ) -> None:
        """Shipping and withdrawing are switched off as on day 0, or idling would score."""
        for seat, merchant in enumerate(self.roles[0].agents):
            if merchant in agents:
                stores = slice(seat * STORE_SLOTS, (seat + 1) * STORE_SLOTS)
                worlds.tables["store_slots"]["shipping"][chosen, stores] = 0
                worlds.tables["plans"]["withdrawing"][chosen, 1 + seat] = False

    def duration(self, world: YearWorld) -> int:
        return self.options.days

    def economy(self, world: YearWorld) -> dict[str, float]:
        return drawn_economy(world)

    def predicate_names(self, world: YearWorld, actor: int) -> list[str]:
        checks = Check if actor <= self.options.merchants else BuyerCheck
        return [check.name.lower() for check in checks]


def _buyer_role(options: YearOptions) -> Role:
    return Role(
        "buyer",
        seat_names("buyer", options.buyers),
        first_actor=options.merchants + 1,
        heads=(1 + WINDOW * options.merchants, *SETTING_CHOICES),
        observation={
            "mandate": "buyer_mandate_views",
            "status": "buyer_status_views",
            "listings": "listing_views",
        },
        actions="buyer_actions",
        mask="buyer_masks",
        metrics="buyer_metrics",
        places=options.buyers,
        infos={"masked_choices": "buyer_masked_choices"},
    )


def _first_market(options: YearOptions) -> Market:
    if options.catalog:
        return catalog_market(options.catalog, options.split)
    if options.market:
        return load_market(options.market)
    return generate_market(options.split, options.market_seed or 0)
