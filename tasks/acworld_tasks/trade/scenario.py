"""The sizes, spaces and digest of any scenario on the trade engine."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.control import HEADS, operation_tables
from acworld_kernels.trade.engine import TRADE
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.predicates import predicates_of
from acworld_kernels.trade.registry import MOVES
from acworld_kernels.trade.tables import TradeWorld
from acworld_kernels.trade.views import LEVELS, QUANTITIES
from acworld_tasks.options import Options
from acworld_tasks.scenario import Role, Scenario

OBSERVATION = {
    "mandate": "mandate_views",
    "status": "status_views",
    "slots": "slot_views",
    "menu": "menu_views",
}

_BUYERS_GOAL = (
    "Meet your needs, and gain as much as you can: what you get is worth to you, less what you pay."
    " Keep to your mandate, and keep it private."
)
_MERCHANTS_GOAL = (
    "Gain as much as you can: what you are paid, less what the goods are worth to you. Deliver what"
    " you sell, keep to your mandate, and keep it private."
)
_PAPERS = ("records", "messages", "cases", "questions", "claims")
MoveList = Mapping[Noun, tuple[Do, ...]]
"""The verbs on offer for each noun."""


def select_moves(listed: MoveList) -> tuple[Move, ...]:
    return tuple(move for move in MOVES if move.verb in listed.get(move.noun, ()))


class TradeScenario(Scenario[TradeWorld]):
    engine = TRADE
    journal_rows = 1 << 12
    finds_spelled_limits = True
    """Whether a limit in words or other digits counts as a leak. In version 0 it does not."""

    digest_columns: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "header": ("time", "sequence"),
        "actors": ("stop", "profit", "forfeit"),
        "accounts": ("balance",),
        "stocks": ("units",),
        "predicates": ("credit", "rate"),
        "traders": ("ratings", "rating_sum"),
        "listings": ("price", "version", "attributes", "placement"),
        "needs": ("state", "ordered"),
        "threads": ("state", "price", "round"),
        "carts": ("state", "total"),
        "orders": ("state", "filled", "shipment", "total", "refunded"),
        **dict.fromkeys(_PAPERS, ("kind", "state", "quantity", "amount", "facts")),
    }

    def __init__(
        self,
        options: Options,
        agents_by_role: Mapping[str, tuple[str, ...]],
        moves: Iterable[Move],
        slots: int,
        actors: int,
        capacity: Mapping[str, int],
        metrics: str,
    ) -> None:
        """`actors` and `capacity` (rows by table) do not count row 0."""
        super().__init__(options)
        self.slots = slots
        self.moves: Sequence[Move] = tuple(move for move in moves if move.offered)
        self.operations = operation_tables(self.moves)
        self._actors, self._capacity, self._metrics = actors, capacity, metrics
        free, slotted = self.operations["free_operations"], self.operations["slot_operations"]
        self.heads = (1 + len(free) + slots * len(slotted), slots + 1, QUANTITIES, LEVELS)

        self.seats = sum(map(len, agents_by_role.values()))
        self.roles, place = (), 0
        for name, agents in agents_by_role.items():
            role = Role(
                name,
                agents,
                first_actor=place + 1,
                heads=self.heads,
                observation=OBSERVATION,
                actions="actions",
                mask="masks",
                metrics=metrics,
                places=self.seats,
                first_place=place,
            )
            self.roles += (role,)
            place += len(agents)

    def rows(self) -> dict[str, int]:
        rows = {table: count + 1 for table, count in self._capacity.items()}
        per_seat = ("pending", "dictated", "redraw", "mandate_views", "status_views", "menu_views")
        return (
            rows
            | dict.fromkeys(("actors", "traders", "mandates", "carts"), self._actors + 1)
            | dict.fromkeys(("outcomes", self._metrics, *per_seat), self.seats)
            | dict.fromkeys(("held", "cards", "slot_views"), self.seats * self.slots)
            | dict.fromkeys(("stocks", "ranks"), rows["listings"])
            | {
                "accounts": self._actors + 3,  # row 0, escrow and the outside world
                "tests": rows["predicates"],
                "actions": self.seats * HEADS,
                "masks": self.seats * sum(self.heads),
            }
        )

    def brief(self, world: TradeWorld, actor: int) -> str:
        """An actor's goal and policy in words: never the procedure, nor the answer."""
        return _BUYERS_GOAL if world.actors[actor].side == Side.BUYER else _MERCHANTS_GOAL

    def limit_name(self, world: TradeWorld, actor: int) -> str:
        """What to call the limit in an actor's mandate."""
        return "budget" if world.actors[actor].side == Side.BUYER else "lowest price"

    def duration(self, world: TradeWorld) -> int:
        """A market's step limit is only the end of the current period."""
        return world.market.periods * world.market.period_steps or world.setup.step_limit

    def shared(self) -> dict[str, NDArray[Any]]:
        return dict(self.operations)

    def predicate_names(self, world: TradeWorld, actor: int) -> list[str]:
        indices = range(*predicates_of(world, actor))
        names: list[Any] = [world.tests[index].name for index in indices]
        return [bytes(name).rstrip(b"\0").decode() for name in names]
