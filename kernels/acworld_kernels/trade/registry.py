"""Every noun and move of trade, and the tables that dispatch on them."""

from collections.abc import Callable

from acworld_kernels.native import kernel, switch
from acworld_kernels.plugins import modules_in
from acworld_kernels.trade.codes import NOUN_BITS, NOUNS, Do, noun_of
from acworld_kernels.trade.moves import (
    Move,
    Subject,
    always_permitted,
    chosen_quantity,
    nothing_to_check,
)
from acworld_kernels.trade.subjects import clock
from acworld_kernels.trade.tables import Card, TradeWorld

_MODULES = modules_in("acworld_kernels.trade.subjects")

SUBJECTS: tuple[Subject, ...] = tuple(
    module.SUBJECT for module in _MODULES if hasattr(module, "SUBJECT")
)
MOVES: tuple[Move, ...] = tuple(
    move for module in _MODULES for move in getattr(module, "MOVES", ())
)


@kernel
def move_code(verb: int, noun: int) -> int:
    return verb << NOUN_BITS | noun


_BY_CODE = {move_code(move.verb, move.noun): move for move in MOVES}
assert len(_BY_CODE) == len(MOVES), "two moves share a verb and a noun"


def _column(value: Callable[[Move], int]) -> bytes:
    """One small number for each move code; 0 where there is no such move."""
    codes = range((max(Do) + 1) * NOUNS)
    return bytes(value(_BY_CODE[code]) if code in _BY_CODE else 0 for code in codes)


SIDES = _column(lambda move: move.sides)
MODES = _column(lambda move: len(move.modes) if move.modes else 1)
SECOND = _column(lambda move: move.second)
_SECOND_OR = _column(lambda move: move.second_or or move.second)
SECOND_OPTIONAL = _column(lambda move: move.second_optional)
BINDING = _column(lambda move: move.binding)
TAKES_QUANTITY = _column(lambda move: "quantity" in move.arguments)
TAKES_AMOUNT = _column(lambda move: "amount" in move.arguments)


@kernel
def fits_second(move: int, ref: int) -> bool:
    return noun_of(ref) == SECOND[move] or noun_of(ref) == _SECOND_OR[move]


@kernel
def _describe_nothing(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    return False


describe_row = switch({subject.noun: subject.describe for subject in SUBJECTS}, _describe_nothing)
permits = switch({code: move.permits for code, move in _BY_CODE.items()}, always_permitted)
check_move = switch({code: move.check for code, move in _BY_CODE.items()}, nothing_to_check)
apply_move = switch({code: move.apply for code, move in _BY_CODE.items()}, clock.finish)
fold_quantity = switch({code: move.quantity for code, move in _BY_CODE.items()}, chosen_quantity)
