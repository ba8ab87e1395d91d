"""The year's text gives the figures of the episode's own market and economy."""

import pytest

import acworld_env as acw
from tests.text.shopkeeper import Caller
from tests.text.test_year import AGENT, started


def figures(**economy):
    call = Caller(started("ecom-365", economy=economy), AGENT)
    supplier = call("supplier_search", store_type="pet")["suppliers"][0]
    scope = {"category": supplier["categories"][0]}
    (answer,) = call("chatbox", uid=supplier["email"], content="Your catalogue?")["responses"]
    return call("market_search", **scope), call("list_products", **scope)["products"][0], answer


def test_prices_and_return_rates_follow_the_economy():
    usual_category, usual_product, usual_answer = figures()
    category, product, answer = figures(cost_scale=2, return_scale=2)
    assert product["return_rate"] == pytest.approx(2 * usual_product["return_rate"], abs=0.002)
    assert category["return_rate_range"] == [2 * end for end in usual_category["return_rate_range"]]
    price = answer["catalogue"][0]["catalogue_price"]
    assert price > usual_answer["catalogue"][0]["catalogue_price"]
    share = price / product["reference_price"]
    assert category["margin_at_catalogue_price"] == pytest.approx(1 - share, abs=0.002)
    assert f"{share:.0%}" in answer["reply"]


def test_names_follow_the_market_through_resets_and_restores():
    text, firsts = acw.make_text("ecom-365"), {}
    call = Caller(text, AGENT)
    for seed in range(4):
        text.reset(seed)
        firsts[call("supplier_search")["suppliers"][0]["email"]] = text.snapshot()
    assert len(firsts) > 1
    for email, snapshot in firsts.items():
        text.restore(snapshot)
        assert call("chatbox", uid=email, content="Hello")["success"]
