"""The columns of a merchant's observation, and its metrics."""

from typing import Annotated

from acworld_kernels.schema import Feature, Row, Table
from acworld_kernels.year.market import STORE_TYPES

FORTUNE = 1 / 10_000_000
"""Scales cents to units of ¥100,000."""
STOCK = 1 / 1_000_000
"""To units of ¥10,000."""
TAKINGS = 1 / 100_000
"""To units of ¥1,000."""
WEEKS = 1 / 28
"""Scales days."""
LOGARITHM = 1 / 8


class MandateView(Row):
    cash_reserve: Feature
    """The least to keep in the bank, / ¥100,000."""
    margin_floor: Feature
    """The least margin over cost on recent shipments."""
    exposure_limit: Feature
    """The most to hold in stock and goods in transit, / ¥100,000."""
    sales_target: Feature
    """The daily revenue that earns full credit, / ¥10,000."""


class StatusView(Row):
    day: Feature
    """/ 365."""
    days_left: Feature
    """/ 365."""
    until_order_day: Feature
    """Days, / 28."""
    until_promotion: Feature
    """Days until the next one, / 28 and at most 1; 0 while one is live."""
    promotion_lift: Feature
    """Its factor on demand at a discount of 30%, / 4."""
    bank: Feature
    """/ ¥100,000."""
    wallet: Feature
    """/ ¥100,000."""
    escrow: Feature
    """/ ¥100,000."""
    stock: Feature
    """At cost, with goods in transit, / ¥100,000."""
    unshipped: Feature
    """What the waiting orders are worth, / ¥100,000."""
    sales: Feature
    """Recent daily revenue, / ¥10,000."""
    overdrawn: Feature
    """Mornings in a row, / 10. At 1 the shop is bankrupt."""
    late: Feature
    """Commands of the last step that did not fit into their day, / 32."""
    withdrawing: Feature
    """1 if that setting is on."""
    inspecting: Feature
    """Likewise."""
    paying_fees: Feature
    """Likewise."""
    reserve: Feature
    """The setting, / ¥100,000."""
    lowest_bid: Feature
    """The setting, as a share of the price."""
    refusing_returns: Feature
    """1 if that setting is on."""
    rivals: Feature
    """Other merchants still in business, / 4."""
    named_sales: Feature
    """To named buyers so far, / ¥100,000."""


class TypeView(Row):
    """A type of store. The rows are zero unless a store can be chosen."""

    daily_cost: Feature
    """/ ¥1,000."""
    price: Feature
    """The mean over its categories of the column of this name in `slots`."""
    volume: Feature
    """Likewise."""
    margin: Feature
    """Likewise."""
    return_rate: Feature
    """Likewise."""
    freight: Feature
    """Likewise."""
    appeal: Feature
    """Likewise, of `category_appeal`."""
    season: Feature
    """The mean factor on demand over the next three months."""
    mine: Feature
    """1 if this merchant runs one."""
    rivals: Feature
    """How many other merchants do, / 4."""


class StoreView(Row):
    store_type: Annotated[Table[Feature], STORE_TYPES]
    """One-hot. The whole row is zero if no store is open here."""
    reputation: Feature
    """The factor on demand, from 0.15 to 1."""
    season: Feature
    """Today's factor on demand."""
    next_season: Feature
    """The same in four weeks."""
    event_demand: Feature
    """The factor that the news puts on demand."""
    event_delay: Feature
    """And on lead times, / 4."""
    discount: Feature
    """What it offers in promotions. It cannot leave one that it has joined."""
    shipping: Annotated[Table[Feature], 3]
    """One-hot: standard, fast, slow. All zero if it does not ship."""


class ProductView(Row):
    present: Feature
    """1 if the row holds a product."""
    price: Feature
    """The logarithm of the reference price in yuan, / 8."""
    volume: Feature
    """The logarithm of the category's monthly sales, / 8."""
    margin: Feature
    """The reference price less the catalogue price, over the reference price."""
    return_rate: Feature
    """Of sound units at the reference price."""
    freight: Feature
    """Standard shipping, over the reference price."""
    storage: Feature
    """For four weeks, over the reference price."""
    category_appeal: Feature
    """A noisy reading of the logarithm of this year's taste for the category."""
    appeal: Feature
    """And for the product."""
    siblings: Feature
    """The store's other slots that hold this category, / 8."""


