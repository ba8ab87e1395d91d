"""How a subject declares its nouns and moves. A move is one verb on one noun."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from acworld_kernels.native import kernel
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.tables import Card, TradeWorld


@kernel
def always_permitted(card: Card, mode: int) -> int:
    return Reason.OK


@kernel
def nothing_to_check(world: TradeWorld, command: Command) -> int:
    return Reason.OK


@kernel
def chosen_quantity(card: Card, head: int) -> int:
    return head


@dataclass(frozen=True)
class Move:
    verb: Do
    noun: Noun
    """Of its target; `NONE` if it takes none."""
    sides: int
    description: str
    apply: Callable[[TradeWorld, Command], None]
    permits: Callable[[Card, int], int] = always_permitted
    """Checks the move, in one mode, against the target's card alone. Masks run it on what the
    agent last saw, and the platform on the current state."""
    check: Callable[[TradeWorld, Command], int] = nothing_to_check
    """Checks the other arguments, and whatever the actor cannot know. Masks do not run it."""
    modes: type[Code] | None = None
    """All moves of one verb must have the same modes."""
    second: Noun = Noun.NONE
    """The noun that `aux` names. With `NONE`, `aux` is a number for `check` to validate."""
    second_or: Noun = Noun.NONE
    """Another noun that it may name instead."""
    second_optional: bool = False
    arguments: Mapping[str, str] = field(default_factory=dict)
    """What `aux`, `quantity` and `amount` mean. Actions leave those not listed at 0."""
    quantity: Callable[[Card, int], int] = chosen_quantity
    """Maps the action's quantity head to a valid quantity."""
    binding: bool = False
    """Whether it is refused if the target's terms changed after the actor last saw them."""
    offered: bool = True
    """Whether action spaces and tools may hold it."""


@dataclass(frozen=True)
class Subject:
    """A noun: where its rows are, and how one looks to an actor."""

    noun: Noun
    table: str
    describe: Callable[[TradeWorld, int, int, Card], bool]
    """Fills a blank card for (actor, row), in full if `card.read`. False if there is no such row
    or the actor may not see it."""
    columns: Mapping[str, str]
    """What the card's general columns mean for this noun."""
    kinds: type[Code] | None = None
    states: type[Code] | None = None
    facts: type[Code] | None = None
    coded_facts: Mapping[int, type[Code]] = field(default_factory=dict)
    """The facts that are codes, which text and manuals show by name."""
