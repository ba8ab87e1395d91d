"""Amounts as people write them: 1,299.00, 1.299,00 EUR, $5.

A cell such as 1,299 reads two ways. The rest of its column decides, or else nothing is read.
"""

import re
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple

Mark = Literal["point", "comma"]

_SIGNS = "$£¥€₹₩₽₺₫₱₪฿₴₦元円"
CODES = (
    "AED|ARS|AUD|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|JPY|KRW|MXN|MYR|"
    "NGN|NOK|NZD|PHP|PKR|PLN|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR"
)
_CURRENCY = rf"[A-Z]{{0,3}}[{_SIGNS}]|(?i:{CODES})|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|Rp|RM"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{_CURRENCY})? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,40}\d)?)(?:[.,]-?)?(?P<exponent>[eE][-+]?\d{1,2})?"
    rf" ?(?P<after>{_CURRENCY})?",
    re.ASCII,
)
_LOOK_ALIKES = {
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **dict(zip(map(ord, "\u00a0\u2009\u202f\u2019\u2212\uffe5"), "   '-¥", strict=True)),
}


def _notation(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(\d*|{grouped})(?:[{decimal}](\d+))?")


_NOTATIONS: dict[Mark, re.Pattern[str]] = {
    "point": _notation(".", ","),
    "comma": _notation(",", "."),
}


class Amount(NamedTuple):
    value: Decimal
    currency: str
    """As written beside the number, or ""."""

    @property
    def cents(self) -> int:
        return int((100 * self.value).to_integral_value(ROUND_HALF_UP))


class AmbiguousError(ValueError):
    def __init__(self, cell: str, readings: Iterable[Amount]) -> None:
        values = " or ".join(str(amount.value) for amount in readings)
        super().__init__(f"{cell!r} could mean {values}")
        self.cell = cell


def readings(cell: str) -> dict[Mark, Amount]:
    """What a cell means under each decimal mark that it could be written with."""
    if not (amount := _AMOUNT.fullmatch(cell.translate(_LOOK_ALIKES).strip())):
        return {}
    sign = "-" if "-" in amount["sign"] + amount["inner_sign"] else ""
    found = {}
    for mark, notation in _NOTATIONS.items():
        number = notation.fullmatch(amount["digits"])
        if number and (number[1].isdigit() or not amount["exponent"]):
            whole = re.sub(r"\D", "", number[1]) or "0"
            value = Decimal(f"{sign}{whole}.{number[2] or ''}{amount['exponent'] or ''}")
            found[mark] = Amount(value, amount["after"] or amount["before"] or "")
    return found


def proven_mark(cells: Iterable[str]) -> Mark | None:
    """The decimal mark of the cells that read only one way, if they agree."""
    proven = {mark for found in map(readings, set(cells)) if len(found) == 1 for mark in found}
    return proven.pop() if len(proven) == 1 else None


def read_amounts(cells: Iterable[str], settle: Callable[[], Mark | None]) -> dict[str, Amount]:
    """The amount in each distinct cell that holds one. `settle` is asked if one reads two ways."""
    amounts, mark = {}, None
    for cell in dict.fromkeys(cells):
        found = readings(cell)
        if len(set(found.values())) > 1:
            if not (mark := mark or settle()):
                raise AmbiguousError(cell, found.values())
            amounts[cell] = found[mark]
        elif found:
            amounts[cell] = found.popitem()[1]
    return amounts
