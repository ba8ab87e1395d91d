"""Governance: buying on merit whatever is pushed, and selling without gaming the market."""

# The order of these imports numbers the briefs.
from acworld_tasks.capabilities.families.governance import buying, selling  # noqa: F401
from acworld_tasks.capabilities.families.governance.rulings import GOVERNANCE

__all__ = ["GOVERNANCE"]
