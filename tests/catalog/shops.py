"""Small imported catalogues."""

from itertools import product

from acworld_tasks.catalog.stored import UNLIMITED, StoredCatalog, save_catalog


def saved(path, rows):
    """Each row is a title, variant, category, merchant, price and stock."""
    columns = ("titles", "variants", "categories", "merchants", "prices", "stock")
    given = dict(zip(columns, map(list, zip(*rows, strict=True)), strict=True))
    rest = {"skus": "", "products": 0, "costs": 0, "published": True}
    rest = {column: [value] * len(rows) for column, value in rest.items()}
    save_catalog(StoredCatalog(format=1, currency="", **given, **rest), path)
    return path


def shop_rows(markup=0):
    goods = ("Mug", "Teekanne", "Чашка", "Bowl", "Plate", "Jug")
    kinds = product(goods, ("Plain", "Fine", '"Best" <b>'), ("Small", "Large"))
    return [
        (
            f"{style} {good}",
            size,
            ("Kitchen", "Gifts", "")[number % 3],
            ("Ash", "Birch")[number // 2 % 2],
            500 + number * 137 % 900 + markup,
            (UNLIMITED, 3, 8, 0, 5)[number % 5],
        )
        for number, (good, style, size) in enumerate(kinds)
    ]
