"""What the market, the tasks and the catalogue share, as they run on one engine."""
