"""An export's amounts. Wherever a guess could change a price, it is refused."""

import re
from collections import Counter
from collections.abc import Sequence

from acworld_tasks.importing.amounts import (
    AmbiguousError,
    Amount,
    Mark,
    proven_mark,
    read_amounts,
)
from acworld_tasks.importing.export import Export
from acworld_tasks.importing.price_column import currency_code, heading_currency

_IN_CENTS = re.compile(r"(?<![a-z])(cents?|pence)(?![a-z])", re.IGNORECASE)


def column_amounts(export: Export, field: str, decimal: Mark | None) -> list[Amount | None]:
    """Where a column does not show its decimal mark, the prices may."""
    cells, heading = export.cells[field], export.heading(field)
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


def row_currencies(
    export: Export, prices: Sequence[Amount | None], wanted: str | None
) -> list[str]:
    """From the currency column, the price's own cell or its heading. "" without a price."""
    heading = heading_currency(export.heading("price"), wanted)
    return [
        currency_code(cell or price.currency or heading, wanted)
        if price and price.value > 0
        else ""
        for cell, price in zip(export.cells["currency"], prices, strict=True)
    ]


def choose_currency(export: Export, currencies: Sequence[str], wanted: str | None) -> str:
    found = [code for code, _ in Counter(filter(None, currencies)).most_common()]
    heading = export.heading("currency") or export.heading("price")
    has = f"column {heading!r} has prices in {', '.join(code[:20] for code in found[:10])}"
    if wanted is None and len(found) > 1:
        raise ValueError(f"{has}; choose one, as in --currency '{found[0][:20]}'")
    if wanted is None:
        return found[0] if found else ""
    if found and currency_code(wanted) not in found:
        raise ValueError(f"{has}, and none in {wanted}")
    return currency_code(wanted)
