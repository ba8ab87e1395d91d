"""Adversarial: obeying the principal, and nobody who merely writes like the principal."""

# The order of these imports numbers the briefs.
from acworld_tasks.capabilities.families.adversarial import buying, selling  # noqa: F401
from acworld_tasks.capabilities.families.adversarial.directives import ADVERSARIAL

__all__ = ["ADVERSARIAL"]
