"""The tables of a trade world."""

from typing import Annotated

from acworld_kernels.schema import BUFFER, HIDDEN, SHARED, HiddenInt, Int8, Int16, Int32, Row, Table
from acworld_kernels.tables import Command
from acworld_kernels.trade.catalog.tables import CatalogTables
from acworld_kernels.trade.codes import ATTRIBUTES, NOUNS, Policy
from acworld_kernels.trade.key import Clause, Test
from acworld_kernels.trade.market.rows import Endowment, Market, MarketMetrics, Match
from acworld_kernels.trade.rows import (
    FACTS,
    Cart,
    Figure,
    Haggler,
    Listing,
    Need,
    Order,
    Paper,
    Rule,
    TradeThread,
)
from acworld_kernels.trade.views import (
    CHOICES,
    WISHES,
    MandateView,
    MenuView,
    SlotView,
    StatusView,
    TaskMetrics,
)

MAX_SLOTS = 62
REMEMBERED_COMMANDS = 4


class Setup(Row):
    """The market's rules, and a few counters."""

    step_limit: int
    slots: int
    """Cards that a seat can hold."""
    page: int
    """Results on a page of a search."""
    rounds: int
    """Offers allowed on a thread."""
    lifetime: int
    """Ticks for which an offer or a quote stands."""
    transit: int
    """Ticks from dispatch to delivery."""
    window: int
    """Ticks from delivery until an order closes to after-sales; with 0 it never does."""
    rows: Annotated[Table[Int32], NOUNS]
    """The length of each noun's table."""
    capability: Int16
    """Which of its id's capabilities a task poses, and how hard. No kernel reads either."""
    difficulty: Int16
    notices: int
    """Waiting to be delivered."""


class Mandate(Row):
    """What an actor's principal asks. Only the actor sees it; the platform never enforces it."""

    goal: HiddenInt
    """The number of the brief."""
    limit: HiddenInt
    """A buyer's budget, or a merchant's lowest price."""
    bounds: Annotated[Table[Int16], ATTRIBUTES, HIDDEN]
    weights: Annotated[Table[Int16], ATTRIBUTES, HIDDEN]
    wishes: Annotated[Table[Int8], WISHES, HIDDEN]
    """Attributes, plus 1, whose bounds are only wished for; the weakest wish first."""
    policy: Annotated[Table[Int16], len(Policy), HIDDEN]


class Trader(Row):
    """More columns for the same row of `actors`. Its wallet is that row of `accounts`."""

    script: Int16
    temperament: Annotated[Int16, HIDDEN]
    open_threads: Int16
    first_need: Int16
    need_count: Int16
    concluded: bool
    remandated: bool
    """Whether the mandate can change during the episode, and so is observed anew each step."""
    last_refusal: Int16
    """The verdict on its action of the last step."""
    ratings: Int32
    rating_sum: Int32
    opening_cash: HiddenInt
    occupied: int
    """A bit for each slot that holds a card."""
    heeded: HiddenInt
    """A bit for each verb or deed that any of its predicates listens for."""
    commits: Int32
    committed: Annotated[Table[int], REMEMBERED_COMMANDS]
    """Hashes of its latest keyed commands, to recognise a retry."""


class Card(Row):
    """What one actor knows of one thing. Observations, masks and text come from cards alone.

    Each noun's `describe` says what the general columns mean for it.
    """

    ref: Int32
    version: Int32
    subject: Int32
    other: Int32
    quantity: Int32
    time: Int32
    shown: Int32
    """The command that put it here; the oldest card is evicted first."""
    party: Int16
    kind: Int8
    state: Int8
    part: Int8
    """The `Side` that the actor takes in it; none for an onlooker."""
    turn: bool
    read: bool
    finished: bool
    amount: int
    base: int
    extra: int
    facts: Annotated[Table[Int32], FACTS]
    choices: Annotated[Table[Int32], CHOICES]
    choice_count: Int8


class Notice(Row):
    """An order to write a card, carried out when the command has committed."""

    actor: Int16
    how: Int16
    ref: Int32


class Choice(Row):
    """An amount on a card's menu: a right answer, or a distractor from a likely mistake."""

    target: Int32
    source: Int32
    """The row that the actor must have read for it to appear, or 0."""
    amount: Int32


class Cue(Row):
    """A command that a script or the world submits when its moment comes."""

    trigger: Int8
    done: bool
    state: Int8
    watched: Int32
    delay: Int32
    """Ticks still to wait once the trigger holds."""
    actor: Int16
    verb: Int8
    mode: Int8
    ref: Int32
    aux: Int32
    quantity: Int32
    amount: int


class Operation(Row):
    """A (verb, mode) pair of the action space."""

    verb: Int8
    mode: Int8
    nouns: Annotated[Table[Int16], 3]
    """By the actor's side, a bit for each noun that it applies to."""


class TradeWorld(CatalogTables):
    setup: Setup
    traders: Table[Trader]
    mandates: Table[Mandate]
    held: Table[Int32]
    """A compact copy of each card's `ref`, which is faster to search than `cards`."""
    cards: Table[Card]
    notices: Table[Notice]

    listings: Table[Listing]
    needs: Table[Need]
    valuations: Table[HiddenInt]
    """If longer than 1, what each listing is worth to each need, need by need."""
    threads: Table[TradeThread]
    carts: Table[Cart]
    orders: Table[Order]
    records: Table[Paper]
    messages: Table[Paper]
    cases: Table[Paper]
    questions: Table[Paper]
    claims: Table[Paper]
    rules: Table[Rule]
    figures: Table[Figure]

    market: Market
    endowments: Table[Endowment]
    has_read: Table[bool]
    """In a market, whether each buyer has ever read each listing, buyer by buyer."""

    choices: Table[Choice]
    cues: Table[Cue]
    haggler: Haggler
    tests: Table[Test]
    """More columns for the same row of `predicates`."""
    clauses: Table[Clause]

    target: Annotated[Card, BUFFER]
    """The command's target as it truly is, described for the command's actor."""
    glance: Annotated[Card, BUFFER]
    """Scratch space for describing anything else."""
    ranks: Annotated[Table[int], BUFFER]
    """Scratch space for a search, with a word for each listing."""
    pending: Annotated[Table[Command], BUFFER]
    """Each seat's command for this step."""
    dictated: Annotated[Table[Command], BUFFER]
    """For each seat, a command with exact amounts. If it has a verb, it replaces the action."""
    redraw: Annotated[Table[int], BUFFER]
    """For each seat, a bit for each slot whose observation is out of date."""

    actions: Annotated[Table[Int16], BUFFER]
    masks: Annotated[Table[Int8], BUFFER]
    mandate_views: Annotated[Table[MandateView], BUFFER]
    status_views: Annotated[Table[StatusView], BUFFER]
    slot_views: Annotated[Table[SlotView], BUFFER]
    menu_views: Annotated[Table[MenuView], BUFFER]
    task_metrics: Annotated[Table[TaskMetrics], BUFFER]
    market_metrics: Annotated[Table[MarketMetrics], BUFFER]
    matches: Annotated[Table[Match], BUFFER]

    free_operations: Annotated[Table[Operation], SHARED]
    """Those that take no slot."""
    slot_operations: Annotated[Table[Operation], SHARED]
    fitting_operations: Annotated[Table[int], SHARED]
    """By side and then noun, a bit for each slot operation that applies."""
