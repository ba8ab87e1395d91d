"""Rewards for single predicates, which are paid after an engine's step and only if asked for."""
