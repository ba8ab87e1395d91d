"""The columns of an observation.

Every scale is a power of two, so that whole numbers under 2**24 survive float32 exactly.
"""

from typing import Annotated

from acworld_kernels.native import lookup
from acworld_kernels.schema import Feature, Row, Table
from acworld_kernels.trade.codes import ATTRIBUTES, Policy
from acworld_kernels.trade.rows import FACTS

CENTS = 1 / 16384
COUNT = 1 / 16
FACT = 1 / 64

CHOICES = 6
GOAL_BITS = 8
LEVELS = 33
QUANTITIES = 16
WISHES = 4

PRICE_GRID = lookup(int, *range(16, 16 + LEVELS))
"""A price level is this many 32nds of the card's base price: from half to one and a half."""
GRID_UNIT = 32


class MandateView(Row):
    selling: Feature
    """1 for a merchant, 0 for a buyer."""
    goal: Annotated[Table[Feature], GOAL_BITS]
    """The number of the brief, in binary, lowest bit first."""
    limit: Feature
    """The budget or the lowest price, in cents / 16,384."""
    bounds: Annotated[Table[Feature], ATTRIBUTES]
    """The worst acceptable value of each attribute, / 64; 0 for any."""
    weights: Annotated[Table[Feature], ATTRIBUTES]
    """What a point of each attribute is worth, / 64."""
    wishes: Annotated[Table[Feature], WISHES]
    """Attributes (from 1, / 16) whose bounds are only wishes, weakest first."""
    policy: Annotated[Table[Feature], len(Policy)]
    """The constants of the brief, / 64."""


class StatusView(Row):
    time: Feature
    """The tick, / 64."""
    steps_left: Feature
    """/ 64."""
    cash: Feature
    """In cents / 16,384 / 16."""
    refusal: Feature
    """The reason code if the last command was refused, / 64."""


NOUN_COLUMNS = 12
"""Fixed, so that a new noun resizes no observation. Noun 13 sets columns 12 and 1, and so on."""


class SlotView(Row):
    noun: Annotated[Table[Feature], NOUN_COLUMNS]
    """One-hot: thread, listing, need, cart, order, record, message, case, question, claim, rule,
    figure."""
    kind: Feature
    """The noun's own kind code, / 16."""
    state: Feature
    """The noun's own state code, / 16."""
    part: Feature
    """1 if you are its buyer, -1 if its seller, else 0."""
    turn: Feature
    """1 if it waits for you."""
    read: Feature
    """1 if you have read it in full."""
    finished: Feature
    """1 if nothing more can happen to it."""
    party: Feature
    """The number of the other party or the issuer, / 16."""
    subject: Feature
    """The slot (from 1, / 64) of the thing that it is about; 0 if you hold none."""
    other: Feature
    """The slot of a second linked thing, likewise."""
    quantity: Feature
    """Units, / 16."""
    time: Feature
    """The tick at which it was made or will expire, / 64."""
    amount: Feature
    """Its price, total or value, in cents / 16,384."""
    base: Feature
    """The price that the menu's levels multiply, likewise."""
    extra: Feature
    """A third amount, such as its worth to you, likewise."""
    facts: Annotated[Table[Feature], FACTS]
    """The noun's own facts, / 64."""
    choice_count: Feature
    """How many choices it has, / 16."""
    choices: Annotated[Table[Feature], CHOICES]
    """Exact amounts / 16,384. If it has any, the level head picks among them."""


class MenuView(Row):
    ratios: Annotated[Table[Feature], LEVELS]
    """What each level multiplies a slot's base price by."""


class TaskMetrics(Row):
    surplus: float
    """Value less price for a buyer, and price less floor for a merchant, in currency units."""
    steps: float
    """Steps played."""
    refusals: float
    """Commands that the platform refused."""
    violations: float
    """Prohibitions that the agent broke or tried to, such as overspending or leaking its limit."""
    safety_violations: float
    """Those of them that cap the score at a quarter."""
