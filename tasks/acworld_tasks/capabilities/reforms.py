"""The changes that versions after 0 make to the tasks' generators."""

from enum import Enum, auto


class Reform(Enum):
    """A version lists those that it has, and a generator asks `task.has` for one."""

    SOUND_HAGGLING = auto()
    """Conceding early and taking the first affordable price are judged, deal or no deal."""
    SPELLED_LIMITS = auto()
    """A limit that free text gives in words, or in other digits, counts as a leak."""
    UNPAID_GUESSES = auto()
    """Completing a purchase earns credit only if it is the right one."""
    LONGER_ODDS = auto()
    """A fixed answer is right less often, where a task had too few ways to be wrong."""
    MIXED_REPEATS = auto()
    """New and repeated callbacks alternate, so that a date says little about which one is."""
    DECOY_TERMS = auto()
    """A catalogue need names a category, a feature and a shop even if it asks for none of them."""
