"""The year's command path."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import Verb, command_path
from acworld_kernels.tables import Command
from acworld_kernels.year import bargaining, clock, night, shipping, stores, suppliers
from acworld_kernels.year.tables import YearWorld

VERBS: tuple[Verb[YearWorld], ...] = tuple(
    sorted(
        (
            verb
            for it in (bargaining, clock, night, shipping, stores, suppliers)
            for verb in it.VERBS
        ),
        key=lambda verb: verb.code,
    )
)


@kernel
def _review(world: YearWorld, command: Command, reason: int) -> None:
    """Predicates are judged at night, not command by command."""


submit = command_path(YearWorld, VERBS, clock.admit, _review)
