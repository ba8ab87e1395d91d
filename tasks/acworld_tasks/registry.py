"""Every id, with its options and its scenario."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from acworld_tasks.advice import suggestion
from acworld_tasks.capabilities.families import FAMILIES
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.scenario import TaskOptions, TaskScenario
from acworld_tasks.capabilities.versions import VERSIONS as TASK_VERSIONS
from acworld_tasks.capabilities.versions import TaskVersion
from acworld_tasks.catalog.families import FAMILIES as CATALOG_FAMILIES
from acworld_tasks.catalog.scenario import CatalogOptions, CatalogScenario
from acworld_tasks.catalog.versions import VERSIONS as CATALOG_VERSIONS
from acworld_tasks.market.options import MarketOptions
from acworld_tasks.market.scenario import MarketScenario
from acworld_tasks.market.versions import VERSIONS as MARKET_VERSIONS
from acworld_tasks.options import Options, built_in_containers, first_problem
from acworld_tasks.scenario import Scenario
from acworld_tasks.year.scenario import YearScenario
from acworld_tasks.year.versions import VERSIONS as YEAR_VERSIONS

NAMESPACE = "acworld"


@dataclass(frozen=True)
class Spec:
    name: str
    version: int
    description: str
    options: type[Options]
    build: Callable[[Any], Scenario[Any]]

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
            return self.options.model_validate(built_in_containers(options))
        except ValidationError as error:
            where, cause, given = first_problem(error)
        got = f" (got {given!r:.60})" if where else ""
        raise ValueError(f"bad option {where or 'values'} for {self.name}: {cause}{got}")


def task_spec(
    name: str, number: int, version: TaskVersion, families: Mapping[str, Family] = FAMILIES
) -> Spec:
    first, *others = (families[family] for family in version.capabilities)
    description = "Every capability of the ten families." if others else first.description
    build = partial(TaskScenario, version=version, families=families)
    return Spec(name, number, description, TaskOptions, build)


def _built_in_specs() -> Iterator[Spec]:
    for name, (description, versions) in YEAR_VERSIONS.items():
        for number, options in enumerate(versions):
            yield Spec(name, number, description, options, YearScenario)
    for number, market in enumerate(MARKET_VERSIONS):
        description = "Buyers and merchants with private values bargain over contested stock."
        build = partial(MarketScenario, version=market)
        yield Spec("market-5x5", number, description, MarketOptions, build)
    for name, tasks in TASK_VERSIONS.items():
        yield from (task_spec(name, number, version) for number, version in enumerate(tasks))
    for name, tasks in CATALOG_VERSIONS.items():
        description = CATALOG_FAMILIES[name.removeprefix("catalog-")].description
        for number, version in enumerate(tasks):
            catalog = partial(CatalogScenario, version=version, families=CATALOG_FAMILIES)
            yield Spec(name, number, description, CatalogOptions, catalog)


SPECS = {spec.id: spec for spec in _built_in_specs()}
"""Every version of every id, by its full name. An id's versions are in rising order."""


def newest_specs() -> dict[str, Spec]:
    """By bare name."""
    return {spec.name: spec for spec in SPECS.values()}


def find_spec(env_id: str) -> Spec:
    """The namespace may be left out, and a name without a version means the newest."""
    name, newest = str(env_id).removeprefix(f"{NAMESPACE}/"), newest_specs()
    if found := SPECS.get(f"{NAMESPACE}/{name}") or newest.get(name):
        return found
    if known := newest.get(name.rpartition("-v")[0]):
        raise ValueError(
            f"{env_id!r} is not in this release, whose newest version of it is {known.id}"
        )
    raise ValueError(f"unknown id {env_id!r}; {suggestion(env_id, newest)}")
