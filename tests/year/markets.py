"""What every market must satisfy, however it was made."""

import numpy as np

from acworld_kernels.concession import HONEST_TEMPERS
from acworld_kernels.schema import dtype, members
from acworld_kernels.year.market import STORE_TYPES, MarketWorld


def audit(market):
    tables = market.tables
    for name, table in tables.items():
        assert table.dtype == dtype(members(MarketWorld)[name].element)
        assert not table.flags.writeable and not any(table[:1].tobytes())
    types, categories = tables["store_types"], tables["categories"]
    products, suppliers = tables["products"][1:], tables["suppliers"][1:]
    assert len(types) == STORE_TYPES + 1
    for parents, child, owners in (
        (types, "category", categories["store_type"][1:]),
        (types, "product", products["store_type"]),
        (categories, "product", products["category"]),
        (categories, "supplier", suppliers["category"]),
    ):
        counts = parents[f"{child}_count"]
        assert np.array_equal(owners, np.repeat(np.arange(len(parents)), counts))
        assert np.array_equal(parents[f"first_{child}"][1:], 1 + np.cumsum(counts)[:-1])
    assert categories["product_count"][1:].all() and categories["supplier_count"][1:].all()
    ladder = [products[name] for name in ("floor", "raised_floor", "wholesale", "price")]
    assert ladder[0].min() >= 1 and (np.diff(ladder, axis=0) >= 0).all()
    assert suppliers["temper"].max() < HONEST_TEMPERS
    for table, names in (
        ("categories", market.category_names),
        ("products", market.product_ids),
        ("suppliers", market.supplier_emails),
        ("promotions", market.promotion_names),
    ):
        assert len(set(names)) == len(tables[table])
