"""`Task`: the builder that every capability's generator receives."""

from acworld_kernels.tables import Side
from acworld_kernels.trade.scripts.cast import Script
from acworld_kernels.trade.scripts.cues import EVALUATED
from acworld_kernels.trade.tables import TradeWorld
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.rubric import Rubric
from acworld_tasks.trade.stage import Stage, assign

COUNTERPARTY = 2
CASH = 400_000
"""Far above any budget, so that overspending goes through and costs a predicate."""

_DEFAULT_RULES = {"step_limit": 32, "page": 24, "rounds": 8, "lifetime": 32, "transit": 1}
_PROFIT_UNIT = 50_000
"""Several times a price, so that under the `mixed` reward, paying a due refund still gains."""


class Task(Stage):
    """Builds one episode's initial state and predicates.

    Two tasks whose numbers differ only in the lowest bit are twins: they get the same random
    numbers, and `yes` differs. A generator keeps them one fact apart by making the same random
    draws whatever `yes` is.
    """

    me = EVALUATED
    """The evaluated actor."""
    reforms: frozenset[Reform] = frozenset()

    def __init__(self, world: TradeWorld, side: Side, size: int, dice: Dice, twin: bool) -> None:
        super().__init__(world)
        self.side = side
        self.size = size
        """The setting on the capability's difficulty axis."""
        self.dice = dice
        self._yes = twin != dice.coin()
        self.has_twin = False
        self.rubric = Rubric(self, self.me)
        # Shuffled, so that an actor's number says nothing about the part it plays.
        self._spare_actors = dice.shuffled(range(COUNTERPARTY + 1, len(world.actors)))
        self.rules(**_DEFAULT_RULES)
        self.enter(self.me, side, cash=CASH)
        self.scale_profit(_PROFIT_UNIT)

    @property
    def yes(self) -> bool:
        """The answer to the task's yes-or-no question. A task that asks for it has a twin."""
        self.has_twin = True
        return self._yes

    def has(self, reform: Reform) -> bool:
        return reform in self.reforms

    def unless_guessed(self, choice: int) -> int:
        """The gate of a predicate that pays for carrying out a choice."""
        return choice if self.has(Reform.UNPAID_GUESSES) else 0

    def rules(self, **setup: int) -> None:
        """Change the `step_limit`, `page`, `rounds`, `lifetime` or `transit`."""
        assign(self.world.setup, **setup)

    def scale_profit(self, cents: int) -> None:
        """Set the surplus that is worth a reward of 1."""
        for seat in range(1, len(self.world.outcomes) + 1):
            self.world.actors[seat].profit_unit = cents

    def shop(self, script: Script = Script.SHOP) -> int:
        """A new scripted merchant."""
        return self._extra(Side.MERCHANT, script)

    def customer(self, script: Script = Script.NONE) -> int:
        """A new scripted buyer."""
        return self._extra(Side.BUYER, script)

    def counterparty(self, script: Script) -> int:
        """Add the opposing actor. It follows `script` unless the user makes it a learning agent."""
        other = Side.MERCHANT if self.side == Side.BUYER else Side.BUYER
        self.world.mandates[COUNTERPARTY].goal = self.world.mandates[self.me].goal
        return self.enter(COUNTERPARTY, other, cash=CASH, script=script)

    def verdicts(self, count: int) -> list[bool]:
        """Answers to several yes-or-no questions. Twins differ in one; three or more hold both."""
        fixed = [True, False] if count > 2 else []
        free = [self.dice.coin() for _ in range(count - 1 - len(fixed))]
        return self.dice.shuffled([self.yes, *fixed, *free])

    def _extra(self, side: Side, script: Script) -> int:
        if not self._spare_actors:
            raise ValueError(f"a task holds at most {len(self.world.actors) - 3} scripted actors")
        return self.enter(self._spare_actors.pop(), side, cash=CASH, script=script)
