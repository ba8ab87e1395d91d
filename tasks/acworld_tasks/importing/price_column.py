"""Which of an export's price columns is what a customer usually pays."""

import functools
import re
from collections.abc import Sequence

from acworld_tasks.importing.amounts import CODES, readings
from acworld_tasks.importing.text import folded

_SYNONYMS = {"€": "EUR", "£": "GBP", "US$": "USD", "₹": "INR", "元": "CNY", "RMB": "CNY"}
_SHARED_SIGNS = {"$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), "¥": ("CNY", "JPY")}
_IN_HEADING = re.compile(rf"[$£¥€₹]|\b(?:{CODES})\b")

_PASSED_OVER = {
    r"sale(?!s)|special|discount|promo|offer|angebot|sonder|rebaj|oferta|actie|aanbied|^reapris"
    r"|促销|セール": "a sale price",
    r"^net|net(to)?($|price|preis|[a-z]{3}$)|excl|exkl|ex(vat|tax)|without|ht$": "a net price",
    r"^(meta|attribut|variantmetafield)|metafields": "an add-on's field",
    r"unitprice|priceper|^(start|min|max|base)|minprice|rrp": "another kind of price",
}
"""Patterns for folded headings that give way to any other price column, in this order."""
_PREFERRED = (r"^variantprice$", r"r[eé]gul|normal|standard", r"gross|brutto|incl|inkl")
_BESIDE_PLAIN_PRICE = re.compile(r"retail|list|price */", re.IGNORECASE)


@functools.lru_cache(maxsize=256)
def currency_code(text: str, wanted: str | None = None) -> str:
    """A sign that several currencies share is taken for the wanted one, if that is among them."""
    code, other = (_SYNONYMS.get(each.upper(), each.upper()) for each in (text, wanted or ""))
    return other if other in _SHARED_SIGNS.get(code, ()) else code


def heading_currency(heading: str, wanted: str | None) -> str:
    found = _IN_HEADING.search(heading.upper().replace("_", " "))
    return currency_code(found[0], wanted) if found else ""


def choose_price(
    columns: Sequence[tuple[str, list[str]]], currency: str | None
) -> tuple[int, list[str]]:
    """The place of a heading and its cells, and a note for each column that was passed over."""
    rivals = {at: heading for at, (heading, cells) in enumerate(columns) if _has_price(cells)}
    passed: dict[str, str] = {}

    def narrow(to: Sequence[int], others_are: str) -> None:
        for at in [at for at in rivals if to and at not in to]:
            passed[rivals.pop(at)] = others_are

    codes = {at: heading_currency(heading, currency) for at, heading in rivals.items()}
    for code in (currency_code(currency), "") if currency else ():
        narrow([at for at in rivals if codes[at] == code], "not marked as in that currency")
    for pattern, what in _PASSED_OVER.items():
        narrow([at for at in rivals if not re.search(pattern, folded(rivals[at]))], what)
    if len(found := sorted({codes[at] for at in rivals} - {""})) > 1 and not any(
        folded(heading) in ("price", "variantprice") for heading in rivals.values()
    ):
        has = f"it has price columns in {', '.join(found)}"
        choose = (
            f"and none in {currency}" if currency else f"choose one, as in --currency {found[0]}"
        )
        raise ValueError(f"{has}; {choose}")
    for pattern in _PREFERRED:
        narrow([at for at in rivals if re.search(pattern, folded(rivals[at]))], "another price")
    if any(folded(heading) == "price" for heading in rivals.values()):
        narrow([at for at in rivals if not _BESIDE_PLAIN_PRICE.search(rivals[at])], "another price")
    if len({tuple(columns[at][1]) for at in rivals}) > 1:
        fullest = max(rivals, key=lambda at: sum(map(bool, columns[at][1])))
        raise ValueError(
            f"the price could be in column {' or '.join(map(repr, rivals.values()))}; "
            f'choose one, as in --column "price={rivals[fullest]}"'
        )
    place = next(iter(rivals), 0)
    taken = columns[place][0]
    return place, [f"Prices are from {taken!r}. {other!r} is {passed[other]}." for other in passed]


def _has_price(cells: list[str]) -> bool:
    return any(amount.value > 0 for cell in set(cells) for amount in readings(cell).values())
