"""Invented names for brands and suppliers."""

import itertools

from acworld_tasks.trade.dice import Dice

_BRAND_STARTS = "Al,Bre,Cor,Dal,Ev,Fen,Gal,Hol,Ir,Jun,Kel,Lum,Mer,Nor,Os,Pel,Quen,Ros,Tal,Ven"
_BRAND_ENDS = "adia,berry,cott,dane,ello,fold,iva,mont,ora,rix,sted,wick"
_SUPPLIER_STARTS = "Alder,Ash,Birch,Clay,Elm,Fern,Flint,Hazel,Heron,Lark,Moss,Reed,Slate,Wren"
_SUPPLIER_ENDS = "bank,bridge,brook,field,ford,gate,haven,hill,mere,wood"
_TRADES = "Depot,Distributors,Exports,Goods,Partners,Sourcing,Supplies,Traders,Wholesale,Works"

BRANDS = tuple(map("".join, itertools.product(_BRAND_STARTS.split(","), _BRAND_ENDS.split(","))))


def supplier_names(dice: Dice) -> list[str]:
    """1,400 distinct names, shuffled."""
    parts = (words.split(",") for words in (_SUPPLIER_STARTS, _SUPPLIER_ENDS, _TRADES))
    return dice.shuffled(f"{start}{end} {trade}" for start, end, trade in itertools.product(*parts))
