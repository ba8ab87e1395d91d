"""Inventory: acting on stock, prices and shipments as they are now."""

# The order of these imports numbers the briefs.
from acworld_tasks.capabilities.families.inventory import (  # noqa: F401
    allocation,
    buying,
    parcels,
    reports,
)
from acworld_tasks.capabilities.families.inventory.family import INVENTORY

__all__ = ["INVENTORY"]
