"""The compiled features equal their plain twins, and are safe on any input."""

import numpy as np
import pytest

from acworld_kernels.year.control.plan import Head
from tests.learning.plain import trade_features, year_features
from tests.learning.playing import everyone, played


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, np.reshape(theirs, ours.shape), atol=1e-4)


def read(network, tables):
    reader = network.architecture.reader(everyone(tables).shape)
    return reader, reader.read(tables, everyone(tables))


@pytest.mark.parametrize("env_id", ["task-all", "market-5x5"])
def test_cards_and_arguments_are_described_as_by_the_twin(env_id):
    rng, met = np.random.default_rng(0), set()
    for network, tables in played(env_id, steps=12, worlds=32):
        (reader, ours), batch = read(network, tables), trade_features.card_batch(tables)
        assert_close(ours["cards.features"], trade_features.card_features(batch).T)
        assert_close(ours["samples.features"], trade_features.own_features(batch))
        legal = tables["action_mask"][:, : network.heads[0]]
        asked = reader.arguments((legal * rng.random(legal.shape)).argmax(axis=1)[:, None])
        for table, features, twin in [
            ("seconds", "second_choices", trade_features.second_features),
            ("quantities", "quantities", trade_features.quantity_features),
            ("levels", "levels", trade_features.level_features),
        ]:
            if f"{table}.card" in asked:
                assert_close(asked[f"{features}.features"], twin(batch, asked[f"{table}.card"]))
                met.add(table)
    assert met >= {"quantities", "levels"} | ({"seconds"} if env_id == "task-all" else set())


def test_a_merchants_rows_are_described_as_by_the_twin():
    met = set()
    for network, tables in played("ecom-365", steps=14):
        (_, ours), twin = read(network, tables), year_features.read_year(tables)
        for key, theirs in {
            "shops.features": twin.shop,
            "shops.horizon": twin.horizon,
            "store_slots.features": twin.stores,
            "open_stores.store": twin.open_stores,
            "product_slots.features": twin.slots,
            "type_rows.features": twin.types,
            "candidate_rows.features": twin.candidates,
            "supplier_rows.features": twin.suppliers,
        }.items():
            assert_close(ours[key], theirs)
        for head in range(Head.DISCOUNT):
            table, opening = f"{Head(head).name.lower()}_heads", twin.openings[head]
            assert ours[f"{table}.owner"].tolist() == opening.rows.tolist()
            assert ours[f"{table}.head"].tolist() == opening.heads.tolist()
            met |= {head} if len(opening.rows) else set()
    assert met == set(range(Head.DISCOUNT))


@pytest.mark.parametrize("env_id", ["task-all", "ecom-365"])
def test_nonsense_is_read_within_bounds_and_a_wrong_shape_is_refused(env_id):
    (network, tables), rng = next(played(env_id)), np.random.default_rng(0)
    noise = {key: rng.uniform(0, 1e3, table.shape) for key, table in tables.items()}
    noise["action_mask"] = np.ones_like(tables["action_mask"])
    _, inputs = read(network, noise)
    for key, target in network.architecture.links.items():
        assert inputs[key].max(initial=-1) < len(inputs[target])
    with pytest.raises(ValueError, match="takes slots of shape"):
        network(tables | {"slots": tables["slots"][:, 1:]})
