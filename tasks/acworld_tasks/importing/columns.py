"""Which column of a product export holds what."""

import re
from collections.abc import Mapping, Sequence

from acworld_tasks.advice import suggestion
from acworld_tasks.importing.text import folded

HEADINGS = {
    "name": "title name productname producttitle itemname itemtitle articlename posttitle "
    "artikelname produktname nom nombre nome naam nazwa namn 商品名称 名称 名前 商品名 "
    "translationsdefaultname "
    "| product | item | article | bezeichnung | artikel | produkt | itemdescription "
    "| productdescription | description",
    "price": "",  # any heading with a word for it; see price_column.py
    "surcharge": "surcharge",
    "currency": "currency currencycode pricecurrency währung devise moneda",
    "sku": "variantsku productvariationsku sku productsku productcodesku sellersku customlabel "
    "productnumber ordernumber articlenumber artikelnummer itemnumber productcode itemcode "
    "reference ugs | model | id",
    "id": "id productid",
    "product": "handle urlhandle handleid producthandle slug itemgroupid",
    "parent": "parent parentid parentsku parentproductnumber übergeordnetesprodukt superior "
    "genitore hoofd ascendente nadrzędny överordnad 父级 親",
    "variations": "configurablevariations",
    "kind": "item itemtype fieldtype type producttype typeid typ tipo rodzaj 类型 タイプ",
    "translation": "storeviewcode",
    "variant": r"variant varianttitle variantname variationname additionaltext options "
    r"(variant)?(option|attribute)\d*values?\d* productoption(description|choices)\d+ "
    r"productvariationoption.+ attribut\d+werte? colou?r size",
    "category": "category categories productcategory (product)?category1 reportingcategory "
    "producttype type collection productcollectiontitle categoryslugs googleproductcategory "
    "kategori(en?|er) cat[eé]gories? categor[ií]as? categorieën 分类 カテゴリー",
    "merchant": "vendor merchant seller shop supplier suppliername brands? brandname manufacturer "
    "manufacturername hersteller marken? marques? marcas? 品牌",
    "cost": "costperitem cost unitcost costprice costofgoods(sold)? purchaseprices?(net)? "
    "einkaufspreis | wholesaleprice",
    "stock": "(variant)?inventory(qty|quantity|count) stockonhand stock "
    "stock(quantity|qty|level|count) currentstock(level)? currentquantity.* quantity qty "
    "availablequantity quantity(available|onhand|instock|tosellonfacebook) (qty)?onhand "
    "inventory (lager)?bestand inventorylevel (units|qty)(instock|available) "
    "available(qty|stock) stockavailable inventario existencias cantidad quantit[éà] menge "
    "magazzino voorraad estoque stanmagazynowy lager 库存 在庫(数)?",
    "available": "instock isinstock stockstatus availability available vorrätig enstock "
    "eninventario verfügbar(keit)? disponible disponibilit[éà] opvoorraad emestoque inmagazzino "
    "wmagazynie ilager 有货 在庫あり",
    "tracked": "(variant)?inventorytrack(er|ing|ed) track(inventory|quantity|stock) "
    "(useconfig)?managestock (variant)?manageinventory",
    "backorder": "(variant)?inventorypolicy continuesellingwhenoutofstock inventorybackorderable "
    "backorders(allowed)? (variant)?allowbackorders? outofstockaction lieferrückständeerlaubt",
    "published": "(is)?published publishedononlinestore (is)?active (is|product)?visible "
    "(is)?enabled productonline allowpurchases availablefororder aktiv veröffentlicht publié "
    "publicado pubblicato gepubliceerd opublikowan[oy] publicerad acti(f|vo|ef) attivo sellable "
    "canbesold forsale 已发布 公開済み",
    "status": "(product|post|listing)?status statut estado stato 状态",
    "hidden": "(is)?(hidden|archived|disabled|discontinued|draft|inactive|deleted|soldout"
    "|outofstock|unavailable)",
}
"""For each field, patterns for its folded headings, the likeliest first.

Those after a bar count only in a file that has none of those before it.
"""

