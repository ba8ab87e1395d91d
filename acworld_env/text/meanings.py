"""What the members of a code mean, in the words of their declarations."""

import threading
from collections.abc import Mapping
from functools import cache

from acworld_kernels.schema import Code, descriptions

_PARSING = threading.Lock()
"""Some releases of Python raise a SystemError if two threads parse source at once."""


@cache
def meanings(codes: type[Code]) -> Mapping[str, str]:
    """By name. Episodes that are played in threads may all ask."""
    with _PARSING:
        return descriptions(codes)
