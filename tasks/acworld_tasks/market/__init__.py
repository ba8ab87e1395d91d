"""The shared market: `market-5x5`, at any size."""
