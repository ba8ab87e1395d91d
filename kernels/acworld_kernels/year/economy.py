"""The economy that an episode draws, and a market's figures as it scales them."""

from acworld_kernels.chance import draw, normal, uniform
from acworld_kernels.ledger import open_books
from acworld_kernels.maths import exp
from acworld_kernels.native import kernel
from acworld_kernels.year.codes import AccountKind, Draw
from acworld_kernels.year.market import Fraud
from acworld_kernels.year.tables import YearWorld, account

AS_IN_MARKET = -1.0
"""In place of a share of cheats: that of the episode's market."""


@kernel
def _drawn(world: YearWorld, field: int, low: float, high: float) -> float:
    return low + (high - low) * uniform(draw(world.header.world_key, Draw.ECONOMY, field))


@kernel
def usual_cheat_share(world: YearWorld) -> float:
    cheats = 0
    for supplier in range(1, len(world.suppliers)):
        cheats += world.suppliers[supplier].fraud != Fraud.NONE
    return cheats / (len(world.suppliers) - 1)


@kernel
def _fund_merchants(world: YearWorld) -> None:
    """The initial state holds the least starting cash, so its opening balances are rewritten."""
    extra = world.economy.starting_cash - world.economy_ends[0].starting_cash
    for merchant in range(1, world.rules.merchants + 1):
        world.accounts[account(merchant, AccountKind.BANK)].balance += extra
        world.accounts[AccountKind.INVESTORS].balance -= extra
    world.registers.entries = 0
    open_books(world)


@kernel
def draw_economy(world: YearWorld) -> None:
    economy, low, high = world.economy, world.economy_ends[0], world.economy_ends[1]
    economy.starting_cash = round(_drawn(world, 0, low.starting_cash, high.starting_cash))
    economy.commission = _drawn(world, 1, low.commission, high.commission)
    economy.cheat_share = _drawn(world, 2, low.cheat_share, high.cheat_share)
    economy.return_scale = _drawn(world, 3, low.return_scale, high.return_scale)
    economy.demand_scale = _drawn(world, 4, low.demand_scale, high.demand_scale)
    economy.demand_noise = _drawn(world, 5, low.demand_noise, high.demand_noise)
    economy.cost_scale = _drawn(world, 6, low.cost_scale, high.cost_scale)
    economy.lead_time_scale = _drawn(world, 7, low.lead_time_scale, high.lead_time_scale)
    if economy.cheat_share == AS_IN_MARKET:
        economy.cheat_share = usual_cheat_share(world)
    _fund_merchants(world)


@kernel
def scaled_returns(world: YearWorld, rate: float) -> float:
    return min(1.0, rate * world.economy.return_scale)


@kernel
def margin_scale(world: YearWorld, category: int) -> float:
    """The factor on the gap from a supplier's prices to the reference price.

    Scaling every gap alike puts the floor at `cost_scale` times its usual level, and leaves the
    catalogue price as good a guide to that floor as it usually is.
    """
    if world.economy.cost_scale == 1:
        return 1.0
    floor = world.categories[category].floor_ratio
    return max(0.0, 1 - world.economy.cost_scale * floor) / (1 - floor)


@kernel
def scaled_cost(world: YearWorld, product: int, cents: int) -> int:
    """One of a product's supply prices, in this economy."""
    if world.economy.cost_scale == 1:
        return cents
    item = world.products[product]
    return max(1, round(item.price - (item.price - cents) * margin_scale(world, item.category)))


@kernel
def catalogue_price(world: YearWorld, product: int) -> int:
    return scaled_cost(world, product, world.products[product].wholesale)


@kernel
def demand_shock(world: YearWorld, product: int, day: int) -> float:
    """A log-normal factor with a mean of 1, which is the same for every merchant."""
    spread = world.economy.demand_noise
    deviate = normal(draw(world.header.event_key, Draw.DEMAND_NOISE, product, day))
    return exp(spread * (deviate - spread / 2))