_PRICE = re.compile(
    "price|preis|prix|tarif(?!f)|precio|prezzo|preço|prijs|^cena|pris$|价|価格", re.I
)
_NOT_THE_PRICE = re.compile(
    "compare|pseudo|purchase|cost|wholesale|einkauf|^old|priceold|previous|original|recommended"
    "|suggested|strikethrough|msrp|mapprice|measure|^date|date$|group|international|currency"
    "|showprice|price(type|view|rule|from|to)$|tierprice|^shipping"
    "|achat|compra|acquisto|inkoop|custo$|zakupu|inköp|进价|进货|成本|仕入"
)
_REMARK = re.compile(r"\([^()]*\)\W*$|\[[^\[\]]*\]\W*$|^g:")
# BigCommerce's Product Availability is free text, such as "Ships in two days".
_OWNER = re.compile("^(product(?!availability)|item|variant|listing)?(is)?")
_STATES = ("stock", "available", "tracked", "backorder", "published", "status", "hidden")
_TIERS = {
    field: [[re.compile(pattern) for pattern in tier.split()] for tier in known.split(" | ")]
    for field, known in HEADINGS.items()
}
_SHOWN, _LONGEST = 12, 200

Places = dict[str, list[int]]
"""The columns of each field that the file has."""


def likeness(headings: Sequence[str], chosen: Mapping[str, str]) -> tuple[int, int, int]:
    """How much a row looks like the header."""
    places = _places(headings, chosen)
    needed = {places[field][0] for field in ("name", "price") if field in places}
    return len(needed), len(places), sum(map(bool, headings))


def find_places(headings: Sequence[str], chosen: Mapping[str, str]) -> Places:
    """`chosen` gives a field's heading, or "" for none."""
    places, names = _places(headings, chosen), [heading[:40] for heading in headings if heading]
    for field, heading in chosen.items():
        if field not in HEADINGS:
            raise ValueError(f"--column has no field {field!r}; {suggestion(field, HEADINGS)}")
        if heading and field not in places:
            raise ValueError(f"it has no column {heading!r}; {suggestion(heading, names)}")
    for field in ("name", "price"):
        if field not in places:
            shown = ", ".join(map(repr, names[:_SHOWN])) + ", ..." * (len(names) > _SHOWN)
            raise ValueError(
                f"no {field} column was recognised among {shown}; name it with "
                f"--column {field}=HEADING, or pass --separator if those are split wrongly"
            )
    return places


def _places(headings: Sequence[str], chosen: Mapping[str, str]) -> Places:
    short = {at: heading for at, heading in enumerate(headings) if 0 < len(heading) <= _LONGEST}
    keys = {at: folded(heading) for at, heading in short.items()}
    # "Active (0/1)" is "Active", and "Attribute 1 value(s)" is "Attribute 1 value".
    stems = {at: folded(_REMARK.sub("", heading)) for at, heading in short.items()}
    ordered = sorted(keys, key=keys.__getitem__)  # so that the columns' order changes nothing

    # "product_is_available" is "Available". To miss such a column would put goods on sale.
    bare = {at: _OWNER.sub("", stem) for at, stem in stems.items()}

    def matching(field: str) -> list[int]:
        for tier in _TIERS[field]:
            found = [
                at
                for forms in ((stems, bare) if field in _STATES else (stems,))
                for pattern in tier
                for at in ordered
                if pattern.fullmatch(forms[at])
            ]
            if found:
                return list(dict.fromkeys(found))
        return []

    places = {field: matching(field) for field in HEADINGS}
    places["price"] = [
        at for at, key in keys.items() if _PRICE.search(key) and not _NOT_THE_PRICE.search(key)
    ]
    for field, heading in chosen.items():
        exact = [at for at, other in short.items() if other == heading]
        places[field] = exact or [at for at, key in keys.items() if key and key == folded(heading)]
    taken = {at for field in chosen.keys() & {"name", "price"} for at in places[field]}
    for field in HEADINGS.keys() - chosen.keys():
        places[field] = [at for at in places[field] if at not in taken]
    return {field: found for field, found in places.items() if found}
