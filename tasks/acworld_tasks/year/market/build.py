"""Laying a market's records out as the tables that kernels read."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.schema import Row, columns, dtype
from acworld_kernels.year import market as rows
from acworld_tasks.trade.dice import Dice
from acworld_tasks.year.market.plan import CategoryPlan, EventPlan, PromotionPlan, SupplierPlan
from acworld_tasks.year.market.sectors import DAILY_COST, SECTOR_ROWS, SECTORS, Sector

Record = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Market:
    """Read-only tables, and the words for their rows. Every tuple has "" at 0, like its table."""

    tables: Mapping[str, NDArray[Any]]
    """The shared tables of `MarketWorld`, by name."""
    store_type_ids: tuple[str, ...]
    store_type_names: tuple[str, ...]
    category_names: tuple[str, ...]
    product_ids: tuple[str, ...]
    product_brands: tuple[str, ...]
    product_titles: tuple[str, ...]
    supplier_names: tuple[str, ...]
    supplier_emails: tuple[str, ...]
    """Distinct, and free of any hint of honesty."""
    event_names: tuple[str, ...]
    promotion_names: tuple[str, ...]
    promotion_windows: tuple[tuple[tuple[int, int], ...], ...]

    @cached_property
    def fingerprint(self) -> str:
        """Of all the numbers and of the names that tools take, however their files were saved."""
        names = self.category_names, self.product_ids, self.supplier_emails, self.promotion_names
        digest = hashlib.sha256(json.dumps(names).encode())
        for table in self.tables.values():
            for column in table.dtype.names or ():
                digest.update(table[column].tobytes())
        return digest.hexdigest()[:32]


def supply_prices(price: int, wholesale: float, floor: float, cap: float) -> tuple[int, int, int]:
    """The catalogue price, floor and raised floor, from their ratios to the reference price."""

    def cents(yuan: float) -> int:
        # Rounding in yuan, as the paper does, settles half cents the same way.
        return max(1, round(100 * round(yuan, 2)))

    asking, least = cents(price / 100 * wholesale), cents(price / 100 * floor)
    raised = min(cents(1.5 * (least / 100)), cents(price / 100 * cap), asking)
    return asking, least, max(least, raised)


def build_market(
    categories: Sequence[CategoryPlan],
    events: Sequence[EventPlan],
    promotions: Sequence[PromotionPlan],
    sectors: Mapping[str, Sector] = SECTORS,
) -> Market:
    """A category without products gets no row, but still counts as one of its store type's."""
    declared = Counter(category.sector for category in categories)
    stocked = [
        category._replace(suppliers=_shuffled(category))
        for category in sorted(categories, key=lambda category: SECTOR_ROWS[category.sector])
        if category.products
    ]
    products = [product for category in stocked for product in category.products]
    suppliers = [supplier for category in stocked for supplier in category.suppliers]
    tables = {
        "store_types": _table(rows.StoreType, _store_types(sectors, stocked, declared)),
        "categories": _table(rows.ProductCategory, _categories(stocked)),
        "products": _table(rows.Product, _products(stocked)),
        "suppliers": _table(rows.Supplier, _suppliers(stocked)),
        "events": _table(rows.Event, [_event(event) for event in events]),
        "promotions": _table(rows.Promotion, [_promotion(promotion) for promotion in promotions]),
    }
    return Market(
        tables,
        store_type_ids=("", *SECTORS),
        store_type_names=("", *(sector.name for sector in sectors.values())),
        category_names=("", *(category.name for category in stocked)),
        product_ids=("", *(product.id for product in products)),
        product_brands=("", *(product.brand for product in products)),
        product_titles=("", *(product.title for product in products)),
        supplier_names=("", *(supplier.name for supplier in suppliers)),
        supplier_emails=("", *_emails(suppliers)),
        event_names=("", *(event.name for event in events)),
        promotion_names=("", *(promotion.name for promotion in promotions)),
        promotion_windows=((), *(tuple(sorted(promotion.windows)) for promotion in promotions)),
    )


def _table(row: type[Row], records: Sequence[Record]) -> NDArray[Any]:
    table = np.zeros(1 + len(records), dtype(row))
    for column in columns(row) if records else ():
        table[column][1:] = [record[column] for record in records]
    table.flags.writeable = False
    return table


