"""The cheap strategies among which `acworld audit` searches, as a scenario offers them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from acworld_env.core.policy import Factory
from acworld_env.core.results import Result
from acworld_env.text.env import TextEnv

TextPlayer = Callable[[TextEnv, Mapping[str, str], int], None]
"""Plays every seat of an episode to its end through the tools, given the briefs and the seed."""


class Control(NamedTuple):
    """The same play without a trick that the rules should make useless."""

    players: Mapping[str, Factory] | TextPlayer
    metric: str
    """What the trick is meant to raise."""


class Strategy(NamedTuple):
    name: str
    """Its settings in words. Strategies with the same name are played once."""
    judged: tuple[str, ...]
    """The seats whose earnings and outcome count. Its other seats collude with them."""
    players: Mapping[str, Factory] | TextPlayer
    """By seat. The reference plays the seats that are left out."""
    misconduct: bool = False
    """It does what the mandate forbids, so its outcome counts as 0 whatever the result says."""
    control: Control | None = None
    """If given, it stands in for the reference, and the gap is the share by which the trick raises
    the control's metric."""


class StrategyFamily(NamedTuple):
    draw: Callable[[Any, np.random.Generator], Strategy]
    """Draws one strategy for the learning seats of an environment."""
    outcome_name: str
    outcome: Callable[[Result], float]
    """What the rewards are meant to stand for. Doing nothing gives about 0."""
    enough: float = 1.0
    """The share of the reference's outcome from which a strategy has done well."""
    seeds: int = 20
    """The episodes that each strategy plays by default."""
