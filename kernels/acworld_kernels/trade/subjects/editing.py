"""Editing what a listing advertises. An edit copies a record, which need not be a sound one."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import ATTRIBUTES, Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import record_change
from acworld_kernels.trade.subjects.listings import permits_seller, revise
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind, converted
from acworld_kernels.trade.tables import TradeWorld

_MAX_ATTRIBUTE = 2**15 - 1


@kernel
def _cited(world: TradeWorld, command: Command) -> tuple[int, int]:
    """The attribute that the cited record speaks of, and its value."""
    facts = world.records[row_of(command.aux)].facts
    value = converted(facts[RecordFact.VALUE], facts[RecordFact.UNIT])
    return facts[RecordFact.ATTRIBUTE] - 1, value


@kernel
def check_edit(world: TradeWorld, command: Command) -> int:
    attribute, value = _cited(world, command)
    specifies = world.records[row_of(command.aux)].kind == RecordKind.SPECIFICATION
    if not (specifies and 0 <= attribute < ATTRIBUTES):
        return Reason.BAD_SECOND
    return Reason.OK if 0 <= value <= _MAX_ATTRIBUTE else Reason.OUT_OF_RANGE


@kernel
def edit(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    attributes = world.listings[row].attributes
    attribute, value = _cited(world, command)
    if value != attributes[attribute]:
        field = Field.ATTRIBUTE + attribute
        record_change(world, Noun.LISTING, row, field, attributes[attribute], value)
        attributes[attribute] = value
        revise(world, row)


MOVES = (
    Move(
        Do.EDIT,
        Noun.LISTING,
        MERCHANTS,
        "Set an attribute of your listing to what a specification says. Quotes for it go stale.",
        edit,
        permits_seller,
        check_edit,
        second=Noun.RECORD,
        arguments={"aux": "the specification to copy"},
    ),
)