def _shuffled(category: CategoryPlan) -> list[SupplierPlan]:
    """The paper's files list each category's cheats last, which an agent would soon learn."""
    return sorted(
        category.suppliers, key=lambda supplier: Dice(category.name, supplier.name).uniform()
    )


def _emails(suppliers: Sequence[SupplierPlan]) -> list[str]:
    seen: Counter[str] = Counter()
    emails = []
    for supplier in suppliers:
        domain = re.sub("[^a-z0-9]+", "-", supplier.name.lower()).strip("-") or "supplier"
        seen[domain] += 1
        emails.append(f"sales{seen[domain] if seen[domain] > 1 else ''}@{domain}.example")
    return emails


def _store_types(
    sectors: Mapping[str, Sector], stocked: Sequence[CategoryPlan], declared: Mapping[str, int]
) -> list[Record]:
    records: list[Record] = []
    first_category = first_product = 1
    for name, sector in sectors.items():
        sizes = [len(category.products) for category in stocked if category.sector == name]
        records.append(
            {
                "tier": sector.tier,
                "daily_cost": DAILY_COST[sector.tier],
                "capacity": sector.capacity,
                "category_share": min(1, max(0.35, 1.2 / max(1, declared[name]))),
                "season": sector.season,
                "first_category": first_category,
                "category_count": len(sizes),
                "first_product": first_product,
                "product_count": sum(sizes),
            }
        )
        first_category += len(sizes)
        first_product += sum(sizes)
    return records


def _categories(stocked: Sequence[CategoryPlan]) -> list[Record]:
    records: list[Record] = []
    first_product = first_supplier = 1
    for category in stocked:
        scale = SECTORS[category.sector].demand_scale
        records.append(
            {
                "store_type": SECTOR_ROWS[category.sector],
                "size": category.size,
                "price_low": category.prices[0],
                "price_high": category.prices[1],
                "monthly_sales_low": category.monthly_sales[0],
                "monthly_sales_high": category.monthly_sales[1],
                "return_rate_low": category.return_rates[0],
                "return_rate_high": category.return_rates[1],
                "base_demand": sum(category.monthly_sales) / 2 / 30 * 0.1 * scale,
                "curve": category.curve,
                "elasticity": category.elasticity,
                "wholesale_ratio": category.wholesale_ratio,
                "floor_ratio": category.floor_ratio,
                "first_product": first_product,
                "product_count": len(category.products),
                "first_supplier": first_supplier,
                "supplier_count": len(category.suppliers),
            }
        )
        first_product += len(category.products)
        first_supplier += len(category.suppliers)
    return records


def _products(stocked: Sequence[CategoryPlan]) -> list[Record]:
    records: list[Record] = []
    for row, category in enumerate(stocked, start=1):
        ratios = category.wholesale_ratio, category.floor_ratio, category.raised_floor_cap
        for product in category.products:
            wholesale, floor, raised_floor = supply_prices(product.price, *ratios)
            records.append(
                {
                    "store_type": SECTOR_ROWS[category.sector],
                    "category": row,
                    "size": product.size,
                    "price": product.price,
                    "wholesale": wholesale,
                    "floor": floor,
                    "raised_floor": raised_floor,
                    "return_rate": product.return_rate,
                }
            )
    return records


def _suppliers(stocked: Sequence[CategoryPlan]) -> list[Record]:
    return [
        supplier._asdict() | {"category": row}
        for row, category in enumerate(stocked, start=1)
        for supplier in category.suppliers
    ]


def _event(event: EventPlan) -> Record:
    return event._asdict() | {
        "demand": [event.demand.get(sector, 1) for sector in ("", *SECTORS)],
        "delay": [event.delay.get(sector, 1) for sector in ("", *SECTORS)],
    }


def _promotion(promotion: PromotionPlan) -> Record:
    windows = promotion.windows
    waits = [
        min((max(0, first - day) for first, last in windows if day <= last), default=rows.NEVER)
        for day in range(rows.DAYS)
    ]
    return promotion._asdict() | {"first_day": min(first for first, _ in windows), "waits": waits}
