"""Scenarios: options, mandates and the generators of markets, tasks and catalogues."""
