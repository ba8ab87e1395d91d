"""Whether a listing can be bought. A cell that is not understood never makes it so."""

from collections.abc import Callable, Sequence

from acworld_tasks.catalog.stored import MAX_STOCK, UNLIMITED
from acworld_tasks.importing import words
from acworld_tasks.importing.amounts import Amount
from acworld_tasks.importing.export import Export
from acworld_tasks.importing.words import keyword


class Availability:
    def __init__(
        self,
        export: Export,
        units: Sequence[Amount | None],
        doubt: Callable[[str, str, str, int], None],
    ) -> None:
        """`doubt(field, cell, outcome, at)` hears of each cell that is not understood."""
        self._export, self._units, self._doubt = export, units, doubt
        self._states = [
            name for name in ("published", "status", "hidden") if name in export.columns
        ]

    def published(self, at: int, lead: int, parent: int) -> bool:
        """Every column must agree. A hidden parent hides its variants.

        `parent` is the row itself if it has none.
        """
        shown = True
        for field in self._states:
            yes, no = (words.NO, words.YES) if field == "hidden" else (words.SHOWN, words.HIDDEN)
            own, inherited = self._export.each(field, at), self._export.each(field, lead)
            cells = [own[heading] or inherited[heading] for heading in own]
            for cell in dict.fromkeys([*cells, *self._export.each(field, parent).values()]):
                if cell and keyword(cell) not in yes:
                    shown = False
                    if keyword(cell) not in no:
                        self._doubt(field, cell, "not for sale", at)
        return shown

    def stock(self, at: int, parent: int) -> int:
        cells = self._export.cells
        state, tracked, backorder = (
            at if cells[field][at] else parent for field in ("available", "tracked", "backorder")
        )
        said = cells["available"][state]
        if keyword(said) in words.SOLD_OUT:
            return 0
        if keyword(cells["backorder"][backorder]) in words.BACKORDERED or self._untracked(tracked):
            return UNLIMITED
        whose = {keyword(cells["stock"][at]), keyword(cells["tracked"][tracked])}
        counted = parent if not cells["stock"][at] or whose & words.TRACKED_BY_PARENT else at
        count, units = cells["stock"][counted], self._units[counted]
        if said and keyword(said) not in words.IN_STOCK and not words.is_count(said):
            self._doubt("available", said, "sold out", at)
            return 0
        if keyword(said) in words.ORDERED_AHEAD:
            return UNLIMITED
        if units:
            return min(max(int(units.value), 0), MAX_STOCK)
        if not count or keyword(count) in words.IN_STOCK:
            return UNLIMITED
        if keyword(count) not in words.SOLD_OUT:
            self._doubt("stock", count, "sold out", at)
        return 0

    def _untracked(self, at: int) -> bool:
        """Any column can turn tracking on. Only a tracker's name is left empty to turn it off."""
        if not (cells := self._export.each("tracked", at)):
            return False
        said = {
            keyword(cell) or ("none" if keyword(heading).endswith("tracker") else "")
            for heading, cell in cells.items()
        } - {""}
        return bool(said) and said <= words.UNTRACKED
