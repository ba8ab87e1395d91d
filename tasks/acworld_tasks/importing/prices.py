"""An export's amounts. Wherever a guess could change a price, it is refused."""

import re
from collections import Counter
from collections.abc import Sequence

from acworld_tasks.importing.amounts import (
    CODES,
    AmbiguousError,
    Amount,
    Mark,
    proven_mark,
    read_amounts,
)
from acworld_tasks.importing.export import Export

_SYNONYMS = {"€": "EUR", "£": "GBP", "US$": "USD", "₹": "INR", "元": "CNY", "RMB": "CNY"}
_SHARED_SIGNS = {"$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), "¥": ("CNY", "JPY")}
_IN_HEADING = re.compile(rf"[$£¥€₹]|\b(?:{CODES})\b")
_IN_CENTS = re.compile(r"(?<![a-z])(cents?|pence)(?![a-z])", re.IGNORECASE)


def column_amounts(export: Export, field: str, decimal: Mark | None) -> list[Amount | None]:
    """Where a column does not show its decimal mark, the prices may."""
    cells, heading = export.cells[field], export.headings.get(field, "")
    try:
        amounts = read_amounts(
            cells, lambda: decimal or proven_mark(cells) or proven_mark(export.cells["price"])
        )
    except AmbiguousError as error:
        raise ValueError(
            f"row {export.rows[cells.index(error.cell)]}, column {heading!r}: {error}; "
            "pass --decimal point or --decimal comma"
        ) from None
    if _IN_CENTS.search(heading):
        amounts = {cell: Amount(value / 100, code) for cell, (value, code) in amounts.items()}
    return [amounts.get(cell) for cell in cells]


def _code(text: str) -> str:
    return _SYNONYMS.get(text.upper(), text.upper())


def row_currencies(
    export: Export, prices: Sequence[Amount | None], wanted: str | None
) -> list[str]:
    """From the currency column, the price's own cell or its heading. "" without a price."""
    heading = _IN_HEADING.search(export.headings["price"].upper().replace("_", " "))
    written = (
        _code(cell or price.currency or (heading[0] if heading else ""))
        if price and price.value > 0
        else ""
        for cell, price in zip(export.cells["currency"], prices, strict=True)
    )
    code = _code(wanted or "")
    return [code if code in _SHARED_SIGNS.get(currency, ()) else currency for currency in written]


def choose_currency(export: Export, currencies: Sequence[str], wanted: str | None) -> str:
    found = [code for code, _ in Counter(filter(None, currencies)).most_common()]
    heading = export.headings.get("currency", export.headings["price"])
    has = f"column {heading!r} has prices in {', '.join(code[:20] for code in found[:10])}"
    if wanted is None and len(found) > 1:
        raise ValueError(f"{has}; choose one, as in --currency '{found[0][:20]}'")
    if wanted is None:
        return found[0] if found else ""
    if found and _code(wanted) not in found:
        raise ValueError(f"{has}, and none in {wanted}")
    return _code(wanted)
