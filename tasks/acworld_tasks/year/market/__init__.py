"""The year's market: generated, loaded from E-Commerce Bench's files, or made of a catalogue."""

from acworld_tasks.year.market.build import Market
from acworld_tasks.year.market.generate import generate_market
from acworld_tasks.year.market.imported import catalog_market
from acworld_tasks.year.market.load import load_market

__all__ = ["Market", "catalog_market", "generate_market", "load_market"]
