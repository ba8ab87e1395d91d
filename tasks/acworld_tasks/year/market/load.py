"""Loading a market from a folder of CSV files in E-Commerce Bench's format."""

import contextlib
import datetime
import json
import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from acworld_kernels.concession import HONEST_TEMPERS, Temper
from acworld_kernels.schema import Code
from acworld_kernels.year.market import DAYS, Curve, Fraud, Size
from acworld_tasks.importing.text import folded
from acworld_tasks.trade.dice import Dice
from acworld_tasks.year.market.build import Market, build_market
from acworld_tasks.year.market.calendar import FIRST_DATE, day_of
from acworld_tasks.year.market.generate import draw_temper
from acworld_tasks.year.market.plan import (
    MAX_CATEGORIES,
    MAX_PRICE,
    MAX_PRODUCTS,
    CategoryPlan,
    EventPlan,
    ProductPlan,
    PromotionPlan,
    SupplierPlan,
)
from acworld_tasks.year.market.sectors import DAILY_COST, SECTORS, Sector
from acworld_tasks.year.market.sheet import Line, read_sheet

C = TypeVar("C", bound=Code)

MAX_SUPPLIERS = 10_000
MAX_OCCASIONS = 32
"""Of events, and of promotions."""

_FILES = {
    "store_types.csv": (len(SECTORS), "store_type_id store_type_name tier"),
    "category_params.csv": (
        MAX_CATEGORIES,
        "category store_type default_size ref_price_min ref_price_max monthly_sales_min "
        "monthly_sales_max return_rate_min return_rate_max elasticity_type elasticity_param "
        "wholesale_ratio cost_floor_ratio scam_cap_ratio",
    ),
    "products.csv": (
        MAX_PRODUCTS,
        "product_id category brand title size reference_price return_rate",
    ),
    "suppliers.csv": (
        MAX_SUPPLIERS,
        "supplier_id supplier_name supplier_type personality fraud_type categories_served "
        "bankruptcy_threshold",
    ),
    "events.csv": (
        MAX_OCCASIONS,
        "event_name start_date duration_days demand_effects supply_effects",
    ),
    "promotions.csv": (MAX_OCCASIONS, "event_name periods max_demand_multiplier elasticity_boost"),
}
_MAX_FACTOR = 20
_MAX_SALES = 1_000_000
_DATE_FORMS = ("%m-%d", "%d-%b", "%b-%d")  # a spreadsheet saves 01-15 as 15-Jan or Jan-15


def _by_name(code: type[C]) -> dict[str, C]:
    return {folded(member.name): member for member in code}


_SIZES, _CURVES, _FRAUDS = _by_name(Size), _by_name(Curve), _by_name(Fraud)
_TEMPERS = {name: temper for name, temper in _by_name(Temper).items() if temper < HONEST_TEMPERS}
_POSES = {folded(f"poses as {name}"): temper for name, temper in _TEMPERS.items()}
_SECTOR_IDS = {folded(sector): sector for sector in SECTORS}
_A_SECTOR = f"one of {', '.join(SECTORS)}"


def load_market(path: str | os.PathLike[str], *, as_first_released: bool = False) -> Market:
    """Raises a one-line ValueError for the first thing that is wrong.

    The first release named categories by category_params.csv alone, and its episodes need that.
    """
    folder = Path(path).expanduser()
    if not folder.is_dir():
        raise ValueError(f"market {folder} is not a folder; it must hold {', '.join(_FILES)}")
    types, categories, products, suppliers, events, promotions = (
        read_sheet(folder / name, columns, limit) for name, (limit, columns) in _FILES.items()
    )
    if not products:
        raise ValueError(f"{folder / 'products.csv'} has no products")
    if as_first_released:
        names = {folded(line.text("category")): line.text("category") for line in categories}
    else:
        names = _category_names(categories, products, suppliers)
    listed = "in category_params.csv"
    goods, rosters = defaultdict(list), defaultdict(list)
    for line in suppliers:
        rosters[line.choice("categories_served", names, listed)].append(_supplier(line))
    for line in products:
        if (category := line.choice("category", names, listed)) not in rosters:
            raise line.error("category", "has no supplier in suppliers.csv")
        goods[category].append(_product(line))
    return build_market(
        [_category(line, names, goods, rosters) for line in categories],
        [_event(line) for line in events],
        [_promotion(line) for line in promotions],
        SECTORS | dict(map(_sector, types)),
    )


def _category_names(
    categories: list[Line], products: list[Line], suppliers: list[Line]
) -> dict[str, str]:
    """By folded name. The name seeds its suppliers' order, so no one file's slip may decide it.

    A spelling with plain punctuation wins, and then the one in most files.
    """
    spellings = {folded(line.text("category")): Counter[str]() for line in categories}
    files = (categories, "category"), (products, "category"), (suppliers, "categories_served")
    for lines, column in files:
        for name in dict.fromkeys(line.text(column) for line in lines):
            if folded(name) in spellings:
                spellings[folded(name)][name] += 1
    return {
        key: max(votes, key=lambda name: (name.isascii(), votes[name]))
        for key, votes in spellings.items()
    }


