"""Selecting the moves that a version of an id offers."""

from collections.abc import Mapping

from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.registry import MOVES

MoveList = Mapping[Noun, tuple[Do, ...]]
"""The verbs on offer for each noun."""


def select_moves(listed: MoveList) -> tuple[Move, ...]:
    return tuple(move for move in MOVES if move.verb in listed.get(move.noun, ()))
