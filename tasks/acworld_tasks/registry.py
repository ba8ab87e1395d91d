"""Every id, with its options and its scenario."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from acworld_tasks.advice import suggestion
from acworld_tasks.capabilities.families import FAMILIES
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.scenario import TaskOptions, TaskScenario
from acworld_tasks.catalog.families import FAMILIES as CATALOG_FAMILIES
from acworld_tasks.catalog.scenario import CatalogOptions, CatalogScenario
from acworld_tasks.market.options import MarketOptions
from acworld_tasks.market.scenario import MarketScenario
from acworld_tasks.options import Options
from acworld_tasks.scenario import Scenario
from acworld_tasks.year.options import ArenaOptions, PaperOptions, YearOptions
from acworld_tasks.year.scenario import YearScenario

NAMESPACE = "acworld"


@dataclass(frozen=True)
class Spec:
    name: str
    description: str
    options: type[Options]
    build: Callable[[Any], Scenario[Any]]
    version: int = 0

    @property
    def id(self) -> str:
        return f"{NAMESPACE}/{self.name}-v{self.version}"

    def check_names(self, names: Iterable[str]) -> None:
        known = self.options.model_fields
        for name in names:
            if name not in known:
                raise ValueError(f"{self.name} has no option {name!r}; {suggestion(name, known)}")

    def parse(self, options: Mapping[str, Any]) -> Options:
        """Raises a one-line ValueError for the first option that is wrong."""
        self.check_names(options)
        try:
            return self.options.model_validate(options)
        except ValidationError as error:
            problem = error.errors()[0]
        path = [str(part) for part in problem["loc"]]
        where = ".".join(part for part in path if part.isidentifier())
        cause = problem["msg"].removeprefix("Value error, ")
        got = f" (got {problem['input']!r:.60})" if where else ""
        raise ValueError(f"bad option {where or 'values'} for {self.name}: {cause}{got}")


def task_spec(name: str, description: str, families: Iterable[Family]) -> Spec:
    posed = tuple(families)
    return Spec(name, description, TaskOptions, lambda options: TaskScenario(options, posed))


def _catalog_spec(family: Family) -> Spec:
    name = f"catalog-{family.name}"
    return Spec(name, family.description, CatalogOptions, lambda it: CatalogScenario(it, [family]))


SPECS = {
    spec.name: spec
    for spec in (
        Spec(
            "ecom-365",
            "Run up to four online stores for a year, from ¥100,000.",
            YearOptions,
            YearScenario,
        ),
        Spec(
            "ecom-365-paper",
            "The same year under E-Commerce Bench's own rules, loopholes included.",
            PaperOptions,
            YearScenario,
        ),
        Spec(
            "ecom-arena",
            "The year with three rival merchants and six named buyers.",
            ArenaOptions,
            YearScenario,
        ),
        Spec(
            "market-5x5",
            "Buyers and merchants with private values bargain over contested stock.",
            MarketOptions,
            MarketScenario,
        ),
        *(task_spec(f"task-{f.name}", f.description, [f]) for f in FAMILIES.values()),
        task_spec("task-all", "Every capability of the ten families.", FAMILIES.values()),
        *map(_catalog_spec, CATALOG_FAMILIES.values()),
    )
}


def find_spec(env_id: str) -> Spec:
    """By bare name, which means version 0 for good, or by full id."""
    for spec in SPECS.values():
        names = [spec.id, spec.id.removeprefix(f"{NAMESPACE}/")]
        if env_id in names or (env_id == spec.name and spec.version == 0):
            return spec
    raise ValueError(f"unknown id {env_id!r}; {suggestion(env_id, SPECS)}")
