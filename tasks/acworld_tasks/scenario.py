"""What the adapters need to know about a scenario: its seats, sizes and initial states."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, ClassVar, Generic, TypeVar

from numpy.typing import NDArray

from acworld_kernels.engine import Engine
from acworld_kernels.tables import World
from acworld_kernels.worlds import TablesOfSeed, Worlds
from acworld_tasks.options import Options

W = TypeVar("W", bound=World)


@dataclass(frozen=True)
class Role:
    """Seats that share their spaces, and the buffers for their actions and observations.

    Each of those tables is split evenly among `places` seats, of which this role's are
    consecutive from `first_place`. Roles with the same spaces can thus share their tables.
    """

    name: str
    agents: tuple[str, ...]
    first_actor: int
    heads: tuple[int, ...]
    """The number of choices in each head of an action."""
    observation: Mapping[str, str]
    """Key to table, whose rows hold only `Feature` columns. One row a seat gives a 1-D array."""
    actions: str
    """A table of integers, one for each head. Kernels take a value out of range as 0."""
    mask: str
    """A `Table[Int8]`, with the heads' masks end to end."""
    metrics: str
    """A row of float columns for each seat."""
    places: int
    first_place: int = 0
    infos: Mapping[str, str] = field(default_factory=dict)
    """Key to `Table[Feature]`, for what the trainer gets besides reward terms and predicates."""


class Scenario(ABC, Generic[W]):
    """One environment id with its options fixed. It holds no episode's state."""

    name: ClassVar[str]
    """Its folder in `acworld_env/scenarios/`, which holds its policies, tools and network."""

    max_turns = 4000
    """The default limit on a language model's turns."""
    moment = "at tick {}"
    """A time of the world's clock, in words."""

    engine: Engine[W]
    roles: tuple[Role, ...]
    """In the order of their actors, which are rows 1, 2, ... of `world.actors`."""

    digest_columns: ClassVar[Mapping[str, tuple[str, ...]]]
    """The state that a digest covers, by table. Only commands change it, and the rule version
    fixes the list, so that a new column leaves older files valid."""

    levels: int | None = 1
    """How many initial states there are; seed s starts from number s mod `levels`. With 1, the
    engine's `begin` draws all that varies. With None, each seed has a state of its own."""

    reset_options: frozenset[str] = frozenset()
    """The keys that `write_level` understands. Their values reach it as plain JSON data."""

    journal_rows: int = 1 << 16
    """At least the number of journal rows that one step, or a reset, can write."""

    start_time: int = 0
    """The `header.time` until which the reference policy plays for the learners."""

    tables_of_seed: TablesOfSeed | None = None
    """The read-only tables that differ by an episode's seed, if any do."""

    def __init__(self, options: Options) -> None:
        self.options = options

    @abstractmethod
    def rows(self) -> dict[str, int]:
        """The size of each state table and each of the engine's own buffers."""

    def shared(self) -> dict[str, NDArray[Any]]:
        """The engine's read-only tables."""
        return {}

    def external(self) -> dict[str, str]:
        """A fingerprint of the files behind each option that names any, for replay to check."""
        return {}

    def as_first_released(self) -> "Scenario[W]":
        """With those files read as the first release read them, to replay its episodes."""
        return self

    @abstractmethod
    def write_level(self, level: Worlds[W], number: int, options: Mapping[str, Any]) -> None:
        """Fill in an initial state. `level` is one world, zeroed but for `header.split`."""

    @abstractmethod
    def predicate_names(self, world: W, actor: int) -> list[str]:
        """A distinct name for each of an actor's predicates, in their order."""

    def hand_over(self, worlds: Worlds[W], chosen: NDArray[Any], agents: Sequence[str]) -> None:
        """Prepare these agents' seats, in the chosen worlds, for learners at the `start_time`."""
        return

    def duration(self, world: W) -> int:
        """How far `header.time` goes past `start_time` in an episode played to its limit."""
        raise NotImplementedError(f"the {self.name} scenario has no clock for your predicates")

    def sample_levels(self) -> Iterator[tuple[int, Mapping[str, Any]]]:
        """The numbers and reset options of levels that between them have every predicate."""
        yield 0, {}
        for number, difficulty, name in product(range(4), range(1, 6), self.capability_names()):
            yield number, {"capability": name, "difficulty": difficulty}

    def capability_names(self) -> list[str]:
        """The values of the `capability` option, if there is one."""
        return []

    def labels(self, world: W) -> dict[str, str | int]:
        """What this episode is about, for grouping results: a task's capability, say."""
        return {}

    def economy(self, world: W) -> dict[str, float]:
        """The value that each field of the `economy` option has in this episode."""
        return {}
