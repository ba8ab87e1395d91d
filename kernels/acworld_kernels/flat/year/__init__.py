"""The flat view of the year and the arena."""
