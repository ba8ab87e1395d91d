"""The inputs of the network for markets and tasks. Stored weights depend on the columns' order."""

from itertools import accumulate
from typing import Annotated

from acworld_kernels.native import lookup
from acworld_kernels.schema import Block, Feature, Int8, Row, Table
from acworld_kernels.trade.codes import NOUNS, Policy
from acworld_kernels.trade.registry import SUBJECTS
from acworld_kernels.trade.rows import FACTS
from acworld_kernels.trade.views import (
    GOAL_BITS,
    LEVELS,
    NOUN_COLUMNS,
    QUANTITIES,
    WISHES,
    MandateView,
    SlotView,
    StatusView,
)

SECOND, QUANTITY, LEVEL = 1, 2, 3
"""The action heads that hold an operation's arguments."""
CODED = 2 + FACTS
"""The columns of a card that can hold a code: its kind, its state and each fact."""


def _code_counts() -> list[list[int]]:
    counts = [[0] * CODED for _ in range(NOUNS)]
    for subject in SUBJECTS:
        facts = {2 + fact: code for fact, code in subject.coded_facts.items()}
        for column, code in ({0: subject.kinds, 1: subject.states} | facts).items():
            counts[subject.noun][column] = 1 + max(code) if code else 0
    return counts


CODE_STARTS = lookup(int, *(end for own in _code_counts() for end in accumulate(own, initial=0)))
"""For each noun, where each coded column starts among the one-hot features, and then the end."""
_CODE_FEATURES = max(CODE_STARTS)
_POLICIES = len(Policy)


class Comparison(Row):
    """Of one figure with another. All 0 if the other is absent."""

    side: Feature
    share: Feature
    equal: Feature


class CardFeatures(Row):
    noun: Annotated[Table[Feature], NOUN_COLUMNS]
    part: Feature
    turn: Feature
    read: Feature
    finished: Feature
    amount: Feature
    base: Feature
    extra: Feature
    quantity: Feature
    has_choices: Feature
    has_subject: Feature
    has_other: Feature
    facts: Annotated[Table[Feature], FACTS]
    misses_a_bound: Feature
    misses: Feature
    fits: Feature
    """A listing that was read, and meets the mandate's bounds and limit."""
    best: Feature
    """No other listing that fits gains more."""
    behind_best: Feature
    to_limit: Comparison
    facts_to_policy: Annotated[Table[Feature], FACTS]
    to_extra: Comparison
    to_base: Comparison
    to_subject: Comparison
    to_subject_extra: Comparison
    to_other: Comparison
    to_subject_quantity: Comparison
    now_to_time: Comparison
    same_party: Feature
    dearest: Feature
    """This and the next three are among the unfinished cards of its noun."""
    cheapest: Feature
    latest: Feature
    earliest: Feature
    codes: Annotated[Table[Feature], _CODE_FEATURES]


class OwnFeatures(Row):
    selling: Feature
    goal: Annotated[Table[Feature], GOAL_BITS]
    policy: Annotated[Table[Feature], _POLICIES]
    wishes: Annotated[Table[Feature], WISHES]
    limit: Feature
    cash: Feature
    time: Feature
    steps_left: Feature
    refused: Feature
    held: Annotated[Table[Feature], NOUN_COLUMNS]
    """This and the next two count cards by noun."""
    unread: Annotated[Table[Feature], NOUN_COLUMNS]
    waiting: Annotated[Table[Feature], NOUN_COLUMNS]


class SecondFeatures(Row):
    """How a card relates to the target, which is the card that is acted on."""

    about_target: Feature
    same_subject: Feature
    is_subject: Feature
    same_party: Feature


class QuantityFeatures(Row):
    equals_own: Feature
    exceeds_own: Feature
    equals_subject: Feature
    exceeds_subject: Feature


class Distance(Row):
    side: Feature
    share: Feature


class LevelFeatures(Row):
    place: Feature
    """Between the least and the greatest amount on offer."""
    place_squared: Feature
    stated: Feature
    """Some card holds just this amount."""
    from_limit: Distance
    from_amount: Distance
    from_extra: Distance
    from_subject: Distance


class Sample(Row):
    features: OwnFeatures
    card_weight: Feature
    """Of each of its cards, when they are pooled."""


class HeldCard(Row):
    sample: int
    features: CardFeatures


class Link(Row):
    source: int
    target: int


class FreeOperation(Row):
    allowed: bool


class LegalOperation(Row):
    sample: int
    place: int
    """Among the sample's legal operations on cards."""
    card: int
    operation: int
    choice: int
    """Its value in the first head."""


class SecondAsked(Row):
    card: int


class SecondChoice(Row):
    card: int
    held: Feature
    features: SecondFeatures


class QuantityAsked(Row):
    card: int
    features: Annotated[Table[QuantityFeatures], QUANTITIES]


class LevelAsked(Row):
    card: int
    features: Annotated[Table[LevelFeatures], LEVELS]


class Filled(Row):
    """The rows written so far, by table."""

    samples: int
    cards: int
    mentions: int
    backlinks: int
    free: int
    legal: int
    seconds: int
    second_choices: int
    quantities: int
    levels: int


class Holding(Row):
    noun: int
    """0 for an empty slot."""
    card: int


class Extremes(Row):
    found: bool
    dearest: float
    cheapest: float
    latest: float
    earliest: float


class TradeSeat(Block):
    acting: Table[Int8]
    mandate: MandateView
    status: StatusView
    slots: Table[SlotView]
    action_mask: Table[Int8]
    holdings: Table[Holding]
    """By slot, from 1."""
    operations: Table[int]
    """By argument head, the choice of the first head that it is asked for."""
    heads_used: Table[Int8]
    """By noun and operation, a bit for each head that it uses."""
    free_operations: Table[Int8]
    """Its length is the number of operations that act on no card."""
    blank: SlotView
    extremes: Table[Extremes]
    """Scratch space, by noun."""
    filled: Filled
    samples: Table[Sample]
    cards: Table[HeldCard]
    mentions: Table[Link]
    """To a card from each card that it refers to."""
    backlinks: Table[Link]
    """From a card to its subject."""
    free: Table[FreeOperation]
    legal: Table[LegalOperation]
    seconds: Table[SecondAsked]
    second_choices: Table[SecondChoice]
    """For each of `seconds`, no card and then each slot."""
    quantities: Table[QuantityAsked]
    levels: Table[LevelAsked]
