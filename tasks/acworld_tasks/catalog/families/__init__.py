"""The four families of catalogue tasks."""

from acworld_tasks.catalog.families.discovery import DISCOVERY
from acworld_tasks.catalog.families.grounding import GROUNDING
from acworld_tasks.catalog.families.multi_item import MULTI_ITEM
from acworld_tasks.catalog.families.preference import PREFERENCE

__all__ = ["FAMILIES", "GROUNDING"]

FAMILIES = {family.name: family for family in (DISCOVERY, GROUNDING, PREFERENCE, MULTI_ITEM)}
