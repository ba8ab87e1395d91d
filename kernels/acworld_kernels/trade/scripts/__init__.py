"""Scripted counterparties. They submit commands like anyone else."""
