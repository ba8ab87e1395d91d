"""The shared market, `market-5x5`."""

from dataclasses import replace

from acworld_env.scenarios.market.flat import flat_market
from acworld_env.scenarios.market.policies import MARKET_POLICIES
from acworld_env.scenarios.market.strategies import MARKET_STRATEGIES
from acworld_env.scenarios.payoffs import Payoffs
from acworld_env.scenarios.trade.parts import trade_parts
from acworld_env.scenarios.trade.text.dialect import TradeDialect

_PAYOFFS = Payoffs(
    "surplus",
    lambda row: row["surplus"],
    lambda rows: {"welfare": rows[0]["welfare"], "price": rows[0]["mean_price"]},
    "profit",
)
PARTS = replace(
    trade_parts(MARKET_POLICIES, TradeDialect, MARKET_STRATEGIES),
    flat=flat_market,
    payoffs=_PAYOFFS,
)
