"""The shop year: its rules, markets and scenarios."""
