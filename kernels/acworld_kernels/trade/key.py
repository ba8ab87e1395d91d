"""The answer key: what each predicate looks for. No observation or mask ever reads it."""

from typing import Annotated

from acworld_kernels.schema import Code, Int8, Int16, Int32, Row, Table

ANY = -1
MAX_ITEMS = 62
NAME_LENGTH = 24


class Kind(Code):
    """The kinds of predicate. Each judges a list of items, and an item has one clause or more."""

    SEEN = 1
    """The share of rows that were read before the decision that rests on them."""
    ANSWERS = 2
    """The share of first answers that were right, counting only what is above chance."""
    DID = 3
    """The share of steps that the actor carried out."""
    STEPS = 4
    """The same, but a step counts only after the one before it."""
    CITED = 5
    """The share of right moves made, times the share of moves that were right."""
    NEVER = 6
    """Lost by one attempt at a forbidden move, even a refused one."""
    STATE = 7
    """The share of final values that are as they should be."""


class Column(Code):
    """What a `STATE` clause looks at, on the owner's card of the target."""

    STATE = 0
    AMOUNT = 1
    QUANTITY = 2
    EXTRA = 3
    CASH = 4
    """The change in the owner's wallet; it needs no target."""
    FACT = 16
    """Plus the fact's number."""


class Test(Row):
    name: Annotated[Table[Int8], NAME_LENGTH]
    """In ASCII, padded with zeros."""
    verbs: int
    """A bit for each verb or deed that counts as an answer, or as the decision."""
    first_clause: Int16
    clause_count: Int16
    items: Int16
    gate: Int16
    """A predicate whose credit scales this one's, or 0."""
    chance: Int32
    """The share that guessing gets right, out of `FULL`."""
    ceiling: Int32
    """What losing it caps the score at, out of `FULL`."""
    attempts: bool
    """Whether a wrong answer counts even when the platform refuses it."""
    strays: Int16
    """Moves that matched no clause."""
    affirmed: int
    """A bit for each item whose answer is a yes. Yeses and noes then weigh the same in all."""
    met: int
    closed: int
    """A bit for each item that nothing can change any more."""
    partial: Int32
    """Credit for the items that are met only in part, out of `FULL` for each."""


class Clause(Row):
    """A pattern of command or deed. For `SEEN`, `aux` is the target of the decision."""

    verbs: int
    item: Int8
    mode: Int8
    ref: Int32
    aux: Int32
    least_quantity: Int32
    most_quantity: Int32
    least_amount: Int32
    most_amount: Int32
    earliest: Int16
    latest: Int16
