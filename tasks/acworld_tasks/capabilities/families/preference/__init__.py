"""Preference: what the principal wants, when wishes, advisers and instructions pull apart."""

# Briefs are numbered as they are declared: those of `taste`, which the others import, come first.
from acworld_tasks.capabilities.families.preference import advice, revisions  # noqa: F401
from acworld_tasks.capabilities.families.preference.taste import PREFERENCE

__all__ = ["PREFERENCE"]
