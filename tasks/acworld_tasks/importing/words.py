"""The words in which exports say yes, no, and what kind of row this is."""

import functools
import re

from acworld_tasks.importing.text import folded


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


YES = _words("true yes y 1 on wahr ja oui vrai sí si sì sim tak verdadero vero waar 是")
NO = _words("false no n 0 off falsch nein non faux não nee nie nej falso onwaar 否")
ORDERED_AHEAD = _words("preorder backorder onbackorder availablefororder madetoorder")
IN_STOCK = (
    YES
    | ORDERED_AHEAD
    | _words(
        "instock available lowstock limitedavailability unlimited infinite ∞ auflager lieferbar "
        "vorrätig enstock disponible 有货"
    )
)
SOLD_OUT = NO | _words(
    "outofstock soldout nostock notinstock unavailable notavailable discontinued none ausverkauft "
    "nichtlieferbar nichtvorrätig épuisé agotado 缺货"
)
SHOWN = IN_STOCK | _words(
    "active published publish enabled visible live online unlisted aktiv actif activo attivo "
    "actief publié publicado 上架"
)
# WooCommerce marks a draft with -1, and Magento a disabled product with 2.
HIDDEN = SOLD_OUT | _words(
    "-1 2 draft archived inactive disabled hidden private pending proposed rejected unpublished "
    "offline expired deleted trash future scheduled entwurf inaktiv brouillon borrador bozza 下架"
)
UNTRACKED = NO | _words("none nottracked untracked")
TRACKED_BY_PARENT = _words("parent product byproduct")
BACKORDERED = YES | _words("continue notify allow allowed")
TOTALS = _words("total totals subtotal grandtotal sum summe gesamt 合计 总计")

PARENT_KINDS = _words("variable configurable grouped variablesubscription")
VARIANT_KINDS = _words("variant variation sku subscriptionvariation productvariation")
OTHER_KINDS = {
    **dict.fromkeys(("image", "video", "media"), "an image or a video"),
    **dict.fromkeys(("category", "productoption"), "a category or an option, not a product"),
    "rule": "a rule, which changes no price here",
}
_TELLING_KINDS = PARENT_KINDS | VARIANT_KINDS | _words("simple product physical external p")
_ALL_KINDS = _TELLING_KINDS.union(
    OTHER_KINDS, _words("digital d virtual downloadable bundle service giftcard subscription")
)


@functools.lru_cache(maxsize=4096)
def keyword(cell: str) -> str:
    """Only an empty cell gives "". A number keeps its sign, and loses a spreadsheet's decimals."""
    if number := re.fullmatch(r"'?(-?\d+)(?:[.,]0+)?", cell):
        return number[1]
    word = folded(cell)
    return word if word and not word.isdigit() else cell


def is_count(cell: str) -> bool:
    """A number that is more than a yes or a no."""
    return bool(re.fullmatch(r"\d[\d.,]*", cell)) and keyword(cell) not in ("0", "1")


@functools.lru_cache(maxsize=4096)
def kinds(cell: str) -> frozenset[str]:
    """WooCommerce lists several, as in "simple, virtual"."""
    return frozenset(keyword(word.strip()) for word in cell.split(",")) - {""}


def names_kinds(cells: list[str]) -> bool:
    """Whether a column such as Type holds the platform's kinds of row, not the shop's words."""
    found = [kinds(cell) for cell in cells if cell]
    known = sum(not each.isdisjoint(_ALL_KINDS) for each in found)
    return 2 * known > len(found) and any(each & _TELLING_KINDS for each in found)
