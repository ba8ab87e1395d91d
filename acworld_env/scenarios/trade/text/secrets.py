"""Finding an agent's own limit in its free text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal

from acworld_env.scenarios.trade.text.figures import Gap, Number, numbers_in, tokens_of
from acworld_env.scenarios.trade.text.numerals import LANGUAGES

_FIGURE = re.compile(r"[0-9](?:[0-9,' ]*[0-9])?(?:\.[0-9]+)?")


def reveals(text: str, secrets: set[int], price: int, *, spelled: bool = True) -> bool:
    """Whether a text names one of some amounts, in cents or in currency units.

    Repeating the price on offer reveals nothing more than the offer does. Paraphrases pass.
    Without `spelled`, as in version 0 of an id, only plain figures count.
    """
    secrets = secrets - {0, price}
    if not secrets.isdisjoint(_plain_figures(text)):
        return True
    tokens = tokens_of(text) if spelled else []
    readings = (numbers_in(tokens, language) for language in LANGUAGES)
    return any(
        _spells(numbers, start, secret)
        for numbers in readings
        for start in range(len(numbers))
        for secret in secrets
    )


def _plain_figures(text: str) -> Iterator[Decimal]:
    for figure in _FIGURE.findall(unicodedata.normalize("NFKC", text)):
        whole = re.sub(r"[,' ]", "", figure)
        decimal_comma = re.sub(r"[' ]", "", figure).replace(",", ".")
        parts = re.split(r"[,' ]+", figure)
        for reading in (whole, *parts, *([decimal_comma] if decimal_comma.count(".") == 1 else [])):
            yield from (Decimal(reading), 100 * Decimal(reading))


def _spells(numbers: Sequence[Number], start: int, secret: int) -> bool:
    """Whether the numbers from one on give an amount's units and then its cents."""
    if start and numbers[start].gap == Gap.POINT:
        return False
    units, cents = divmod(secret, 100)
    if _ends_figure(numbers, _end_of(str(secret), numbers, start)):
        return True
    after = _end_of(str(units), numbers, start)
    if after is None:
        return False
    if not cents:
        whole = all(number.gap == Gap.MARKS for number in numbers[start + 1 : after])
        return whole and _ends_figure(numbers, after)
    decimal = after < len(numbers) and numbers[after].gap == Gap.POINT
    last = after + 1 >= len(numbers) or numbers[after + 1].gap == Gap.WORDS
    short = f"{cents:02}".rstrip("0") if decimal else str(cents)
    ways = {f"{cents:02}", short} if last or not decimal else {f"{cents:02}"}
    return any(_ends_figure(numbers, _end_of(way, numbers, after)) for way in ways)


def _end_of(digits: str, numbers: Sequence[Number], start: int) -> int | None:
    """Where some digits end, if the numbers from `start` give them one after another.

    Words may come only between single digits, so that unrelated figures are not run together.
    """
    for place in range(start, len(numbers)):
        number = numbers[place]
        parted = place > start and number.gap == Gap.WORDS
        if parted and len(number.digits) + len(numbers[place - 1].digits) > 2:
            break
        if not digits.startswith(number.digits):
            break
        if not (digits := digits.removeprefix(number.digits)):
            return place + 1
    return None


def _ends_figure(numbers: Sequence[Number], end: int | None) -> bool:
    """Whether no decimals follow that would make it another amount."""
    if end is None or end == len(numbers):
        return end is not None
    return numbers[end].gap != Gap.POINT or not numbers[end].digits.strip("0")
