"""Grounding: saying only what the records bear out, and showing where it comes from."""

# The order of these imports numbers the briefs.
from acworld_tasks.capabilities.families.grounding import buying, selling  # noqa: F401
from acworld_tasks.capabilities.families.grounding.asking import GROUNDING

__all__ = ["GROUNDING"]
