"""The generated catalogue."""

import hashlib

import numpy as np
import pytest

import acworld_env as acw
from acworld_kernels.trade.catalog.tables import Facet
from acworld_tasks.catalog.generate import generate_catalog
from acworld_tasks.catalog.names import GOODS


def test_its_bytes_are_frozen():
    catalog, digest = generate_catalog(20_000, 0), hashlib.sha256()
    index = [catalog.tables[name] for name in ("posting_starts", "postings")]
    for table in (catalog.articles, *index, catalog.title_words):
        digest.update(table.tobytes())
    assert digest.hexdigest()[:16] == "fbda74fb570abfbc"


def test_it_is_as_untidy_as_a_real_one():
    articles = generate_catalog(20_000, 0).articles[1:]
    assert 0.05 < np.mean(articles["stock"] == 0) < 0.2
    assert 0.02 < np.mean(articles["category"] == 0) < 0.1
    assert 0.1 < np.mean(articles["attributes"] == 0) < 0.3
    assert 0.3 < np.mean(np.bincount(articles["title"])[articles["title"]] > 1) < 0.7
    for column, skew in (("shop", 20), ("category", 2)):
        sizes = np.bincount(articles[column])[1:]
        assert sizes.max() > skew * sizes.min() > 0
    assert articles["price"][0] > 1
    assert (np.diff(articles["price"]) >= 0).all()


def test_names_are_distinct_and_in_order():
    catalog = generate_catalog(20_000, 0)
    for names in (catalog.words, *(catalog.names[facet] for facet in Facet)):
        assert list(names) == sorted({*names})
    assert {len(goods.split()) for _, goods in GOODS.values()} == {10}


def test_each_split_has_its_own_and_each_is_made_once():
    train, again, test = (
        acw.make(f"catalog-{family}", listings=1000, split=split).scenario.catalog
        for family, split in (("discovery", "train"), ("grounding", "train"), ("grounding", "test"))
    )
    assert train is again
    assert train.title(1) != test.title(1)


@pytest.mark.parametrize("listings", [999, 10_000_001])
def test_sizes_out_of_range_are_refused(listings):
    with pytest.raises(ValueError, match="bad option listings"):
        acw.make("catalog-discovery", listings=listings)
