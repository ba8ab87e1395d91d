"""The shop year's engine."""
