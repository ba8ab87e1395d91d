"""Hints for error messages."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MOST_LISTED = 24


def suggestion(word: object, known: Iterable[str]) -> str:
    """What to tell someone who typed a word that is not among the known ones."""
    known = list(known)
    if close := difflib.get_close_matches(str(word), known, n=1):
        return f"did you mean {close[0]!r}?"
    more = ", ..." if len(known) > _MOST_LISTED else ""
    return f"choose from {', '.join(known[:_MOST_LISTED])}{more}"


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around the import of an extra's packages: if one is missing, say how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        line = f'pip install ".[{extra}]"'
        message = f"{error.name} is not installed; run {line} in a clone of acworld_env"
        raise ModuleNotFoundError(message, name=error.name) from None
