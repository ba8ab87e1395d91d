"""Scripted policies, compiled as programs that see only their own observations."""
