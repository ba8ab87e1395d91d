"""The docstrings of an enum's members, for use in prompts."""

import threading
from collections.abc import Mapping
from functools import cache

from acworld_kernels.schema import Code, descriptions

_PARSING = threading.Lock()
"""Some releases of Python raise a SystemError if two threads parse source at once."""


@cache
def meanings(codes: type[Code]) -> Mapping[str, str]:
    """By member name. It is safe to call from several threads."""
    with _PARSING:
        return descriptions(codes)
