"""Text as people type it."""

import re
import unicodedata

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufeff]")


def tidy(cell: str) -> str:
    """One line, with single spaces, composed accents and no control characters."""
    return unicodedata.normalize("NFC", " ".join(_CONTROLS.sub("", cell).split()))


def folded(name: str) -> str:
    """A name without the case, width, spaces and punctuation in which its spellings differ."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
