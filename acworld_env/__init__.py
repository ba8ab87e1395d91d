"""A fast, exactly reproducible multi-agent RL environment for commerce."""
