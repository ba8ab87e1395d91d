"""Playing a policy over many seeds, and summarising how it did."""

from acworld_env.evaluation.playing import (
    Fixture,
    PolicyName,
    evaluate,
    evaluate_fixtures,
    play,
    suite_fixtures,
)
from acworld_env.evaluation.summary import Evaluation, Interval, episode_rows

__all__ = [
    "Evaluation",
    "Fixture",
    "Interval",
    "PolicyName",
    "episode_rows",
    "evaluate",
    "evaluate_fixtures",
    "play",
    "suite_fixtures",
]
