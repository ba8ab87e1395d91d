"""Environments, batches, spaces, rewards and results. No particular policy, network or text."""
