"""Converts the engine's rows, amounts and refusals to and from what an agent reads and writes."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from weakref import WeakKeyDictionary

from acworld_env.text.meanings import meanings
from acworld_env.text.tools import quoted
from acworld_kernels.reasons import Reason
from acworld_kernels.year.clock import WORKING_MINUTES
from acworld_tasks.advice import suggestion
from acworld_tasks.year.market import Market
from acworld_tasks.year.market.calendar import FIRST_DATE

_FIRST_MORNING = datetime.combine(FIRST_DATE, time(8))
_BEYOND_LIMITS = 10**12
_PAPER_CODES = {
    Reason.NOT_SUPPLIED: "unknown_sku",
    Reason.NO_NEGOTIATION: "no_active_negotiation",
    Reason.PRICE_MISMATCH: "accept_price_mismatch",
    Reason.SUPPLIER_CLOSED: "supplier_bankrupt",
}


class RefusalError(Exception):
    """A call, or one item of it, that is understood and fails."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.result = {"success": False, "error": code, "message": message}


def refusal(reason: Reason) -> RefusalError:
    code = _PAPER_CODES.get(reason, reason.name.lower())
    return RefusalError(code, meanings(Reason)[reason.name])


def yuan(cents: float) -> float:
    return round(cents) / 100


def whole(number: float, scale: int = 1) -> int:
    """An integer for a command. Negatives become 0, and huge values stay too large to accept."""
    return round(min(max(number, 0), _BEYOND_LIMITS) * scale)


def time_of(day: int, minutes: int) -> str:
    moment = _FIRST_MORNING + timedelta(day, minutes=min(minutes, WORKING_MINUTES))
    return moment.isoformat(" ", "minutes")


class Index:
    """Finds a row by its name or its title: exactly, or else in any letter case."""

    def __init__(
        self, noun: str, code: str, names: Sequence[str], hint: str = "", *titles: Sequence[str]
    ) -> None:
        self._noun, self._code, self._names, self._hint = noun, code, names[1:], hint
        exact = {name: row for words in (*titles, names) for row, name in enumerate(words) if row}
        self._rows = {name.casefold(): row for name, row in exact.items()} | exact

    def row(self, name: str) -> int:
        if row := self._rows.get(name) or self._rows.get(name.strip().casefold()):
            return row
        advice = self._hint or suggestion(name, self._names)
        raise RefusalError(self._code, f"No {self._noun} {quoted(name)}; {advice}")


class Directory:
    def __init__(self, market: Market) -> None:
        ids = market.store_type_ids
        prompted = [name.replace("_", " & ") for name in ids]  # as E-Commerce Bench's prompt has
        titles = prompted, market.store_type_names
        self.types = Index("store type", "unknown_store_type", ids, "", *titles)
        self.categories = Index("category", "unknown_category", market.category_names)
        self.promotions = Index("promotion", "unknown_promotion", market.promotion_names)
        self.products = Index("product", "unknown_sku", market.product_ids, "see list_products")
        emails = market.supplier_emails
        self.suppliers = Index("supplier", "supplier_not_found", emails, "see supplier_search")


_DIRECTORIES = WeakKeyDictionary[Market, Directory]()


def directory_of(market: Market) -> Directory:
    """Episodes in one market share its directory, for as long as the market is kept."""
    if market not in _DIRECTORIES:
        _DIRECTORIES[market] = Directory(market)
    return _DIRECTORIES[market]
