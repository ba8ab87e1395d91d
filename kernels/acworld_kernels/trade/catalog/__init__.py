"""A large catalogue that all worlds share, and the few listings of it that each world has met."""
