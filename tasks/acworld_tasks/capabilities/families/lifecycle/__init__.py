"""Lifecycle: what happens to an order after it is paid for."""

from acworld_tasks.capabilities.families.lifecycle import buyers, merchants  # noqa: F401
from acworld_tasks.capabilities.families.lifecycle.sales import LIFECYCLE

__all__ = ["LIFECYCLE"]
