"""An imported catalogue, and its file: gzipped JSON with a list for each column."""

import gzip
import hashlib
import json
import os
import zlib
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from acworld_tasks.atomic import replacing

FORMAT = 1
MAX_LISTINGS = 1_000_000
MAX_PRICE = 1_000_000_000_00
"""In cents."""
MAX_STOCK = 1_000_000_000
MAX_TEXT = 200
"""Characters in a cell."""
MAX_BYTES = 500_000_000
"""Of a file, unpacked."""

UNLIMITED = -1
"""The stock of a listing that never sells out: it is not tracked, or may be backordered."""

_GZIP = b"\x1f\x8b"
_OPENING = b'{"format":'
_DAMAGE = (gzip.BadGzipFile, zlib.error, EOFError)
_COLUMNS = (
    *("titles", "variants", "skus", "categories", "merchants"),
    *("products", "prices", "costs", "stock", "published"),
)

Text = Annotated[str, Field(max_length=MAX_TEXT)]


class StoredCatalog(BaseModel):
    """Columns of equal length, with a place for each listing. Text that the file lacked is ""."""

    model_config = ConfigDict(frozen=True, strict=True, use_attribute_docstrings=True)

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    """The version of this layout."""
    currency: Text
    """As the file wrote it. Amounts are never converted."""
    titles: Annotated[
        list[Annotated[Text, Field(min_length=1)]], Field(min_length=1, max_length=MAX_LISTINGS)
    ]
    """The product's name, which its variants share."""
    variants: list[Text]
    """What sets this listing apart, such as "Large / Navy"."""
    skus: list[Text]
    """The shop's own codes, which need not be distinct."""
    categories: list[Text]
    """In the shop's own words."""
    merchants: list[Text]
    """The vendor or brand."""
    products: list[Annotated[int, Field(ge=0, lt=MAX_LISTINGS)]]
    """A number that the variants of one product share, from 0."""
    prices: list[Annotated[int, Field(gt=0, le=MAX_PRICE)]]
    """In cents."""
    costs: list[Annotated[int, Field(ge=0, le=MAX_PRICE)]]
    """What the shop pays for a unit, in cents, or 0 if unknown."""
    stock: list[Annotated[int, Field(ge=UNLIMITED, le=MAX_STOCK)]]
    """Units. 0 is sold out, and -1 is unlimited."""
    published: list[bool]
    """False for a draft or an archived product."""

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        if len({len(getattr(self, column)) for column in _COLUMNS}) > 1:
            raise ValueError("its columns differ in length")
        return self

    @property
    def purchasable(self) -> list[bool]:
        return [
            shown and units != 0 for shown, units in zip(self.published, self.stock, strict=True)
        ]

    @cached_property
    def fingerprint(self) -> str:
        """Of the contents, so importing the same export again gives the same one."""
        digest = hashlib.sha256()
        for column in _COLUMNS:
            digest.update(json.dumps(getattr(self, column)).encode())
        return digest.hexdigest()[:32]


def may_replace(path: Path) -> bool:
    """Whether writing there would lose nothing but an earlier catalogue."""
    if not path.is_file():
        return not path.exists()
    try:
        with gzip.open(path) as file:
            return file.read(len(_OPENING)) in (_OPENING, b"")
    except _DAMAGE:
        return False


def save_catalog(catalog: StoredCatalog, path: Path) -> None:
    text = catalog.model_dump_json().encode()
    if len(text) > MAX_BYTES:
        raise ValueError(f"this catalogue takes {len(text):,} bytes; the limit is {MAX_BYTES:,}")
    with replacing(path) as file:
        file.write(gzip.compress(text, compresslevel=3, mtime=0))


def load_catalog(path: str | os.PathLike[str]) -> StoredCatalog:
    """Raises a one-line ValueError that says what is wrong with the file."""
    path = Path(path).expanduser()
    try:
        with path.open("rb") as file:
            if not file.peek().startswith(_GZIP):
                raise ValueError(
                    f"{path} is not an imported catalogue; make one with "
                    "`acworld import FILE --out PATH`"
                )
            text = gzip.GzipFile(fileobj=file).read(MAX_BYTES + 1)
    except _DAMAGE as error:
        raise ValueError(f"catalog {path} is damaged or cut off: {error}") from None
    except OSError as error:
        raise ValueError(f"catalog {path} cannot be opened: {error.strerror}") from None
    if len(text) > MAX_BYTES:
        raise ValueError(f"catalog {path} unpacks to over the limit of {MAX_BYTES:,} bytes")
    try:
        return StoredCatalog.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors(include_url=False)[0]
    if problem["loc"] == ("format",) and problem["type"] == "less_than_equal":
        raise ValueError(
            f"catalog {path} has format {problem['input']}, which is newer than this release's "
            f"{FORMAT}; upgrade acworld_env"
        )
    where = ".".join(map(str, problem["loc"]))
    cause = problem["msg"].removeprefix("Value error, ")
    raise ValueError(f"catalog {path} is damaged: {where + ': ' if where else ''}{cause}")
