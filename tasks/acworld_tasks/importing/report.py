"""What an import took, and what it left out or changed."""

from pydantic import BaseModel, ConfigDict

_ROWS_SHOWN = 5


class Tally(BaseModel):
    reason: str
    count: int = 0
    rows: list[int] = []
    """The first few, numbered as a spreadsheet shows them."""


class Tallies(dict[str, Tally]):
    def add(self, reason: str, row: int) -> None:
        if reason not in self:
            self[reason] = Tally(reason=reason)
        self[reason].count += 1
        if len(self[reason].rows) < _ROWS_SHOWN:
            self[reason].rows.append(row)


class Report(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    rows: int
    """Under the header, and not blank. Each is either a listing or left out."""
    products: int
    """That have a listing."""
    listings: int
    """Variants with a name and a positive price."""
    purchasable: int
    """Listings that are published and not sold out."""
    currency: str
    """As the file or `--currency` gave it; empty if neither did."""
    min_price: float
    """The lowest price of a listing."""
    max_price: float
    """The highest."""
    sum_of_prices: float
    """To check against the spreadsheet."""
    columns: dict[str, str]
    """The headings that each field was read from."""
    notes: list[str]
    """Choices and assumptions that hold for the whole file."""
    left_out: list[Tally]
    """For each reason, how many rows and the first few."""
    changed: list[Tally]
    """Likewise, for listings that were taken with a change or an assumption."""
    fingerprint: str
    """Equal for two imports only if all their listings are."""
