"""Which rows of an export are variants of which."""

import re
from typing import NamedTuple

from acworld_tasks.importing import words
from acworld_tasks.importing.export import Export

_OPTION_NAME = re.compile(r"(^|,)\[\w{1,3}\][^=,]{0,60}=")  # as in "[RT]Size=M,[CS]Colour=Red"


class Relations(NamedTuple):
    """Rows are given by their places in the export."""

    kinds: list[frozenset[str]]
    parents: dict[int, int]
    """For a variant, the row that describes its product, and is not itself for sale."""
    leads: list[int | None]
    """For each row, the one that names its product: its parent, an earlier variant or itself."""
    labels: list[str]
    """What sets each row apart within its product."""


def relate(export: Export) -> Relations:
    cells = export.cells
    names, handles, labels = cells["name"], cells["product"], list(cells["variant"])
    kinds = [words.kinds(",".join(export.each("kind", at).values())) for at in range(len(names))]
    parents = _linked(export, labels)
    naming = [at for at, name in enumerate(names) if name and not kinds[at] & words.VARIANT_KINDS]
    by_handle = {handles[at]: at for at in reversed(naming)}
    leads: list[int | None] = []
    above = None
    for at, name in enumerate(names):
        is_variant = bool(kinds[at] & words.VARIANT_KINDS)
        if at in parents:
            lead: int | None = parents[at]
        elif name and (not is_variant or cells["parent"][at]):
            lead = above = at
        elif handles[at]:
            lead = by_handle.get(handles[at], at if name else None)
        elif is_variant and above is None:
            lead = at if name else None
        else:
            lead = above if (labels[at] or is_variant) and not cells["parent"][at] else None
        if lead is not None and lead != at and is_variant:
            parents[at] = lead
        leads.append(lead if lead is not None and names[lead] else at if name else None)
    for at, parent in parents.items():
        own = _OPTION_NAME.sub(" / ", names[at].removeprefix(names[parent]))
        labels[at] = labels[at] or own.strip(" -\u2013/,")
    return Relations(kinds, parents, leads, labels)


def _linked(export: Export, labels: list[str]) -> dict[int, int]:
    """Variants that name their parent's id or SKU, or that their parent lists by SKU."""
    if not export.columns.keys() & {"parent", "variations"}:
        return {}
    cells = export.cells
    originals = [at for at in reversed(range(len(labels))) if not cells["translation"][at]]
    ids, skus = ({_id(cells[field][at]): at for at in originals} for field in ("id", "sku"))
    by_id = "id" in export.heading("parent").lower()
    parents = {}
    for at, link in enumerate(cells["parent"]):
        key = re.sub(r"(?i)^id: ?", "", link)
        first, second = (ids, skus) if by_id or key != link else (skus, ids)
        parent = first.get(_id(key), second.get(_id(key), at))
        if _id(key) not in ("", "0") and parent != at:
            parents[at] = parent
    for at, listed in enumerate(cells["variations"]):
        for variation in filter(None, listed.split("|")):
            options = dict(pair.partition("=")[::2] for pair in variation.split(","))
            if (sku := _id(options.pop("sku", ""))) and skus.get(sku, at) != at:
                parents[skus[sku]] = at
                labels[skus[sku]] = " / ".join(filter(None, options.values()))
    return parents


def _id(cell: str) -> str:
    """A tool that took a column of ids for numbers writes 44 as 44.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)
