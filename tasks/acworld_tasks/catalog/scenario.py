"""The `catalog-*` ids: tasks on a generated catalogue, or on a shop's own."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray
from pydantic import Field, model_validator

from acworld_kernels.trade.tables import TradeWorld
from acworld_kernels.worlds import Worlds
from acworld_tasks.capabilities.family import Capability, Family
from acworld_tasks.capabilities.scenario import CAPACITY, TaskOptions, TaskScenario
from acworld_tasks.capabilities.task import Task
from acworld_tasks.capabilities.versions import TaskVersion
from acworld_tasks.catalog.catalog import Catalog
from acworld_tasks.catalog.drafts import PAGE, UnfitError, last_resort
from acworld_tasks.catalog.generate import LISTINGS, generate_catalog
from acworld_tasks.catalog.imported import imported_catalog
from acworld_tasks.catalog.stored import load_catalog
from acworld_tasks.catalog.task import DRAFTS, CatalogTask
from acworld_tasks.options import SPLITS
from acworld_tasks.trade.dice import Dice

MIN_LISTINGS, MAX_LISTINGS = 1_000, 10_000_000

_CAPACITY = CAPACITY | {
    **dict.fromkeys(("threads", "records", "cases"), 1),
    **{"listings": 52, "messages": 4, "rules": 4, "cues": 2, "predicates": 9, "clauses": 96},
    "proofs": 8,
}


class CatalogOptions(TaskOptions):
    listings: int = Field(LISTINGS, ge=MIN_LISTINGS, le=MAX_LISTINGS)
    """The size of the generated catalogue. Each split has its own."""
    catalog: Path | None = None
    """A file made by `acworld import`, to use instead."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.catalog is not None and self.listings != LISTINGS:
            raise ValueError("listings sizes the generated catalogue, so leave it out with catalog")
        return self


class CatalogScenario(TaskScenario):
    name = "catalog"
    options: CatalogOptions
    actors = 3  # the evaluated one, the marketplace and a customer
    capacity = _CAPACITY
    metrics = "catalog_metrics"

    def __init__(
        self, options: CatalogOptions, version: TaskVersion, families: Mapping[str, Family]
    ) -> None:
        self._path = options.catalog
        self._external: dict[str, str] = {}
        self._lacks: dict[str, str] = {}
        """What the catalogue would need, for each capability that it cannot pose."""
        if options.catalog is not None:
            self._import(options.catalog, version.select(families), options.difficulty)
        super().__init__(options, version, families)

    def _import(
        self, path: Path, capabilities: Sequence[Capability], difficulty: int | None
    ) -> None:
        stored = load_catalog(path)
        self._external = {"catalog": stored.fingerprint}
        try:
            self.catalog = imported_catalog(stored)
        except ValueError as error:
            raise ValueError(f"catalog {path} is too large: {error}") from None
        for capability in capabilities:
            settings = capability.settings
            try:
                for size in [settings[:difficulty][-1]] if difficulty else settings:
                    last_resort(DRAFTS[capability.name], self.catalog, size)
            except UnfitError as lack:
                self._lacks[capability.name] = f"{capability.name} needs {lack}"

    @cached_property
    def catalog(self) -> Catalog:
        return generate_catalog(self.options.listings, SPLITS.index(self.options.split))

    def _select(self, role: str | None, name: str | None) -> list[Capability]:
        chosen = super()._select(role, name)
        lacks = "; ".join(filter(None, (self._lacks.get(capability.name) for capability in chosen)))
        possible = [capability for capability in chosen if capability.name not in self._lacks]
        if not possible:
            raise ValueError(f"catalog {self._path} cannot pose these tasks: {lacks}")
        if lacks:
            warnings.warn(f"catalog {self._path} cannot pose some tasks: {lacks}", stacklevel=2)
        return possible

    def write_level(
        self, level: Worlds[TradeWorld], number: int, options: Mapping[str, Any]
    ) -> None:
        try:
            super().write_level(level, number, options)
        except UnfitError as lack:  # a reset can ask for a difficulty that `_import` did not try
            task = "{capability} at difficulty {difficulty}".format_map(self.labels(level.view()))
            raise ValueError(f"catalog {self._path} cannot pose {task}: it needs {lack}") from None

    def new_task(
        self, world: TradeWorld, capability: Capability, size: int, dice: Dice, twin: bool
    ) -> Task:
        return CatalogTask(world, capability.side, size, dice, twin, self.catalog)

    def rows(self) -> dict[str, int]:
        rows = super().rows()
        rows |= dict.fromkeys(("wants", "queries"), rows["needs"])
        return rows | {"met": rows["listings"], "task_metrics": self.seats, "hits": PAGE + 1}

    def shared(self) -> dict[str, NDArray[Any]]:
        return super().shared() | self.catalog.tables

    def external(self) -> dict[str, str]:
        return self._external
