"""Small networks and a compact PPO. All modules but `saved` and `joined` need the `train` extra."""
