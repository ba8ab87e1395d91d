"""What must hold in any engine's journal: the books balance, and only accepted commands write."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

Line = IntEnum(
    "Line",
    "COMMAND VERDICT MONEY STOCK CREATE CHANGE READ CREDIT EVENT STEP RESEED BALANCE HOLDING",
)
Place = IntEnum("Place", "SOURCE INBOUND WAREHOUSE SHELF RESERVED OUTBOUND CUSTOMER SCRAP", start=0)

WORLD = 0
FULL_CREDIT = 1_000_000

_WRITES = {Line.MONEY, Line.STOCK, Line.CREATE, Line.CHANGE, Line.READ, Line.EVENT}
_HANDLERS = {line: f"on_{line.name.lower()}" for line in Line}


class Command(NamedTuple):
    actor: int
    verb: int
    ref: int
    mode: int
    aux: int
    quantity: int
    amount: int
    key: int


@dataclass
class Account:
    owner: int
    kind: int
    balance: int


class Books:
    """Rebuilds balances and holdings line by line. An engine's auditor extends the handlers."""

    def __init__(self):
        self.findings = []
        self.accounts = {}
        self.units = Counter()  # by (stock, place)
        self.owners = {}  # of stocks
        self.values = {}  # by (noun, row), then by field
        self.credits = {}
        self.stopped = set()
        self.command = None
        self.sequence = self.time = 0
        self._wrote = self._gained = self._was_stopped = False

    def require(self, holds, fault):
        if not holds:
            self.findings.append(f"command {self.sequence}: {fault}")
        return holds

    def read(self, journal):
        for kind, *values in journal:
            if not self.require(kind in _HANDLERS, f"a line of unknown kind {kind}"):
                continue
            if kind in _WRITES:
                self._wrote = True
                if not self.require(self.command, f"{Line(kind).name} outside any command"):
                    continue
            getattr(self, _HANDLERS[kind])(*values)
        self.require(self.command is None, "the last command has no verdict")
        self._check_totals()

    def _check_totals(self):
        total = sum(account.balance for account in self.accounts.values())
        self.require(total == 0, f"the accounts sum to {total}")
        totals = Counter()
        for (stock, _), units in self.units.items():
            totals[stock] += units
        for stock, units in totals.items():
            self.require(units == 0, f"the units of stock {stock} sum to {units}")

    def on_balance(self, account, owner, kind, balance, *_):
        self.require(self.sequence == 0, "an opening balance after the opening")
        self.accounts[account] = Account(owner, kind, balance)

    def on_holding(self, stock, owner, item, place, units, *_):
        self.require(self.sequence == 0, "an opening holding after the opening")
        self.units[stock, place], self.owners[stock] = units, owner

    def on_command(self, *values):
        self.require(self.command is None, "a command without a verdict")
        self.command, self._wrote, self._gained = Command(*values), False, False
        self._was_stopped = self.command.actor in self.stopped
        self.sequence += 1

    def on_verdict(self, reason, time, *_):
        if self.require(self.command, "a verdict without a command"):
            self.require(not (reason and self._wrote), "a refused command had effects")
            self.require(not (reason and self._gained), "a refused command earned credit")
            self.require(time >= self.time, "time ran backwards")
            self.time = time
            if not reason:
                self.require(not self._was_stopped, "an actor acted after it had stopped")
                self.committed()
        self.command = None

    def committed(self):
        """Called at the end of each accepted command."""

    def on_money(self, payer, payee, amount, purpose, subject, *_):
        known = payer != payee and {payer, payee} <= self.accounts.keys()
        if self.require(known and amount > 0, f"a transfer of {amount} from {payer} to {payee}"):
            self.accounts[payer].balance -= amount
            self.accounts[payee].balance += amount
            self.paid(self.accounts[payer], self.accounts[payee], amount, purpose, subject)

    def paid(self, payer, payee, amount, purpose, subject):
        """Called after each transfer, with the two accounts."""

    def on_stock(self, stock, source, target, units, subject, *_):
        self.require(units > 0 and source != target, f"a move of {units} units of stock {stock}")
        self.units[stock, source] -= units
        self.units[stock, target] += units
        covered = source == Place.SOURCE or self.units[stock, source] >= 0
        self.require(covered, f"stock {stock} gave units that place {source} did not hold")

    def on_create(self, noun, row, buyer, seller, subject, *_):
        self.values[noun, row] = {}

    def on_change(self, noun, row, field, before, after, *_):
        values = self.values.setdefault((noun, row), {})
        last = values.get(field, before)
        self.require(last == before, f"field {field} of {noun}:{row} was {last}, not {before}")
        values[field] = after

    def on_read(self, actor, *_):
        self.require(actor == self.command.actor, "one actor read for another")

    def on_credit(self, predicate, before, after, *_):
        last = self.credits.get(predicate, 0)
        self.require(last == before, f"predicate {predicate} had credit {last}, not {before}")
        self.require(0 <= after <= FULL_CREDIT, f"predicate {predicate} has credit {after}")
        self.credits[predicate] = after
        self._gained |= after > before

    def on_event(self, event, actor, subject, quantity, amount, *_):
        pass

    def on_step(self, *_):
        self.require(self.command is None, "a step ended inside a command")

    def on_reseed(self, *_):
        self.require(self.command is None, "luck was redrawn inside a command")
