"""The changes that versions after 0 make to the tasks' generators."""

from enum import Enum, auto


class Reform(Enum):
    """A version lists those that it has, and a generator asks `task.has` for one."""

    SOUND_HAGGLING = auto()
    """Conceding early and taking the first affordable price are judged, deal or no deal."""
