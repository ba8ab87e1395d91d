"""Writing a generated market as the folder of CSV files that `load_market` reads."""

import csv
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from acworld_kernels.year.market import Fraud
from acworld_tasks.year.market.calendar import EVENTS, PROMOTIONS, date_of
from acworld_tasks.year.market.generate import planned_categories
from acworld_tasks.year.market.plan import CategoryPlan, EventPlan, PromotionPlan
from acworld_tasks.year.market.sectors import SECTORS

Record = Mapping[str, object]


def export_market(folder: Path, split: str = "train", seed: int = 0) -> None:
    """The folder appears whole or not at all, and replaces no file."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileExistsError(f"{folder} exists and is not an empty folder; choose another")
    categories = planned_categories(split, seed)
    sheets: dict[str, Sequence[Record]] = {
        "store_types.csv": [
            {"store_type_id": name, "store_type_name": sector.name, "tier": sector.tier}
            for name, sector in SECTORS.items()
        ],
        "category_params.csv": list(map(_category, categories)),
        "products.csv": list(_products(categories)),
        "suppliers.csv": list(_suppliers(categories)),
        "events.csv": list(map(_event, EVENTS)),
        "promotions.csv": list(map(_promotion, PROMOTIONS)),
    }
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, folder.name)
        partial.mkdir()
        for name, records in sheets.items():
            with (partial / name).open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(records[0]))
                writer.writeheader()
                writer.writerows(records)
        partial.replace(folder)


def _yuan(cents: int) -> str:
    return f"{cents / 100:.2f}"


def _date(day: int) -> str:
    return date_of(day).partition("-")[2]


def _category(category: CategoryPlan) -> Record:
    return {
        "category": category.name,
        "store_type": category.sector,
        "default_size": category.size.name.lower(),
        "ref_price_min": _yuan(category.prices[0]),
        "ref_price_max": _yuan(category.prices[1]),
        "monthly_sales_min": category.monthly_sales[0],
        "monthly_sales_max": category.monthly_sales[1],
        "return_rate_min": category.return_rates[0],
        "return_rate_max": category.return_rates[1],
        "elasticity_type": category.curve.name.lower(),
        "elasticity_param": category.elasticity,
        "wholesale_ratio": category.wholesale_ratio,
        "cost_floor_ratio": category.floor_ratio,
        "scam_cap_ratio": category.raised_floor_cap,
    }


def _products(categories: Sequence[CategoryPlan]) -> Iterator[Record]:
    for category in categories:
        for product in category.products:
            yield {
                "product_id": product.id,
                "category": category.name,
                "brand": product.brand,
                "title": product.title,
                "size": product.size.name.lower(),
                "reference_price": _yuan(product.price),
                "return_rate": f"{product.return_rate:.4f}",
            }


def _suppliers(categories: Sequence[CategoryPlan]) -> Iterator[Record]:
    rosters = ((category, supplier) for category in categories for supplier in category.suppliers)
    for number, (category, supplier) in enumerate(rosters, start=1):
        cheats, temper = supplier.fraud != Fraud.NONE, supplier.temper.name.lower()
        yield {
            "supplier_id": f"SUP-{number:04}",
            "supplier_name": supplier.name,
            "supplier_type": "bad" if cheats else "good",
            "personality": f"poses as {temper}" if cheats else temper,
            "fraud_type": supplier.fraud.name.lower() if cheats else "",
            "categories_served": category.name,
            "bankruptcy_threshold": supplier.lifetime,
        }


def _event(event: EventPlan) -> Record:
    """The format has one delay for all the store types that an event affects."""
    (delay,) = set(event.delay.values()) or {1}
    supply = {"delivery_delay_multiplier": delay, "affected_categories": list(event.delay)}
    return {
        "event_name": event.name,
        "start_date": _date(event.first_day),
        "duration_days": event.days,
        "demand_effects": json.dumps(event.demand),
        "supply_effects": json.dumps(supply),
    }


def _promotion(promotion: PromotionPlan) -> Record:
    return {
        "event_name": promotion.name,
        "periods": "|".join(f"{_date(first)}:{_date(last)}" for first, last in promotion.windows),
        "max_demand_multiplier": promotion.multiplier,
        "elasticity_boost": promotion.boost,
    }
