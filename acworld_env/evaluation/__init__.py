"""Playing a policy over many seeds, and summarising how it did."""

from acworld_env.evaluation.playing import Fixture, evaluate, play
from acworld_env.evaluation.summary import Evaluation, Interval

__all__ = ["Evaluation", "Fixture", "Interval", "evaluate", "play"]
