"""The twelve store types, with the constants that E-Commerce Bench fixes for every market."""

from typing import NamedTuple

DAILY_COST = {1: 130_00, 2: 100_00, 3: 60_00}
"""In cents, by tier."""


class Sector(NamedTuple):
    name: str
    tier: int
    capacity: float
    demand_scale: float
    season: tuple[float, ...]


# fmt: off
SECTORS = {
    "food_beverage": Sector("Food and drink", 1, 658.56, 9,
        (1.3, 1.6, 1, 0.9, 0.9, 0.8, 1.1, 1.1, 1.3, 0.9, 0.6, 1.5)),
    "home_living": Sector("Home", 1, 4218.18, 6,
        (1, 0.9, 1.1, 1.1, 1, 1.2, 1, 1, 1, 1, 1.3, 1)),
    "daily_office": Sector("Everyday and office", 1, 1345.8, 4,
        (1, 1, 1, 1, 1, 1, 1, 1.1, 1.2, 1, 1, 1)),
    "auto_hardware": Sector("Motoring and hardware", 1, 19862.16, 4,
        (1, 0.9, 1.1, 1.1, 1, 1, 1, 1, 1, 1, 1.1, 1)),
    "appliance_digital": Sector("Appliances and electronics", 2, 13.959, 0.6,
        (1, 0.9, 1, 1, 1, 1.3, 0.9, 1, 1, 1, 1.4, 1.1)),
    "fashion": Sector("Fashion", 2, 224.37, 4,
        (0.75, 0.7, 1, 0.95, 0.85, 1, 0.8, 0.8, 0.95, 0.85, 1.55, 0.85)),
    "shoes_bags": Sector("Shoes and bags", 2, 127.2, 0.2,
        (0.9, 0.8, 1.1, 1.1, 1, 1.2, 0.9, 0.9, 1, 1, 1.4, 1)),
    "mother_baby": Sector("Parent and baby", 2, 44.0154, 0.8,
        (1, 1, 1, 1, 1.1, 1.2, 1, 1, 1.1, 1, 1.2, 1)),
    "beauty": Sector("Beauty", 3, 21.78, 1.5,
        (1, 1, 1.3, 1, 1, 1.2, 1, 1, 1, 1, 1.3, 1)),
    "sports_outdoor": Sector("Sport and outdoors", 3, 41.16, 1.5,
        (0.8, 0.8, 1, 1.2, 1.3, 1.2, 1.3, 1.2, 1, 1, 1, 0.8)),
    "pet": Sector("Pets", 3, 91.2, 0.75,
        (1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1.1, 1)),
    "toys_entertainment": Sector("Toys and games", 3, 23.28, 1.5,
        (1.2, 1, 1, 1, 1.1, 1.2, 1.1, 1, 1, 1, 1.7, 1.3)),
}
"""By id, in the order of their rows, from row 1."""
# fmt: on

SECTOR_ROWS = {sector: row for row, sector in enumerate(SECTORS, start=1)}
