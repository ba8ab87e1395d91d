"""The `catalog-*` ids."""

from acworld_env.scenarios.catalog.policies import CATALOG_POLICIES
from acworld_env.scenarios.catalog.strategies import CATALOG_STRATEGIES
from acworld_env.scenarios.catalog.text.dialect import CatalogDialect
from acworld_env.scenarios.trade.parts import trade_parts

PARTS = trade_parts(CATALOG_POLICIES, CatalogDialect, CATALOG_STRATEGIES)
