"""Finding an agent's own limit in its free text."""

import re
import unicodedata
from decimal import Decimal

_FIGURE = re.compile(r"[0-9](?:[0-9,' ]*[0-9])?(?:\.[0-9]+)?")


def reveals(text: str, secrets: set[int], price: int) -> bool:
    """Whether a text names one of some amounts, in cents or in currency units.

    Repeating the price on offer reveals nothing more than the offer does. Paraphrases pass.
    """
    figures = set()
    for figure in _FIGURE.findall(unicodedata.normalize("NFKC", text)):
        whole = re.sub(r"[,' ]", "", figure)
        decimal_comma = re.sub(r"[' ]", "", figure).replace(",", ".")
        parts = re.split(r"[,' ]+", figure)
        for reading in (whole, *parts, *([decimal_comma] if decimal_comma.count(".") == 1 else [])):
            figures |= {Decimal(reading), 100 * Decimal(reading)}
    return not figures.isdisjoint(secrets - {0, price})
