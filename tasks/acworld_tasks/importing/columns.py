"""Which row of a product export is its header, and which column holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from acworld_tasks.advice import suggestion
from acworld_tasks.importing.text import folded

HEADINGS = {
    "name": "title name productname producttitle itemname itemtitle articlename product item "
    "article artikelname produktname bezeichnung artikel produkt nom nombre nome 商品名称 名称 "
    "itemdescription productdescription description",
    "price": "",  # found by the patterns below
    "currency": "currency currencycode pricecurrency währung devise moneda",
    "sku": "variantsku sku ordernumber articlenumber artikelnummer itemnumber productcode itemcode",
    "product": "handle urlhandle slug itemgroupid",
    "variant": "variant varianttitle variantname additionaltext",
    "category": "category categories productcategory category1 producttype type kategorie 分类",
    "merchant": "vendor merchant seller shop supplier brand manufacturer hersteller 品牌",
    "cost": "costperitem cost unitcost costprice purchaseprice einkaufspreis",
    "stock": "variantinventoryqty inventoryquantity inventorycount stockonhand stock stockquantity "
    "quantity qty inventory instock availability bestand 库存",
    "tracked": "variantinventorytracker inventorytracker trackinventory managestock",
    "backorder": "variantinventorypolicy continuesellingwhenoutofstock inventorybackorderable "
    "backordersallowed",
    "published": "published publishedononlinestore active visible enabled",
    "status": "status",
}
"""For each field, the folded headings that it goes by, the likeliest first."""

_PRICE = re.compile("price|preis|prix|precio|prezzo|preço|prijs|价|価格", re.IGNORECASE)
_NOT_THE_PRICE = re.compile(
    "compare|pseudo|purchase|cost|wholesale|einkauf|^old|priceold|previous|original|recommended|suggested"
    "|measure|^date|date$|group|international|currency"
)
_OPTION = re.compile(r"(option|attribute)\d*values?|colou?r|size")
_SHOWN = 12


@dataclass(frozen=True)
class Layout:
    headings: Sequence[str]
    places: Mapping[str, Sequence[int]]
    """By field. `variant` may have several columns, and `price` several to choose from."""

    def names(self, field: str) -> list[str]:
        return [self.headings[place] for place in self.places[field]]


def price_heading(chosen: Mapping[str, str]) -> re.Pattern[str]:
    return re.compile(re.escape(chosen["price"]), re.IGNORECASE) if "price" in chosen else _PRICE


def find_header(top: Sequence[Sequence[str]], chosen: Mapping[str, str]) -> tuple[int, Layout]:
    """The row that names the most fields. `chosen` gives a field's heading, or "" for none."""
    for field in chosen:
        if field not in HEADINGS:
            raise ValueError(f"--column has no field {field!r}; {suggestion(field, HEADINGS)}")
    layouts = [_layout(row, chosen) for row in top]

    def likeness(at: int) -> tuple[int, int, int]:
        places = layouts[at].places
        return ("name" in places) + ("price" in places), len(places), sum(map(bool, top[at]))

    best = max(range(len(top)), key=likeness)
    layout = layouts[best]
    headings = [heading[:40] for heading in layout.headings if heading]
    for field, heading in chosen.items():
        if heading and field not in layout.places:
            raise ValueError(f"it has no column {heading!r}; {suggestion(heading, headings)}")
    for field in ("name", "price"):
        if field not in layout.places:
            shown = ", ".join(map(repr, headings[:_SHOWN])) + ", ..." * (len(headings) > _SHOWN)
            raise ValueError(
                f"no {field} column was recognised among {shown}; name it with "
                f"--column {field}=HEADING, or pass --separator if those are split wrongly"
            )
    return best, layout


def _layout(headings: Sequence[str], chosen: Mapping[str, str]) -> Layout:
    keys = [folded(heading) for heading in headings]

    def called(key: str) -> list[int]:
        return [place for place, other in enumerate(keys) if key and other == key]

    places = {
        field: next((called(key)[:1] for key in known.split() if key in keys), [])
        for field, known in HEADINGS.items()
    }
    places["variant"] += [keys.index(key) for key in sorted(set(keys)) if _OPTION.fullmatch(key)]
    places["price"] = called("variantprice") or [
        place
        for place, key in enumerate(keys)
        if _PRICE.search(key) and not _NOT_THE_PRICE.search(key)
    ]
    for field, heading in chosen.items():
        exact = [place for place, other in enumerate(headings) if heading and other == heading]
        places[field] = exact or called(folded(heading))
    return Layout(headings, {field: found for field, found in places.items() if found})
