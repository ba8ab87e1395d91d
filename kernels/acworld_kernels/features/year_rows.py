"""The inputs of a merchant's network. Stored weights depend on the columns' order."""

from typing import Annotated

from acworld_kernels.schema import Block, Feature, Int8, Row, Table
from acworld_kernels.year import views
from acworld_kernels.year.control.plan import CANDIDATES, MARKUPS, SHORTLIST
from acworld_kernels.year.market import STORE_TYPES

PRICE_LEVELS = len(MARKUPS) - 2
"""Without the first choice, which keeps the price, and the last, which stops sales."""


class ShopFeatures(Row):
    cash_reserve: Feature
    margin_floor: Feature
    sales_target: Feature
    over_exposure: Feature
    over_reserve: Feature
    season: Annotated[Table[Feature], 4]
    """The sine and cosine of the time of year, and of twice that."""
    days_left: Feature
    ending: Feature
    starting: Feature
    until_promotion: Feature
    promotion_near: Feature
    promotion_lift: Feature
    bank: Feature
    wallet: Feature
    escrow: Feature
    stock: Feature
    sales: Feature
    overdrawn: Feature
    late: Feature
    withdrawing: Feature
    inspecting: Feature
    paying_fees: Feature
    refusing_returns: Feature
    lowest_bid: Feature
    reserve: Feature
    rivals: Feature


class StoreFeatures(Row):
    store_type: Annotated[Table[Feature], STORE_TYPES]
    shipping: Annotated[Table[Feature], 3]
    is_open: Feature
    reputation: Feature
    event_delay: Feature
    discount: Feature
    season: Feature
    next_season: Feature
    event_demand: Feature


class GoodsFeatures(Row):
    """What store types and products share."""

    price: Feature
    volume: Feature
    margin: Feature
    return_rate: Feature
    freight: Feature
    appeal: Feature


class ProductFeatures(Row):
    goods: GoodsFeatures
    storage: Feature
    category_appeal: Feature
    siblings: Feature


class SlotFeatures(Row):
    earning: Feature
    present: Feature
    product: ProductFeatures
    markup: Feature
    price_level: Annotated[Table[Feature], PRICE_LEVELS]
    cover: Feature
    style: Feature
    cost: Feature
    has_cost: Feature
    in_stock: Feature
    months_held: Feature
    held: Feature
    pace: Feature
    profit: Feature
    trial: Feature
    trial_days: Feature
    shunned: Feature
    rival_markup: Feature


class TypeFeatures(Row):
    goods: GoodsFeatures
    daily_cost: Feature
    season: Feature
    mine: Feature
    rivals: Feature
    store_type: Annotated[Table[Feature], STORE_TYPES]


class CandidateFeatures(Row):
    product: ProductFeatures
    current: Feature


class SupplierFeatures(Row):
    current: Feature
    heard: Feature
    pitch: Feature
    wants_fee: Feature
    used: Feature
    orders: Feature
    saving: Feature
    short: Feature
    returns: Feature


class Shop(Row):
    features: ShopFeatures
    horizon: Feature
    """Falls to 0 as the episode ends."""


class StoreSlot(Row):
    features: StoreFeatures


class OpenStore(Row):
    store: int


class ProductSlot(Row):
    features: SlotFeatures
    earning: Feature
    """Its margin on an ordinary day's sales."""


class ActiveHead(Row):
    """An action head that has a choice to make."""

    sample: int
    head: int
    owner: int
    """Its row among the shops, the store slots or the product slots."""
    allowed: int
    """A bit for each choice."""


class TypeRows(Row):
    features: Annotated[Table[TypeFeatures], STORE_TYPES]


class CandidateRows(Row):
    features: Annotated[Table[CandidateFeatures], CANDIDATES]


class SupplierRows(Row):
    features: Annotated[Table[SupplierFeatures], SHORTLIST]


class Filled(Row):
    """The rows written so far, by table."""

    shops: int
    store_slots: int
    open_stores: int
    product_slots: int
    type_rows: int
    candidate_rows: int
    supplier_rows: int
    product_heads: int
    supplier_heads: int
    cover_heads: int
    style_heads: int
    price_heads: int
    store_heads: int
    store_settings: int
    shop_settings: int


class MerchantSeat(Block):
    acting: Table[Int8]
    mandate: views.MandateView
    status: views.StatusView
    types: Table[views.TypeView]
    stores: Table[views.StoreView]
    slots: Table[views.SlotView]
    candidates: Table[views.CandidateView]
    suppliers: Table[views.SupplierView]
    action_mask: Table[Int8]
    first_heads: Table[int]
    """By `Head`, where that kind starts in the action."""
    first_choices: Table[int]
    """And in the mask."""
    filled: Filled
    shops: Table[Shop]
    store_slots: Table[StoreSlot]
    open_stores: Table[OpenStore]
    product_slots: Table[ProductSlot]
    """Of open stores only."""
    type_rows: Table[TypeRows]
    """What each of `store_heads` chooses among. The next two are for products and suppliers."""
    candidate_rows: Table[CandidateRows]
    supplier_rows: Table[SupplierRows]
    product_heads: Table[ActiveHead]
    supplier_heads: Table[ActiveHead]
    cover_heads: Table[ActiveHead]
    style_heads: Table[ActiveHead]
    price_heads: Table[ActiveHead]
    store_heads: Table[ActiveHead]
    store_settings: Table[ActiveHead]
    shop_settings: Table[ActiveHead]
