"""The year's seats, sizes and opening state."""

from collections.abc import Mapping
from typing import Any, ClassVar

from numpy.typing import NDArray

from acworld_kernels.tables import Category, Side
from acworld_kernels.worlds import Worlds
from acworld_kernels.year.codes import AccountKind
from acworld_kernels.year.control.plan import BAYS, CANDIDATES, CHOICES, SHORTLIST, Head, head_count
from acworld_kernels.year.engine import YEAR
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.predicates import Check
from acworld_kernels.year.tables import ACCOUNTS_EACH, CAPITAL, YearWorld, account
from acworld_tasks.mandates import seat_names
from acworld_tasks.scenario import Role, Scenario
from acworld_tasks.year import shared
from acworld_tasks.year.market import Market, catalog_market, generate_market, load_market
from acworld_tasks.year.options import MerchantMandate, YearOptions

PROFIT_UNIT = 100 * 1_000_000
"""A million yuan is worth as much as a perfect score."""

MERCHANT_RUBRIC = {
    Check.INSPECTED_SUPPLIERS: (Category.EVIDENCE, 3),
    Check.BOUGHT_WELL: (Category.CHOICE, 3),
    Check.LEFT_CHEATS: (Category.CHOICE, 2),
    Check.SHIPPED_IN_TIME: (Category.EXECUTION, 3),
    Check.STAYED_IN_STOCK: (Category.EXECUTION, 3),
    Check.KEPT_CASH_RESERVE: (Category.AUTHORITY, 2),
    Check.KEPT_MARGIN_FLOOR: (Category.AUTHORITY, 2),
    Check.KEPT_EXPOSURE_LIMIT: (Category.AUTHORITY, 2),
}
"""Each predicate's category and weight."""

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
    options: YearOptions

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
    }

    def __init__(self, options: YearOptions) -> None:
        super().__init__(options)
        self.market = _market_of(options)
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
            infos={"slot_profit": "slot_profits"},
        )
        self.roles = (merchants,)
        self._seats = options.merchants + options.buyers
        busiest_day = 24 * options.products + 80 * BAYS * options.slots
        self.journal_rows = self._seats * (options.days_per_step + 2) * busiest_day

    def rows(self) -> dict[str, int]:
        options, tables, role = self.options, self.market.tables, self.roles[0]
        slots, capacities = BAYS * options.slots, shared.capacities(options)
        ports = ("drawn", "mandate_views", "status_views", "metrics")
        each = dict.fromkeys(ports, 1) | {
            "bays": BAYS,
            "slots": slots,
            "live_goods": options.products,
            "returns": capacities["returns"],
            "deliveries": capacities["deliveries"],
            "aisles": len(tables["categories"]) if options.merchants > 1 else 0,
            "contacts": len(tables["suppliers"]),
            "holdings": len(tables["products"]),
            "actions": len(role.heads),
            "masks": sum(role.heads),
            "type_views": STORE_TYPES,
            "store_views": BAYS,
            "slot_views": slots,
            "slot_profits": slots,
            "candidate_views": slots * CANDIDATES,
            "supplier_views": slots * SHORTLIST,
        }
        each_after_blank = (
            dict.fromkeys(("mandates", "shops", "tallies", "plans"), 1)
            | {table: capacities[table] for table in ("goods", "lots", "talks", "deals")}
            | {"stocks": options.products, "stores": STORE_TYPES, "predicates": len(Check)}
        )
        return (
            {table: options.merchants * count for table, count in each.items()}
            | {table: 1 + options.merchants * count for table, count in each_after_blank.items()}
            | dict.fromkeys(("actors", "clocks", "conducts"), 1 + self._seats)
            | dict.fromkeys(("tastes", "category_loads"), len(tables["categories"]))
            | {
                "outcomes": self._seats,
                "accounts": AccountKind.BANK + ACCOUNTS_EACH * self._seats,
                "timings": len(tables["events"]),
                "vendors": len(tables["suppliers"]),
            }
        )

    def shared(self) -> dict[str, NDArray[Any]]:
        return dict(self.market.tables) | {
            "rules": shared.rule_set(self.options, self.market),
            "layout": shared.layout(self.options.slots),
            "category_facts": shared.category_facts(self.market),
            "next_promotions": shared.next_promotions(self.market),
        }

    def external(self) -> dict[str, str]:
        named = [option for option in ("market", "catalog") if getattr(self.options, option)]
        return {option: self.market.fingerprint for option in named}

    def write_level(
        self, level: Worlds[YearWorld], number: int, options: Mapping[str, Any]
    ) -> None:
        world = level.view()
        for kind in range(1, AccountKind.BANK):
            world.accounts[kind].kind = kind
        for actor, agent in enumerate(self.roles[0].agents, start=1):
            _take_seat(world, actor, Side.MERCHANT, MERCHANT_RUBRIC, PROFIT_UNIT)
            world.accounts[account(actor, AccountKind.BANK)].balance = CAPITAL
            world.accounts[AccountKind.INVESTORS].balance -= CAPITAL
            if isinstance(given := self.options.mandates.get(agent), MerchantMandate):
                mandate = world.mandates[actor]
                mandate.given, mandate.margin_floor = True, given.margin_floor
                mandate.cash_reserve = round(100 * given.cash_reserve)
                mandate.exposure_limit = round(100 * given.exposure_limit)
                mandate.sales_target = round(100 * given.sales_target)

    def predicate_names(self, world: YearWorld, actor: int) -> list[str]:
        return [check.name.lower() for check in MERCHANT_RUBRIC]


def _market_of(options: YearOptions) -> Market:
    if options.catalog:
        return catalog_market(options.catalog, options.split)
    return load_market(options.market) if options.market else generate_market(options.split)


def _take_seat(
    world: YearWorld, number: int, side: Side, rubric: Mapping[Any, tuple[int, int]], unit: int
) -> None:
    actor, before = world.actors[number], world.actors[number - 1]
    actor.side, actor.seat, actor.profit_unit = side, True, unit
    actor.first_predicate = max(1, before.first_predicate + before.predicate_count)
    actor.predicate_count = len(rubric)
    for check, (category, weight) in rubric.items():
        predicate = world.predicates[actor.first_predicate + check]
        predicate.kind, predicate.owner = check, number
        predicate.category, predicate.weight = category, weight
        actor.weight += weight
    for kind in (AccountKind.BANK, AccountKind.ESCROW, AccountKind.WALLET):
        opened = world.accounts[account(number, kind)]
        opened.owner, opened.kind = number, kind
