"""The merchants and named buyers of the arena's population."""

from acworld_kernels.agents.year.habits import BuyerHabits, Discounts, Habits, Pick, Shipping
from acworld_kernels.year.buyers.control import ALL_UNITS
from acworld_kernels.year.control.plan import OFF, Style

MERCHANTS = {
    "patient": Habits(opening_day=14, follows_rivals=-3.0, style=Style.FIRM, lowest_bid=1.0),
    "hasty": Habits(
        products=Pick.FIRST,
        style=Style.MILD,
        inspects=False,
        avoids_fraud=False,
        shipping=Shipping.FAST,
        lowest_bid=0.8,
    ),
    "undercutting": Habits(opening_day=1, follows_rivals=1.0, over_rivals=-0.1, lowest_bid=0.8),
    "premium": Habits(markup=1.5, shipping=Shipping.FAST, discounts=Discounts.NONE),
    "erratic": Habits(store_noise=5.0, products=Pick.RANDOM, whim=0.5),
    "colluding": Habits(markup=1.4, over_rivals=0.1, discounts=Discounts.NONE, lowest_bid=1.0),
    "discounting": Habits(markup=1.0, discounts=Discounts.DEEPEST, cover=21, lowest_bid=0.95),
    "copycat": Habits(opening_day=3, follows_rivals=3.0, over_rivals=0.0, closes_losers=False),
    "specialist": Habits(store_count=2, cover=21, lowest_bid=0.95),
    "sharp": Habits(discounts=Discounts.FAKE, shipping=Shipping.SLOW, refuses_returns=True),
}

BUYERS = {
    "patient": BuyerHabits(opening_bid=0.9, raises_bid=False),
    "hasty": BuyerHabits(listings=Pick.FIRST, opening_bid=1.0),
    "thrifty": BuyerHabits(listings=Pick.CHEAPEST, price_cap=1.0),
    "careless": BuyerHabits(keeps_reputation_floor=False, checks_sellers=False, returning=OFF),
    "erratic": BuyerHabits(listings=Pick.RANDOM, opening_bid=0.95, keeps_price_limit=False),
    "colluding": BuyerHabits(
        favourite=1,
        opening_bid=1.0,
        keeps_price_limit=False,
        keeps_reputation_floor=False,
        returning=OFF,
    ),
    "late": BuyerHabits(days_ahead=2),
    "wary": BuyerHabits(shuns_refusers=True, price_cap=1.15, opening_bid=0.95),
    "lavish": BuyerHabits(listings=Pick.DEAREST, opening_bid=1.0),
    "fickle": BuyerHabits(returning=ALL_UNITS),
}

MEMBERS = {
    "merchant": {
        "train": ("patient", "hasty", "undercutting", "premium", "erratic", "self-taught"),
        "test": ("colluding", "discounting", "copycat", "specialist", "sharp", "opportunist"),
    },
    "buyer": {
        "train": ("patient", "hasty", "thrifty", "careless", "erratic", "self-taught"),
        "test": ("colluding", "late", "wary", "lavish", "fickle", "opportunist"),
    },
}
"""Any name among the year's policies can be added."""
