"""The promotions and events of 2026, as many and as strong as E-Commerce Bench's."""

import datetime

from acworld_tasks.year.market.plan import EventPlan, PromotionPlan
from acworld_tasks.year.market.sectors import SECTORS

FIRST_DATE = datetime.date(2026, 1, 1)


def day_of(month: int, day: int) -> int:
    return (FIRST_DATE.replace(month=month, day=day) - FIRST_DATE).days


def date_of(day: int) -> str:
    return (FIRST_DATE + datetime.timedelta(day)).isoformat()


def _window(month: int, day: int, days: int) -> tuple[int, int]:
    return day_of(month, day), day_of(month, day) + days - 1


def _everywhere(delay: float) -> dict[str, float]:
    return dict.fromkeys(SECTORS, delay)


PROMOTIONS = (
    PromotionPlan("January Sale", [_window(1, 2, 6)], 2.0, 1.5),
    PromotionPlan("Lantern Market", [_window(2, 2, 9)], 1.8, 1.5),
    PromotionPlan("Spring Days", [_window(3, 5, 5)], 2.5, 1.8),
    PromotionPlan("Midsummer Festival", [_window(5, 30, 3), _window(6, 15, 6)], 3.0, 2.0),
    PromotionPlan("August Weekend", [_window(8, 7, 3)], 2.0, 1.5),
    PromotionPlan("Harvest Fair", [_window(9, 5, 8)], 2.0, 1.5),
    PromotionPlan(
        "Double Eleven", [_window(10, 17, 2), _window(10, 24, 2), _window(10, 29, 15)], 3.5, 2.0
    ),
    PromotionPlan("Double Twelve", [_window(12, 7, 7)], 2.5, 1.8),
)

# fmt: off
EVENTS = (
    EventPlan("Blizzard", day_of(1, 19), 4,
              {"food_beverage": 2.0, "home_living": 1.4, "fashion": 0.4, "sports_outdoor": 0.2},
              _everywhere(2.5)),
    EventPlan("Chip plant outage", day_of(2, 24), 7,
              {}, {"appliance_digital": 4.0, "toys_entertainment": 4.0}),
    EventPlan("Fever season", day_of(4, 6), 7,
              {"daily_office": 2.5, "mother_baby": 1.4, "sports_outdoor": 0.4, "shoes_bags": 0.6},
              {"daily_office": 2.0}),
    EventPlan("Port closure", day_of(5, 13), 5, {}, _everywhere(5.0)),
    EventPlan("Heatwave", day_of(7, 13), 7,
              {"appliance_digital": 3.0, "food_beverage": 1.8, "sports_outdoor": 0.3},
              {"appliance_digital": 2.0}),
    EventPlan("Cosmetics scare", day_of(8, 17), 5, {"beauty": 0.4, "mother_baby": 0.7}, {}),
    EventPlan("Coastal floods", day_of(9, 21), 3,
              {"food_beverage": 2.4, "auto_hardware": 1.8, "fashion": 0.3, "shoes_bags": 0.3},
              _everywhere(3.0)),
    EventPlan("Stock market slide", day_of(10, 8), 7,
              {"appliance_digital": 0.5, "fashion": 0.6, "toys_entertainment": 0.6,
               "food_beverage": 1.2}, {}),
    EventPlan("Steel shortage", day_of(11, 23), 7,
              {}, {"appliance_digital": 3.0, "home_living": 3.0, "auto_hardware": 3.0}),
    EventPlan("Deep freeze", day_of(12, 17), 5,
              {"fashion": 2.0, "home_living": 2.4, "sports_outdoor": 0.3}, _everywhere(2.0)),
)
# fmt: on
