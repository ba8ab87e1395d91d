"""Small networks and a compact PPO. Training needs the `train` extra, and playing does not."""
