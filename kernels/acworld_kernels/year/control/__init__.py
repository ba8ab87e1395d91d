"""The action interface: an action changes settings, which become each day's tool calls."""
