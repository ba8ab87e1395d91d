"""Small networks and a compact PPO. All but the `*_inputs` modules need the `train` extra."""
