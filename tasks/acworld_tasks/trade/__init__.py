"""What the shared market and the tasks have in common: both are levels of the trade engine."""
