import pytest

from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.cases_opening import Open
from tests.market.floor import Floor

BUYER, MERCHANT = "buyer_0", "merchant_0"


@pytest.fixture
def floor():
    return Floor(instance="paper", after_sales=True)


def surpluses(floor):
    results = floor.env.results()
    return [results[agent].metrics["surplus"] for agent in (BUYER, MERCHANT)]


def test_a_cancelled_unit_goes_to_another_buyer(floor):
    floor.quote(BUYER, MERCHANT)
    floor.pay(BUYER)
    floor.move(BUYER, Do.OPEN, Noun.ORDER, Open.CANCELLATION)
    floor.move(MERCHANT, Do.ACCEPT, Noun.CASE)
    floor.trade("buyer_4", MERCHANT)
    assert surpluses(floor) == [0, 110 - 76]


def test_a_return_and_its_refund_undo_the_trade_and_its_rewards(floor):
    floor.trade(BUYER, MERCHANT)
    floor.step()
    assert surpluses(floor) == [136 - 110, 110 - 76]
    floor.move(BUYER, Do.OPEN, Noun.ORDER, Open.RETURN)
    floor.move(BUYER, Do.ADVANCE, Noun.CASE)
    floor.move(MERCHANT, Do.ACCEPT, Noun.CASE)
    floor.move(MERCHANT, Do.ADVANCE, Noun.CASE)
    floor.move(MERCHANT, Do.OPEN, Noun.ORDER, Open.REFUND)
    assert surpluses(floor) == [0, 0]
    floor.finish()
    assert [floor.returns[BUYER], floor.returns[MERCHANT]] == pytest.approx([0, 0])
