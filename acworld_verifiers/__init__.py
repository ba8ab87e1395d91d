"""The taskset `acworld-verifiers`. verifiers finds a plugin only as a top-level package."""

from acworld_env.integrations.verifiers import CommerceTaskset, OneTurnHarness, SharedWorldEnv

__all__ = ["CommerceTaskset", "OneTurnHarness", "SharedWorldEnv"]
