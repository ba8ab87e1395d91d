"""Importing: from the rows of a product export to the listings of a catalogue."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from acworld_tasks.catalog import stored
from acworld_tasks.catalog.stored import StoredCatalog
from acworld_tasks.importing import words
from acworld_tasks.importing.amounts import Amount, Mark
from acworld_tasks.importing.availability import Availability
from acworld_tasks.importing.export import Export, read_export
from acworld_tasks.importing.prices import choose_currency, column_amounts, row_currencies
from acworld_tasks.importing.report import Report, Tallies
from acworld_tasks.importing.variants import relate

_MOST_NAMED = 20
"""Cells that were not understood, each quoted in the report."""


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
        export = read_export(path, columns or {}, currency, encoding, separator)
        return _Import(export, currency, decimal).run()
    except ValueError as error:
        raise ValueError(f"cannot import {path}: {error}") from None


class _Import:
    def __init__(self, export: Export, currency: str | None, decimal: Mark | None) -> None:
        self.export, self.cells = export, export.cells
        self.prices, self.surcharges, self.costs, units = (
            column_amounts(export, field, decimal)
            for field in ("price", "surcharge", "cost", "stock")
        )
        self.kinds, self.parents, self.leads, self.labels = relate(export)
        self.have_variants = set(self.parents.values())
        self.availability = Availability(export, units, self._doubt)
        skus = zip(self.cells["sku"], self.cells["translation"], strict=True)
        self.originals = {sku for sku, translation in skus if sku and not translation}
        self.notes = dict.fromkeys(export.notes)
        if not export.columns.keys() & {"stock", "available"}:
            self.notes["No stock column was recognised, so nothing is sold out."] = None
        if not export.columns.keys() & {"published", "status", "hidden"}:
            self.notes["No status column was recognised, so nothing is taken for a draft."] = None
        self.currencies = row_currencies(export, self.prices, currency)
        self.currency = choose_currency(export, self.currencies, currency)
        self.left_out, self.changed = Tallies(), Tallies()
        self.columns: dict[str, list[Any]] = defaultdict(list)
        self.products: dict[tuple[object, ...], int] = {}
        self.taken: dict[tuple[str, ...], tuple[int, Amount]] = {}

    def run(self) -> tuple[StoredCatalog, Report]:
        for at, number in enumerate(self.export.rows):
            if reason := self._not_for_sale(at) or self._take(at):
                self.left_out.add(reason, number)
        if not self.columns:
            reasons = "; ".join(
                f"{tally.reason} ({tally.count:,})" for tally in self.left_out.values()
            )
            heading = self.export.heading("price")
            raise ValueError(f"with prices from column {heading!r}, no row is a listing: {reasons}")
        currency = self.currency[: stored.MAX_TEXT]
        catalog = StoredCatalog.model_validate(
            {"format": stored.FORMAT, "currency": currency, **self.columns}
        )
        return catalog, self._report(catalog)

    def _not_for_sale(self, at: int) -> str:
        if self.cells["translation"][at] and self.cells["sku"][at] in self.originals:
            return "another store view of a product"
        if at in self.have_variants or self.kinds[at] & words.PARENT_KINDS:
            return "a parent of other rows"
        others = sorted(self.kinds[at] & words.OTHER_KINDS.keys())
        return words.OTHER_KINDS[others[0]] if others else ""

    def _take(self, at: int) -> str:
        """Adds the row's listing, or returns why it has none."""
        priced = at if self.cells["price"][at] else self.parents.get(at, at)
        price, surcharge, lead = self.prices[priced], self.surcharges[at], self.leads[at]
        if price is None or (self.cells["surcharge"][at] and surcharge is None):
            return "the price is not a number" if self.cells["price"][priced] else "no price"
        if lead is None:
            return "no name"
        if surcharge and priced != at:
            price = price._replace(value=price.value + surcharge.value)
        if price.value > stored.MAX_PRICE // 100:
            return f"the price is over the limit of {stored.MAX_PRICE // 100:,}"
        if price.value < 0 or price.cents == 0:
            return "the price is not positive"
        if self.currencies[priced] not in ("", self.currency):
            return "the price is in another currency"
        if not self.cells["sku"][at]:
            if words.keyword(self.cells["name"][lead]) in words.TOTALS:
                return "a row of totals"
        elif self._repeats(at, lead, price):
            return "it repeats an earlier row's SKU"
        self._add(at, lead, price)
        return ""

    def _repeats(self, at: int, lead: int, price: Amount) -> bool:
        sku, name = self.cells["sku"][at], self.cells["name"][lead]
        identity = sku, name, self.labels[at], self._inherited("merchant", at, lead)
        first, other = self.taken.setdefault(identity, (at, price))
        if other.value != price.value:
            raise ValueError(
                f"rows {self.export.rows[first]} and {self.export.rows[at]} give {sku[:40]!r} two "
                f"prices in column {self.export.heading('price')!r}; remove one, "
                "or keep both with --column sku="
            )
        return first != at

    def _inherited(self, field: str, at: int, lead: int) -> str:
        return self.cells[field][at] or self.cells[field][lead]

    def _add(self, at: int, lead: int, price: Amount) -> None:
        number, parent = self.export.rows[at], self.parents.get(at, at)
        texts = {
            "titles": self.cells["name"][lead],
            "variants": self.labels[at],
            "skus": self.cells["sku"][at],
            "categories": self._inherited("category", at, lead),
            "merchants": self._inherited("merchant", at, lead),
        }
        if max(map(len, texts.values())) > stored.MAX_TEXT:
            self.changed.add(f"text cut to {stored.MAX_TEXT} characters", number)
        if price.cents != 100 * price.value:
            self.changed.add("price rounded to the cent", number)
        link = self.cells["parent"][at] if self.cells["parent"][at] != "0" else ""
        if parent != at:
            product: tuple[object, ...] = ("row", parent)
        elif handle := self.cells["product"][lead] or link:
            product = (handle,)
        else:  # namesakes are one product if options, not just SKUs, tell them apart
            apart = "" if texts["variants"] else texts["skus"]
            product = (texts["titles"], texts["merchants"], apart)
        if link and parent == at and link not in (texts["skus"], self.cells["id"][at]):
            self.changed.add("its parent is not in the file", number)
        cost = self.costs[at] or self.costs[parent]
        listing = {column: text[: stored.MAX_TEXT] for column, text in texts.items()} | {
            "products": self.products.setdefault(product, len(self.products)),
            "prices": price.cents,
            "costs": cost.cents if cost and 0 < 100 * cost.value <= stored.MAX_PRICE else 0,
            "stock": self.availability.stock(at, parent),
            "published": self.availability.published(at, lead, parent),
        }
        for column, value in listing.items():
            self.columns[column].append(value)

    def _doubt(self, field: str, cell: str, outcome: str, at: int) -> None:
        reason = f"{field} {cell[:40]!r} is not understood, so taken as {outcome}"
        if reason not in self.changed and len(self.changed) >= _MOST_NAMED:
            reason = f"{field} is not understood, so taken as {outcome}"
        self.changed.add(reason, self.export.rows[at])
        self.notes[
            f"Correct the cells under {self.export.heading(field)!r} that were not understood, "
            f"or ignore that column with --column {field}="
        ] = None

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
            columns={field: self.export.heading(field) for field in self.export.columns},
            notes=list(self.notes),
            left_out=list(self.left_out.values()),
            changed=list(self.changed.values()),
            fingerprint=catalog.fingerprint,
        )