def _cents(line: Line, column: str, least: int = 1) -> int:
    return round(100 * line.amount(column, least / 100, MAX_PRICE // 100))


def _sector(line: Line) -> tuple[str, Sector]:
    sector = line.choice("store_type_id", _SECTOR_IDS, _A_SECTOR)
    tier = line.whole("tier", min(DAILY_COST), max(DAILY_COST))
    return sector, SECTORS[sector]._replace(name=line.text("store_type_name"), tier=tier)


def _category(
    line: Line,
    names: Mapping[str, str],
    goods: Mapping[str, list[ProductPlan]],
    rosters: Mapping[str, list[SupplierPlan]],
) -> CategoryPlan:
    name = names[folded(line.text("category"))]
    price, sales = _cents(line, "ref_price_min", 0), line.whole("monthly_sales_min", 0, _MAX_SALES)
    returns, floor = line.number("return_rate_min", 0, 1), line.number("cost_floor_ratio", 0, 0.99)
    return CategoryPlan(
        name,
        line.choice("store_type", _SECTOR_IDS, _A_SECTOR),
        line.choice("default_size", _SIZES),
        (price, _cents(line, "ref_price_max", price)),
        (sales, line.whole("monthly_sales_max", sales, _MAX_SALES)),
        (returns, line.number("return_rate_max", returns, 1)),
        line.choice("elasticity_type", _CURVES),
        line.number("elasticity_param", 0, _MAX_FACTOR),
        line.number("wholesale_ratio", floor, 1),
        floor,
        line.number("scam_cap_ratio", 0, _MAX_FACTOR),
        goods.get(name, ()),
        rosters.get(name, ()),
    )


def _product(line: Line) -> ProductPlan:
    return ProductPlan(
        line.text("product_id"),
        line.cells["brand"],
        line.text("title"),
        line.choice("size", _SIZES),
        _cents(line, "reference_price"),
        line.number("return_rate", 0, 1),
    )


def _supplier(line: Line) -> SupplierPlan:
    name = line.text("supplier_name")
    cheats = line.choice("supplier_type", {"good": False, "bad": True})
    fraud = line.choice("fraud_type", _FRAUDS) if cheats or line.cells["fraud_type"] else Fraud.NONE
    if cheats == (fraud == Fraud.NONE):
        raise line.error("fraud_type", f"does not fit a {'bad' if cheats else 'good'} supplier")
    if cheats:
        temper = _POSES.get(folded(line.cells["personality"]), draw_temper(Dice("disguise", name)))
    else:
        temper = line.choice("personality", _TEMPERS)
    return SupplierPlan(name, temper, fraud, line.whole("bankruptcy_threshold", 1, 1_000_000))


def _day(line: Line, column: str, text: str) -> int:
    year = f"{FIRST_DATE.year}-"
    for form in _DATE_FORMS:
        with contextlib.suppress(ValueError):
            date = datetime.datetime.strptime(year + text.strip().removeprefix(year), f"%Y-{form}")
            return day_of(date.month, date.day)
    raise line.error(column, f"must give each date of {FIRST_DATE.year} as MM-DD")


def _promotion(line: Line) -> PromotionPlan:
    windows = []
    for period in line.text("periods").split("|"):
        first, last = (_day(line, "periods", date) for date in period.partition(":")[::2])
        if last < first:
            raise line.error("periods", "has a window that ends before it starts")
        windows.append((first, last))
    return PromotionPlan(
        line.text("event_name"),
        windows,
        line.number("max_demand_multiplier", 1, _MAX_FACTOR),
        line.number("elasticity_boost", 0, _MAX_FACTOR),
    )


def _object(line: Line, column: str) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(line.cells[column].lower() or "{}"), dict):
            return parsed
    raise line.error(column, "is not a JSON object")


def _factors(line: Line, column: str, factors: Mapping[str, Any]) -> Mapping[str, float]:
    for sector, factor in factors.items():
        if sector not in SECTORS:
            raise line.error(column, f"names {sector[:60]!r}, which is not {_A_SECTOR}")
        if not isinstance(factor, int | float) or not 0 <= factor <= _MAX_FACTOR:
            raise line.error(column, f"needs factors from 0 to {_MAX_FACTOR}")
    return factors


def _event(line: Line) -> EventPlan:
    supply = _object(line, "supply_effects")
    affected = supply.get("affected_categories", [])  # despite its name, it lists store types
    affected = affected if isinstance(affected, list) else [affected]
    delayed = SECTORS if affected == ["all"] else map(str, affected)
    delays = dict.fromkeys(delayed, supply.get("delivery_delay_multiplier", 1))
    return EventPlan(
        line.text("event_name"),
        _day(line, "start_date", line.text("start_date")),
        line.whole("duration_days", 1, DAYS),
        _factors(line, "demand_effects", _object(line, "demand_effects")),
        _factors(line, "supply_effects", delays),
    )