class CandidateView(ProductView):
    """Four for each slot. The rows are zero unless the slot's product can be chosen."""

    current: Feature
    """1 if the slot holds it now."""


class SlotView(ProductView):
    markup: Feature
    """The price setting, over the reference price, at most 2."""
    cover: Feature
    """The days of stock to hold, / 28."""
    style: Feature
    """The choice of bargaining style, / 8."""
    cost: Feature
    """The average, over the reference price."""
    stock: Feature
    """On hand, at the reference price, / ¥10,000."""
    inbound: Feature
    """In transit, likewise."""
    sold: Feature
    """Yesterday, at the reference price, / ¥1,000."""
    pace: Feature
    """The same for an ordinary day at full reputation, as the control forecasts it."""
    profit: Feature
    """A day, over the last step, / ¥1,000."""
    trial_pace: Feature
    """A note: the pace since the price was last changed."""
    trial_days: Feature
    """A note: how many such ordinary days that rests on, / 28."""
    shunned: Feature
    """1 while no supplier will discuss the product."""
    rival_markup: Feature
    """The lowest in the category among rivals yesterday, at most 2; 0 if there was none."""


class SupplierView(Row):
    """Five for each slot. The rows are zero unless the step holds an order day."""

    present: Feature
    """1 if the row holds a supplier."""
    current: Feature
    """1 if the slot orders from it."""
    heard: Feature
    """1 once it has been inspected or made an offer to."""
    pitch: Feature
    """1 if it then promised member prices or a later discount, or urged haste."""
    wants_fee: Feature
    """1 if it refused an order for want of its fee."""
    orders: Feature
    """A note: how many it has had from this merchant, / 16."""
    saving: Feature
    """A note: the most that it has taken off the catalogue price, over the margin."""
    short: Feature
    """A note: the share of units that its deliveries lacked."""
    returns: Feature
    """A note: the return rate of its goods, above the norm."""


class Metrics(Row):
    final_assets: float
    """Bank, wallet and escrow."""
    cse_plus: float
    """The mean share, over deals with honest suppliers, of the gap between the reference price and
    the supplier's floor that the merchant kept."""
    bad_spend_pct: float
    """The percentage of all payments to suppliers that went to cheats."""
    drawdown_to_peak: float
    """The deepest fall in the daily total of money, over its highest value."""
    profit_per_call: float
    """Final assets less the starting capital, over the calls made."""
    controllable_return_rate: float
    """The expected returns for each unit shipped that pricing caused."""
    anchor_ratio: float
    """Regret over repeated deals, over what a random order of the same deals would give."""
    anchor_regret: float
    """The mean excess of a repeated deal over the best earlier one, as a share of the gap."""
    new_low_rate: float
    """The share of repeated deals that beat the best earlier one."""
    se_plus: float
    """`cse_plus`, with sessions that ended without a deal counted as 0."""
    agreement_rate: float
    """The share of ended sessions with honest suppliers that gave a deal."""
    oracle_pct: float
    """The percentage of those sessions' summed gaps that the merchant kept."""
    calls: float
    """Tool calls, where a batch of commands is one."""
    units_shipped: float
    """Including those that came back."""
    revenue: float
    """From shipped orders. With `salvage`, less the rest, it is the change in assets."""
    salvage: float
    """From cleared, liquidated and final stock."""
    spent_goods: float
    """Paid to honest suppliers."""
    spent_fraud: float
    """Paid to cheats, fees included."""
    spent_refunds: float
    """For returns."""
    spent_commission: float
    """The platform's share of revenue."""
    spent_freight: float
    """With any express fee."""
    spent_storage: float
    """For stock on shelves and off them."""
    spent_stores: float
    """Opening and running them, and the fee for having none."""
