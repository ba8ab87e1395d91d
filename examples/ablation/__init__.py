"""Which reward teaches best? docs/reward-ablation.md has the method and the result."""
