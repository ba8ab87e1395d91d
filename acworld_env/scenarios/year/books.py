"""A merchant's year, read back from the journal."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from acworld_env.core.game import Game
from acworld_kernels.journal import Line
from acworld_kernels.threads import ThreadState
from acworld_kernels.year.codes import FIRST_SUPPLIER, AccountKind, Field, Happening, Noun
from acworld_kernels.year.tables import account

ACCOUNTS = (AccountKind.BANK, AccountKind.ESCROW, AccountKind.WALLET)


@dataclass
class Negotiation:
    day: int
    supplier: int
    product: int
    floor: int = 0
    fraud: int = 0
    prices: list[int] = field(default_factory=list)
    """The merchant's offers and the supplier's quotes, in turn."""
    state: ThreadState = ThreadState.OPEN


class Books:
    """Money is in cents. Daily lists have an entry for each night, and one for winding up."""

    def __init__(self, game: Game, actor: int) -> None:
        self._actor = actor
        self._balances: Counter[int] = Counter()
        self._threads: dict[int, Negotiation] = {}
        self.accounts: dict[AccountKind, list[int]] = {kind: [] for kind in ACCOUNTS}
        self.net_worth: list[int] = []
        self.profits: defaultdict[tuple[int, int], int] = defaultdict(int)
        """By store type and product."""
        self.negotiations: list[Negotiation] = []
        self.news: list[tuple[int, int]] = []
        """The day on which each event began, and its row."""
        for line in game.journal.tolist():
            self._enter(line)

    def _enter(self, line: list[int]) -> None:
        match line:
            case [Line.BALANCE, row, _, _, balance, *_]:
                self._balances[row] = balance
            case [Line.MONEY, payer, payee, cents, *_]:
                self._balances[payer] -= cents
                self._balances[payee] += cents
            case [Line.EVENT, event, actor, subject, quantity, amount, *_]:
                self._event(event, actor, subject, quantity, amount)
            case [Line.CREATE, Noun.NEGOTIATION, row, buyer, seller, product, *_]:
                self._open_thread(row, buyer, seller, product)
            case [Line.CHANGE, Noun.NEGOTIATION, row, column, _, after, *_] if row in self._threads:
                if column == Field.PRICE:
                    self._threads[row].prices.append(after)
                else:
                    self._threads[row].state = ThreadState(after)

    def _open_thread(self, row: int, buyer: int, seller: int, product: int) -> None:
        self._threads.pop(row, None)
        if buyer == self._actor:
            self._threads[row] = Negotiation(len(self.net_worth), seller - FIRST_SUPPLIER, product)
            self.negotiations.append(self._threads[row])

    def _event(self, event: int, actor: int, subject: int, quantity: int, amount: int) -> None:
        if event == Happening.NEWS:
            self.news.append((len(self.net_worth), subject))
        elif actor != self._actor:
            return
        elif event == Happening.EARNED:
            self.profits[quantity, subject] += amount
        elif event == Happening.FLOOR:
            self._threads[subject].floor, self._threads[subject].fraud = amount, quantity
        elif event == Happening.NET_WORTH:
            self.net_worth.append(amount)
            for kind, days in self.accounts.items():
                days.append(self._balances[account(actor, kind)])
