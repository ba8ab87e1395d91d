"""Small networks and a compact PPO. All but `saved` and `*_inputs` need the `train` extra."""
