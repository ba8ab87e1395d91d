"""`catalog=PATH`: a year on an imported catalogue."""

import pytest

from acworld_tasks.catalog.stored import UNLIMITED, StoredCatalog, save_catalog
from acworld_tasks.year.market import catalog_market, imported
from tests.year.markets import audit


def write(path, *listings):
    """Each listing is a title, a category, a price and a cost."""
    titles, categories, prices, costs = map(list, zip(*listings, strict=True))
    blank, count = [""] * len(titles), len(titles)
    catalog = StoredCatalog(
        format=1,
        currency="",
        titles=titles,
        variants=blank,
        skus=blank,
        categories=categories,
        merchants=blank,
        products=list(range(count)),
        prices=prices,
        costs=costs,
        stock=[UNLIMITED] * count,
        published=[True] * count,
    )
    save_catalog(catalog, path)
    return path


SHOP = (
    ("Brass floor lamp", "Lighting", 120_00, 48_00),
    ("Paper shade", "LIGHTING", 15_00, 0),
    ("Two-person tents", "", 300_00, 0),
    ("Glückskeks", "", 1, 0),
)


def test_prices_are_the_files_and_the_rest_is_borrowed(tmp_path):
    market = catalog_market(write(tmp_path / "shop", *SHOP))
    audit(market)
    products = market.tables["products"]
    placed = {
        title: (market.category_names[it["category"]], market.store_type_ids[it["store_type"]])
        for title, it in zip(market.product_titles[1:], products[1:], strict=True)
    }
    assert placed == {
        "Brass floor lamp": ("Lighting", "home_living"),
        "Paper shade": ("Lighting", "home_living"),
        "Two-person tents": ("Camping", "sports_outdoor"),
        "Glückskeks": ("Other goods", "home_living"),
    }
    for title, _, price, _ in SHOP:
        assert products["price"][market.product_titles.index(title)] == price
    assert products["wholesale"][1:3].tolist() == [48_00, 6_00]
    assert market.fingerprint == catalog_market(tmp_path / "shop").fingerprint
    assert market.fingerprint != catalog_market(tmp_path / "shop", "test").fingerprint
    renamed = write(tmp_path / "renamed", ("Steel floor lamp", *SHOP[0][1:]), *SHOP[1:])
    assert market.fingerprint != catalog_market(renamed).fingerprint


@pytest.mark.parametrize(("count", "kept"), [(70, 70), (1500, 1)])
def test_many_categories(tmp_path, count, kept):
    listings = [("Thing", f"Aisle {number}", 500, 900) for number in range(count)]
    market = catalog_market(write(tmp_path / "shop", *listings))
    audit(market)
    assert len(market.category_names) == 1 + kept


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="none over 1,000,000"):
        catalog_market(write(tmp_path / "shop", ("Yacht", "", 1_000_000_01, 0)))
    monkeypatch.setattr(imported, "MAX_PRODUCTS", 3)
    with pytest.raises(ValueError, match="4 listings; the year takes at most 3"):
        catalog_market(write(tmp_path / "shop", *SHOP))
