"""The ten families of capabilities."""

from acworld_tasks.capabilities.families.discovery import DISCOVERY

FAMILIES = {
    family.name: family
    for family in (
        # In the order of their numbers.
        DISCOVERY,
    )
}
