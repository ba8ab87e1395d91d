"""What a tool works with while it answers one call, and how a tool is declared."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from acworld_env.core.game import Game
from acworld_env.scenarios.year.text.names import Directory, RefusalError, refusal, yuan
from acworld_env.scenarios.year.text.news import Notifier
from acworld_env.scenarios.year.text.notebook import Notebook, numbered_store
from acworld_env.text.dialect import Voice
from acworld_env.text.tools import Arguments, Tool, quoted
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.year.clock import MINUTES
from acworld_kernels.year.codes import AccountKind, Do, Purpose
from acworld_kernels.year.rows import Good
from acworld_kernels.year.tables import YearWorld, balance, runs
from acworld_tasks.year.market import Market

Result = dict[str, Any]
MAX_NAME = 200
Name = Annotated[str, Field(max_length=MAX_NAME)]


class NightfallError(Exception):
    """The call ran past 18:00, and has had no effect. A tool changes nothing before it sends."""


@dataclass
class ToolContext:
    game: Game
    market: Market
    directory: Directory
    notifier: Notifier
    voice: Voice | None
    agent: str
    notebook: Notebook
    paid: bool = False
    """Whether the call's minutes have been charged to the agent's clock."""

    def __post_init__(self) -> None:
        self.world: YearWorld = self.game.world
        self.actor = self.game.seats[self.agent].actor

    def send(
        self, verb: Do, ref: int = 0, mode: int = 0, aux: int = 0, units: int = 0, amount: int = 0
    ) -> list[list[int]]:
        """Submit a command as part of this call, and return its journal lines."""
        command = [self.actor, verb, ref, mode, aux, units, amount, self.notebook.key]
        lines: list[list[int]] = self.game.submit(command).tolist()
        verdict = Reason(self.world.registers.verdict)
        if verdict == Reason.DAY_OVER:
            raise NightfallError
        self.paid |= verdict != Reason.OUT_OF_RANGE  # which is refused before the clock sees it
        if verdict:
            raise refusal(verdict)
        self.notifier.read(lines)
        return lines

    def spend_time(self, verb: Do) -> None:
        """Charge the minutes of a call that has sent no command, by sending one with no effect."""
        if not self.paid:
            with suppress(RefusalError):
                # A withdrawal ignores `ref` and would succeed; a balance check takes as long.
                self.send(Do.CHECK_BALANCE if verb == Do.WITHDRAW else verb, ref=-1)

    def funds(self, *kinds: AccountKind) -> Result:
        return {kind.name.lower(): yuan(balance(self.world, self.actor, kind)) for kind in kinds}

    def goods(self) -> dict[int, Good]:
        """The merchant's own, by row."""
        first = 1 + (self.actor - 1) * self.world.rules.goods
        rows = range(first, first + self.world.shops[self.actor].goods)
        return {row: self.world.goods[row] for row in rows}

    def stores(self) -> dict[str, int]:
        """The type of each store ever opened, by its id."""
        return {numbered_store(n): kind for n, kind in enumerate(self.notebook.stores, start=1)}

    def is_open(self, store_id: str) -> bool:
        kind = self.stores()[store_id]
        return runs(self.world.shops[self.actor], kind) and self.notebook.store_id(kind) == store_id

    def known_store(self, written: str) -> str:
        if (store_id := written.strip().lower()) not in self.stores():
            advice = f"No store {quoted(written)}; see check_store_status"
            raise RefusalError("unknown_store", advice)
        return store_id

    def open_store(self, written: str) -> int:
        """The type of a store, which must be open."""
        if not self.is_open(store_id := self.known_store(written)):
            raise RefusalError("store_closed", f"{store_id} is closed.")
        return self.stores()[store_id]


def moved(lines: list[list[int]], purpose: Purpose) -> int:
    """The cents that some commands moved for one purpose."""
    payments = (line for line in lines if line[0] == Line.MONEY)
    return sum(cents for _, _, _, cents, why, *_ in payments if why == purpose)


def attempt(act: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return {"success": True} | act(*arguments)
    except RefusalError as error:
        return dict(error.result)


@dataclass(frozen=True, kw_only=True)
class YearTool(Tool):
    verb: Do | None
    """The command whose time cost it has; None if it takes no time."""
    answer: Callable[[ToolContext, Any], Result]


def tool(
    verb: Do | None, arguments: type[Arguments] = Arguments
) -> Callable[[Callable[[ToolContext, Any], Result]], YearTool]:
    """Declare a tool under its function's name, described by its docstring."""

    def declare(answer: Callable[[ToolContext, Any], Result]) -> YearTool:
        words = " ".join((answer.__doc__ or "").split())
        cost = f" Takes {MINUTES[verb]} minutes." if verb in MINUTES else ""
        return YearTool(answer.__name__, words + cost, arguments, verb=verb, answer=answer)

    return declare
