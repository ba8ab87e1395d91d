"""The shared market: many buyers and merchants trading one good, period after period."""
