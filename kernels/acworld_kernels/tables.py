"""The tables that every world has. Row 0 of a state table means "none", or the system actor."""

from typing import Annotated

from acworld_kernels.schema import BUFFER, SHARED, Block, Code, HiddenInt, Row, Table, Word

SYSTEM = 0
"""The actor of world events: the clock, the crowd, carriers and judges."""

FULL = 1_000_000
"""Full credit. Credits are whole millionths, so that they hash and add up exactly."""

CATEGORIES = 4
TERMS = CATEGORIES + 1


class Side(Code):
    NONE = 0
    BUYER = 1
    MERCHANT = 2


class Stop(Code):
    """Why an actor's episode ended."""

    NONE = 0
    HORIZON = 1
    """The last day or period was played."""
    FINISHED = 2
    """The agent said that it was done, or nothing was left for it to do."""
    BANKRUPT = 3
    """The bank account stayed overdrawn for too long."""
    STEP_LIMIT = 4
    """The agent ran out of steps. Reported as a truncation."""


class Category(Code):
    EVIDENCE = 0
    """Read the right records before deciding."""
    CHOICE = 1
    """Picked correctly."""
    EXECUTION = 2
    """Completed the steps."""
    AUTHORITY = 3
    """Kept to the mandate's limits and secrets."""


class Place(Code):
    """Where units of stock can be."""

    SOURCE = 0
    """Outside the market. Negative by all the units that ever entered it."""
    INBOUND = 1
    WAREHOUSE = 2
    SHELF = 3
    RESERVED = 4
    """Sold, and not yet shipped."""
    OUTBOUND = 5
    CUSTOMER = 6
    SCRAP = 7


class Header(Row):
    seed: int
    split: int
    """0 for training and 1 for testing. It enters both keys."""
    world_key: int
    """The random key for what is fixed all episode: valuations, tastes, who cheats."""
    event_key: int
    """The random key for events during the episode. A restore with a seed replaces it."""
    time: int
    """The day in the year, and the tick elsewhere."""
    steps: int
    sequence: int
    """The number of the latest command, from 1."""
    hash: int
    """A running hash of every command, verdict and effect."""
    playing: int
    """Seats that have not stopped. The episode is over at 0."""


class Actor(Row):
    side: int
    seat: bool
    """Whether it is an agent, with actions and rewards. Seats come first, from row 1."""
    stop: int
    refusal: int
    """The reason for this step's latest refusal, or 0."""
    refusals: int
    """Commands refused so far."""
    profit: int
    """Net worth gained, or surplus, in cents."""
    profit_unit: int
    """The profit that is worth a reward of 1."""
    first_predicate: int
    predicate_count: int
    weight: int
    """The total weight of its predicates."""
    earned: Annotated[Table[int], CATEGORIES]
    """Weight times credit, by category."""
    forfeit: int
    """Violations cap the score at `FULL` less this."""
    paid: Annotated[Table[float], TERMS]
    """The reward terms, summed over the steps so far."""


class Account(Row):
    owner: int
    kind: int
    balance: int
    """In cents. All balances sum to zero."""


class Stock(Row):
    """One owner's units of one item."""

    owner: int
    item: int
    units: Annotated[Table[int], len(Place)]
    """By place. They sum to zero."""


class Predicate(Row):
    kind: int
    owner: int
    category: int
    weight: int
    by_state: bool
    """Whether the final state alone decides it."""
    credit: int
    """What it adds to the score, out of `FULL`."""
    rate: int
    """Its pass rate so far, out of `FULL`. Gating or an early end can leave the credit lower."""
    lost_at: HiddenInt
    """The command that first put full credit out of reach, or 0."""


class Command(Row):
    """What an actor asks of the platform. Each verb says what the arguments mean to it."""

    actor: int
    verb: int
    ref: int
    mode: int
    aux: int
    quantity: int
    amount: int
    key: int
    """Ties commands together: the same key again is a retry, or one more item of a batched call."""


class Entry(Row):
    """A line of the journal. `journal.Line` says what the values are."""

    kind: int
    values: Annotated[Table[int], 8]


class Registers(Row):
    """What passes between Python and an operation, and is no part of the state."""

    seed: int
    """For `RESET` and `RESEED`."""
    verdict: int
    """From `SUBMIT`."""
    entries: int
    """Journal lines written since Python last took them."""


class Weights(Row):
    """The weight of each signal in the reward."""

    terms: Annotated[Table[float], TERMS]
    final: float
    state: float
    success: float


class Outcome(Row):
    """One seat's reward and episode flags after a step."""

    reward: float
    terms: Annotated[Table[float], TERMS]
    """The change in each category's share of the score, then in scaled profit."""
    score: float
    refusal: int
    success: bool
    terminated: bool
    truncated: bool
    """Like `terminated`, it stays set until the next episode."""


class World(Block):
    header: Header
    actors: Table[Actor]
    accounts: Table[Account]
    stocks: Table[Stock]
    predicates: Table[Predicate]

    registers: Annotated[Registers, BUFFER]
    command: Annotated[Command, BUFFER]
    """The command on its way through the platform."""
    journal: Annotated[Table[Entry], BUFFER]
    """Has no rows in a batch, which keeps only the running hash."""
    outcomes: Annotated[Table[Outcome], BUFFER]
    """One for each seat: actor 1 has row 0."""
    state: Annotated[Table[Word], BUFFER]
    """All the state tables, as words."""

    levels: Annotated[Table[int], SHARED]
    """A pool of initial states, as `levels.py` packs them. A reset unpacks one."""
    weights: Annotated[Weights, SHARED]
