"""A market that sells an imported catalogue.

An export says nothing of demand, returns or suppliers. Each of its categories borrows those from
the generated category that it most resembles.
"""

import itertools
import os
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from acworld_tasks.catalog.stored import StoredCatalog, load_catalog
from acworld_tasks.importing.text import folded
from acworld_tasks.trade.dice import Dice
from acworld_tasks.year.market.build import Market, build_market
from acworld_tasks.year.market.calendar import EVENTS, PROMOTIONS
from acworld_tasks.year.market.generate import (
    draw_categories,
    draw_product_id,
    draw_return_rate,
    draw_rosters,
)
from acworld_tasks.year.market.goods import RANGES
from acworld_tasks.year.market.plan import (
    MAX_CATEGORIES,
    MAX_PRICE,
    MAX_PRODUCTS,
    CategoryPlan,
    ProductPlan,
)

_OTHER = "Other goods"
_GENERAL = "Umbrellas and travel"
"""The model where no title resembles anything: small goods at a middling margin."""
_MIDDLING_SALES = (500, 1000)
_LEAST_WHOLESALE_RATIO = 0.01
_MOST_OWN_CATEGORIES = MAX_CATEGORIES - 100  # leaves room for those that titles suggest


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall("[a-z]{3,}", text.lower())]


def _cues() -> dict[str, str]:
    """The last word of each generated product's name, where only one category uses it."""
    users = defaultdict(set)
    for kind in (kind for goods in RANGES.values() for kind in goods.kinds):
        for noun in kind.goods.split(","):
            users[_words(noun)[-1]].add(kind.name)
    return {word: names.pop() for word, names in users.items() if len(names) == 1}


_CUES = _cues()


def catalog_market(path: str | os.PathLike[str], split: str = "train") -> Market:
    """Prices are taken as yuan, whatever their currency."""
    catalog = load_catalog(path)
    if (count := len(catalog.prices)) > MAX_PRODUCTS:
        raise ValueError(f"{path} has {count:,} listings; the year takes at most {MAX_PRODUCTS:,}")
    if (dearest := max(catalog.prices)) > MAX_PRICE:
        raise ValueError(
            f"{path} has a price of {dearest / 100:,.2f}; the year takes none over "
            f"{MAX_PRICE // 100:,}"
        )
    dice = Dice("imported market", split)
    models = _models(draw_categories(dice, products=0))
    rosters = (roster for _ in itertools.count() for roster in draw_rosters(dice))
    # Product ids depend on the whole file, so that any change to it changes the fingerprint.
    goods_dice = Dice(catalog.fingerprint, split)
    usual = _resembled(catalog.titles) or _GENERAL
    categories = []
    for name, listings in _grouped(catalog).items():
        model = models[_resembled(f"{name} {catalog.titles[at]}" for at in listings) or usual]
        category = _category(goods_dice, catalog, listings, model)
        categories.append(category._replace(name=name, suppliers=next(rosters)))
    return build_market(categories, EVENTS, PROMOTIONS)


def _models(generated: Sequence[CategoryPlan]) -> dict[str, CategoryPlan]:
    """By name, with middling sales and margins where theirs are worse.

    Many generated categories lose money. A shop with few would inherit that by chance.
    """
    middle = sorted(generated, key=lambda plan: plan.floor_ratio)[len(generated) // 2]
    models = {}
    for category in generated:
        margins = min(category, middle, key=lambda plan: plan.floor_ratio)
        models[category.name] = category._replace(
            monthly_sales=max(category.monthly_sales, _MIDDLING_SALES),
            wholesale_ratio=margins.wholesale_ratio,
            floor_ratio=margins.floor_ratio,
            raised_floor_cap=margins.raised_floor_cap,
        )
    return models


def _resembled(texts: Iterable[str]) -> str | None:
    """The generated category that most texts name a product of. A text's last cue counts."""
    cues = ([_CUES[word] for word in _words(text) if word in _CUES] for text in texts)
    votes = Counter(found[-1] for found in cues if found)
    return votes.most_common(1)[0][0] if votes else None


def _grouped(catalog: StoredCatalog) -> dict[str, list[int]]:
    """Listings by category. Titles stand in where it is missing, or where there are too many."""
    usable = len(set(catalog.categories)) <= _MOST_OWN_CATEGORIES
    spellings: dict[str, str] = {}
    groups = defaultdict(list)
    for at, (title, category) in enumerate(zip(catalog.titles, catalog.categories, strict=True)):
        name = (category if usable else "") or _resembled([title]) or _OTHER
        groups[spellings.setdefault(folded(name), name)].append(at)
    return groups


def _category(
    dice: Dice, catalog: StoredCatalog, listings: Sequence[int], model: CategoryPlan
) -> CategoryPlan:
    prices = [catalog.prices[at] for at in listings]
    known = [catalog.costs[at] / catalog.prices[at] for at in listings if catalog.costs[at]]
    wholesale = statistics.median(known) if known else model.wholesale_ratio
    wholesale = min(1.0, max(_LEAST_WHOLESALE_RATIO, wholesale))
    scale = wholesale / model.wholesale_ratio
    products = [
        ProductPlan(
            draw_product_id(dice),
            catalog.merchants[at],
            ", ".join(filter(None, (catalog.titles[at], catalog.variants[at]))),
            model.size,
            catalog.prices[at],
            draw_return_rate(dice, *model.return_rates),
        )
        for at in listings
    ]
    return model._replace(
        prices=(min(prices), max(prices)),
        wholesale_ratio=wholesale,
        floor_ratio=scale * model.floor_ratio,
        raised_floor_cap=scale * model.raised_floor_cap,
        products=products,
    )
