"""The year's command path."""

from acworld_kernels.native import inlined, kernel
from acworld_kernels.platform import Verb, command_path
from acworld_kernels.tables import Command
from acworld_kernels.year import bargaining, clock, fulfilment, night, shelves, stores, suppliers
from acworld_kernels.year.buyers import orders
from acworld_kernels.year.tables import YearWorld

_MODULES = (night, clock, suppliers, bargaining, stores, shelves, fulfilment, orders)

VERBS: tuple[Verb[YearWorld], ...] = tuple(verb for module in _MODULES for verb in module.VERBS)


@kernel
def _review(world: YearWorld, command: Command, reason: int) -> None:
    """Predicates are judged at night, not command by command."""


submit = inlined(command_path(YearWorld, VERBS, clock.admit, _review))
