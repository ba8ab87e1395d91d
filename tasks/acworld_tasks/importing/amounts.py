"""Amounts as people write them: 1,299.00, 1.299,00 EUR, $5.

A cell such as 1,299 reads two ways. The rest of its column decides, or else nothing is read.
"""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple

Mark = Literal["point", "comma"]

_SIGNS = "$£¥€₹₩₽₺₫₱₪฿₴₦元円"
_CURRENCY = rf"[A-Z]{{0,3}}[{_SIGNS}]|[A-Z]{{3}}|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|Rp|RM"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{_CURRENCY})? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,40}\d)?)(?:[.,]-?)?(?P<exponent>[eE][-+]?\d{1,2})?"
    rf" ?(?P<after>{_CURRENCY})?",
    re.ASCII,
)
_LOOK_ALIKES = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}\N{MINUS SIGN}", "'-")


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
        super().__init__(f"{cell!r} could mean {' or '.join(str(it.value) for it in readings)}")
        self.cell = cell


def readings(cell: str) -> dict[Mark, Amount]:
    """What a cell means under each decimal mark that it could be written with."""
    text = unicodedata.normalize("NFKC", cell).translate(_LOOK_ALIKES).strip()
    if not (amount := _AMOUNT.fullmatch(text)):
        return {}
    sign = "-" if "-" in amount["sign"] + amount["inner_sign"] else ""
    found = {}
    for mark, notation in _NOTATIONS.items():
        if number := notation.fullmatch(amount["digits"]):
            whole = re.sub(r"\D", "", number[1]) or "0"
            value = Decimal(f"{sign}{whole}.{number[2] or ''}{amount['exponent'] or ''}")
            found[mark] = Amount(value, amount["after"] or amount["before"] or "")
    return found


def read_amounts(cells: Iterable[str], mark: Mark | None = None) -> dict[str, Amount]:
    """The amount in each distinct cell that holds one. `mark` settles those that read two ways."""
    options = {cell: found for cell in dict.fromkeys(cells) if (found := readings(cell))}
    proven = {only for found in options.values() if len(found) == 1 for only in found}
    if mark is None and len(proven) == 1:
        (mark,) = proven
    amounts = {}
    for cell, found in options.items():
        first, *others = dict.fromkeys(found.values())
        if not others:
            amounts[cell] = first
        elif mark is None:
            raise AmbiguousError(cell, found.values())
        else:
            amounts[cell] = found[mark]
    return amounts
