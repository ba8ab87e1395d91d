"""Importing: from the rows of a product export to the listings of a catalogue."""

import functools
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from acworld_tasks.catalog import stored
from acworld_tasks.catalog.stored import StoredCatalog
from acworld_tasks.importing.amounts import Amount, Mark
from acworld_tasks.importing.export import Export, read_export
from acworld_tasks.importing.prices import choose_currency, column_amounts, row_currencies
from acworld_tasks.importing.report import Report, Tallies
from acworld_tasks.importing.text import folded

_YES = {"true", "yes", "y", "1", "wahr", "ja", "continue", "notify", "instock", "available"}
_NO = {"false", "no", "n", "0", "falsch", "nein", "outofstock", "soldout", "unavailable"}
_HIDDEN = _NO | {"draft", "archived", "inactive", "disabled", "hidden", "discontinued", "private"}
_TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "合计", "总计"}

_keyword = functools.lru_cache(maxsize=1024)(folded)


def import_catalog(
    path: Path,
    columns: Mapping[str, str] | None = None,
    currency: str | None = None,
    decimal: Mark | None = None,
    encoding: str = "utf-8",
    separator: str | None = None,
) -> tuple[StoredCatalog, Report]:
    """Raises a one-line ValueError where the file is unreadable or a price is in doubt."""
    try:
        export = read_export(path, columns or {}, encoding, separator)
        return _Import(export, currency, decimal).run()
    except ValueError as error:
        raise ValueError(f"cannot import {path}: {error}") from None


def _parents(export: Export) -> list[int | None]:
    """The row that names each row's product.

    Exports give a product's name once. Its other variants share its handle, or else follow it.
    """
    names, handles, variants = (export.cells[field] for field in ("name", "product", "variant"))
    by_handle = {handles[at]: at for at in reversed(range(len(names))) if names[at]}
    parents: list[int | None] = []
    for at, name in enumerate(names):
        if name:
            parents.append(at)
        elif handles[at]:
            parents.append(by_handle.get(handles[at]))
        else:
            parents.append(parents[-1] if parents and variants[at] else None)
    return parents


class _Import:
    def __init__(self, export: Export, currency: str | None, decimal: Mark | None) -> None:
        self.export, self.cells = export, export.cells
        self.prices, self.costs, self.units = (
            column_amounts(export, field, decimal) for field in ("price", "cost", "stock")
        )
        self.currencies = row_currencies(export, self.prices, currency)
        self.currency = choose_currency(export, self.currencies, currency)
        self.left_out, self.changed = Tallies(), Tallies()
        self.columns: dict[str, list[Any]] = defaultdict(list)
        self.products: dict[tuple[str, ...], int] = {}
        self.taken: dict[tuple[str, ...], int] = {}

    def run(self) -> tuple[StoredCatalog, Report]:
        for at, parent in enumerate(_parents(self.export)):
            price = self.prices[at]
            if price is None:
                reason = "the price is not a number" if self.cells["price"][at] else "no price"
            elif parent is None:
                reason = "no name"
            elif not (reason := self._objection(at, parent, price)):
                self._take(at, parent, price)
                continue
            self.left_out.add(reason, self.export.rows[at])
        if not self.columns:
            reasons = "; ".join(
                f"{tally.reason} ({tally.count:,})" for tally in self.left_out.values()
            )
            heading = self.export.headings["price"]
            raise ValueError(f"with prices from column {heading!r}, no row is a listing: {reasons}")
        currency = self.currency[: stored.MAX_TEXT]
        catalog = StoredCatalog.model_validate(
            {"format": stored.FORMAT, "currency": currency, **self.columns}
        )
        return catalog, self._report(catalog)

    def _objection(self, at: int, parent: int, price: Amount) -> str:
        if price.value > stored.MAX_PRICE // 100:
            return f"the price is over the limit of {stored.MAX_PRICE // 100:,}"
        if price.value < 0 or price.cents == 0:
            return "the price is not positive"
        if self.currencies[at] not in ("", self.currency):
            return "the price is in another currency"
        name, sku = self.cells["name"][parent], self.cells["sku"][at]
        if not sku:
            return "a row of totals" if _keyword(name) in _TOTALS else ""
        identity = sku, name, self.cells["variant"][at], self._inherited("merchant", at, parent)
        first = self.taken.setdefault(identity, at)
        if (other := self.prices[first]) and other.value != price.value:
            raise ValueError(
                f"rows {self.export.rows[first]} and {self.export.rows[at]} give {sku[:40]!r} two "
                f"prices in column {self.export.headings['price']!r}; remove one, "
                "or keep both with --column sku="
            )
        return "" if first == at else "it repeats an earlier row's SKU"

    def _inherited(self, field: str, at: int, parent: int) -> str:
        return self.cells[field][at] or self.cells[field][parent]

    def _take(self, at: int, parent: int, price: Amount) -> None:
        texts = {
            "titles": self.cells["name"][parent],
            "variants": self.cells["variant"][at],
            "skus": self.cells["sku"][at],
            "categories": self._inherited("category", at, parent),
            "merchants": self._inherited("merchant", at, parent),
        }
        if max(map(len, texts.values())) > stored.MAX_TEXT:
            self.changed.add(f"text cut to {stored.MAX_TEXT} characters", self.export.rows[at])
        if price.cents != 100 * price.value:
            self.changed.add("price rounded to the cent", self.export.rows[at])
        handle, cost = self.cells["product"][parent], self.costs[at]
        # Without a handle, namesakes are one product if options, not just SKUs, tell them apart.
        apart = "" if texts["variants"] else texts["skus"]
        product = (handle,) if handle else (texts["titles"], texts["merchants"], apart)
        states = (self._inherited(field, at, parent) for field in ("published", "status"))
        listing = {column: text[: stored.MAX_TEXT] for column, text in texts.items()} | {
            "products": self.products.setdefault(product, len(self.products)),
            "prices": price.cents,
            "costs": cost.cents if cost and 0 < 100 * cost.value <= stored.MAX_PRICE else 0,
            "stock": self._stock(at),
            # WooCommerce marks a draft with -1.
            "published": not any(state == "-1" or _keyword(state) in _HIDDEN for state in states),
        }
        for column, value in listing.items():
            self.columns[column].append(value)

    def _stock(self, at: int) -> int:
        tracker, word = _keyword(self.cells["tracked"][at]), self.cells["stock"][at]
        untracked = "tracked" in self.export.headings and (not tracker or tracker in _NO)
        if untracked or _keyword(self.cells["backorder"][at]) in _YES:
            return stored.UNLIMITED
        if units := self.units[at]:
            return min(max(int(units.value), 0), stored.MAX_STOCK)
        if _keyword(word) in _NO:
            return 0
        if word and _keyword(word) not in _YES:
            self.changed.add("stock is not a number, so taken as unlimited", self.export.rows[at])
        return stored.UNLIMITED

    def _report(self, catalog: StoredCatalog) -> Report:
        return Report(
            rows=len(self.export.rows),
            products=len(self.products),
            listings=len(catalog.prices),
            purchasable=sum(catalog.purchasable),
            currency=catalog.currency,
            min_price=min(catalog.prices) / 100,
            max_price=max(catalog.prices) / 100,
            sum_of_prices=sum(catalog.prices) / 100,
            columns=self.export.headings,
            left_out=list(self.left_out.values()),
            changed=list(self.changed.values()),
            fingerprint=catalog.fingerprint,
        )
