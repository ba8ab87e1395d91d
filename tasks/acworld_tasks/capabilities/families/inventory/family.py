"""The family that this package's modules add their capabilities to."""

from acworld_tasks.capabilities.family import Family

INVENTORY = Family("inventory", 6, "Act on stock, prices and shipments as they are now.")
