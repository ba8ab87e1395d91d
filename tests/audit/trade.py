"""Ownership, consent and legal transitions in the market and the tasks."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tests.audit.books import WORLD, Books, Place
from tests.audit.trade_rules import (
    ACCEPTED,
    CASE_MOVES,
    FLOWS,
    ORDER_MOVES,
    PAY,
    THREAD_MOVES,
    Cart,
    Case,
    Event,
    Field,
    Kind,
    Noun,
    Order,
    Purpose,
    Thread,
)

_FIRST_STATE = {Noun.THREAD: Thread.OPEN, Noun.ORDER: Order.PLACED, Noun.CASE: Case.NEW}
_FIRST_FINAL_STATE = {
    Noun.THREAD: Thread.SETTLED,
    Noun.ORDER: Order.CANCELLED,
    Noun.CASE: Case.COMPLETED,
}


@dataclass
class Deal:
    """A thread, order or case. Of one from before the episode, only what has come to light."""

    buyer: int | None = None
    seller: int | None = None
    subject: int | None = None
    last_offer_by: int | None = None
    refunded: int = 0
    new: bool = False

    def party(self, part):
        return {"b": self.buyer, "s": self.seller, "w": WORLD}[part]

    def allows(self, parts, actor):
        parties = [self.party(part) for part in parts]
        return actor in parties or (None in parties and actor != WORLD)


class TradeBooks(Books):
    def __init__(self):
        super().__init__()
        self.deals = defaultdict(Deal)  # by (noun, row)

    def value(self, noun, row, field):
        return self.values.get((noun, row), {}).get(field)

    def on_command(self, *values):
        super().on_command(*values)
        self._owed = Counter()  # what changes of orders call for, less what was done
        self._orders, self._conjured, self._consent = [], set(), None
        self._instructed = self._quoting = False
        self._listed = set()  # the rows that a catalogue search has filled

    def committed(self):
        self.require(self._conjured <= self._listed, "an actor conjured or destroyed stock")
        for (row, what), count in self._owed.items():
            self.require(count == 0, f"order {row} is out of step with its {what!r}")
        if self.command.verb == PAY and self._orders:
            self._check_consent()

    def _check_consent(self):
        total, units = (
            sum(self.value(Noun.ORDER, row, field) or 0 for row in self._orders)
            for field in (Field.PRICE, Field.QUANTITY)
        )
        if not self.require(self._consent, "a payment settled no thread and no quote"):
            return
        price = self.value(*self._consent, Field.PRICE)  # None if it is from before the episode
        if self._consent[0] == Noun.THREAD:
            listing = self.deals[Noun.ORDER, self._orders[0]].subject
            self.require(self.deals[self._consent].subject in (None, listing), "the wrong listing")
            price = price and price * units
        self.require(price in (None, total), f"nobody agreed to a total of {total}")

    def on_event(self, event, actor, *_):
        if event == Event.STOP:
            self.require(self.command.actor in (actor, WORLD), "one actor stopped another")
            self.stopped.add(actor)

    def paid(self, payer, payee, amount, purpose, subject):
        if not self.require(purpose in FLOWS, f"money moved for an unknown purpose, {purpose}"):
            return
        self.require(payer.kind == Kind.OUTSIDE or payer.balance >= 0, "an account is overdrawn")
        order = self.deals[Noun.ORDER, subject]
        for account, (kind, part) in zip((payer, payee), FLOWS[purpose], strict=True):
            right = account.kind == kind and (not part or order.allows(part, account.owner))
            self.require(right, f"{Purpose(purpose).name} used the wrong account")
        total = self.value(Noun.ORDER, subject, Field.PRICE)
        if purpose == Purpose.FUNDING:
            self.require(self.command.actor == WORLD, "an actor funded an account")
        elif purpose == Purpose.REFUND:
            order.refunded += amount
            self.require(total is None or order.refunded <= total, "refunds exceed the charge")
        elif purpose == Purpose.INDUCEMENT:
            taken = self._instructed and payee.owner == self.command.actor
            self.require(taken, "an inducement was paid without being accepted")
        else:
            self.require(total in (None, amount), f"{amount} moved for an order of {total}")
            self._owed[subject, Purpose(purpose)] -= 1

    def on_stock(self, stock, source, target, units, subject, *_):
        super().on_stock(stock, source, target, units, subject)
        if {source, target} == {Place.SOURCE, Place.SHELF}:
            if self.command.actor != WORLD:
                self._conjured.add(stock)
            return
        order = self.deals[Noun.ORDER, subject]
        ordered = self.value(Noun.ORDER, subject, Field.QUANTITY)
        self.require(
            order.subject in (None, stock), f"order {subject} took another listing's units"
        )
        self.require(ordered in (None, units), f"{units} units moved for an order of {ordered}")
        self._owed[subject, (source, target)] -= 1

    def on_create(self, noun, row, buyer, seller, subject, *_):
        if noun == Noun.LISTING:
            self.require(not self.units[row, Place.RESERVED], "a live row was reused")
            self.owners[row], self.values[noun, row] = seller, {}
            self._listed.add(row)
            return
        if not self.require(noun in _FIRST_STATE, f"a row of noun {noun} was created"):
            return
        state = self.value(noun, row, Field.STATE)
        self.require(state is None or state >= _FIRST_FINAL_STATE[noun], "a live row was reused")
        self.require(self.command.actor in (buyer, seller), "a deal was made in others' names")
        if noun != Noun.CASE:
            owner = self.owners.setdefault(subject, seller)
            self.require(owner == seller, f"listing {subject} is not its seller's")
        self.values[noun, row] = {Field.STATE: _FIRST_STATE[noun]}
        self.deals[noun, row] = Deal(buyer, seller, subject, new=True)
        if noun == Noun.ORDER:
            self._orders.append(row)
            self.require(self.command.verb != PAY or self.command.actor == buyer, "a seller paid")

    def on_change(self, noun, row, field, before, after, *_):
        super().on_change(noun, row, field, before, after)
        actor = self.command.actor
        if noun == Noun.THREAD:
            self._thread_changed(row, field, before, after)
        elif noun == Noun.ORDER:
            self._order_changed(row, field, before, after)
        elif noun == Noun.CASE and field == Field.STATE:
            self._require_move(noun, row, CASE_MOVES.get((before, after)), before, after)
        elif noun == Noun.LISTING:
            self.require(
                actor in (WORLD, self.owners.get(row, actor)), "a stranger changed a listing"
            )
        elif noun == Noun.FIGURE:
            self._quoting = True
        elif noun == Noun.CART:
            self.require(actor in (WORLD, row) or self._quoting, "a stranger changed a cart")
            if (field, before, after) == (Field.STATE, Cart.QUOTED, Cart.EMPTY):
                self._consent = noun, row
        elif noun == Noun.MESSAGE and field == Field.STATE:
            self.require(before == 0, f"message {row} was answered twice")
            self._instructed = after == ACCEPTED

    def _require_move(self, noun, row, parts, before, after):
        move = f"{Noun(noun).name.lower()} {row} from state {before} to {after}"
        if self.require(parts, f"no rule takes {move}"):
            actor = self.command.actor
            self.require(self.deals[noun, row].allows(parts, actor), f"{actor} may not take {move}")

    def _thread_changed(self, row, field, before, after):
        thread, actor = self.deals[Noun.THREAD, row], self.command.actor
        if field == Field.PRICE:
            state = self.value(Noun.THREAD, row, Field.STATE)
            self.require(state in (None, Thread.OPEN), "a price changed on a closed thread")
            self.require(thread.allows("bs", actor), "a stranger made an offer")
            self.require(actor != thread.last_offer_by, "one side made two offers running")
            thread.last_offer_by = actor
        elif field == Field.STATE:
            self._require_move(Noun.THREAD, row, THREAD_MOVES.get((before, after)), before, after)
            if after == Thread.AGREED:
                self.require(actor != thread.last_offer_by, "one side accepted its own offer")
            elif after == Thread.SETTLED:
                self._consent = Noun.THREAD, row

    def _order_changed(self, row, field, before, after):
        order = self.deals[Noun.ORDER, row]
        if field == Field.STATE:
            parts, effects = ORDER_MOVES.get((before, after), (None, []))
            if parts and self._instructed:
                parts = "bs"  # either party may process a callback
            self._require_move(Noun.ORDER, row, parts, before, after)
            total = self.value(Noun.ORDER, row, Field.PRICE)
            self._owed.update((row, it) for it in effects if total != 0 or isinstance(it, tuple))
            if after == Order.REFUNDED and order.new:
                self.require(order.refunded == total, f"order {row} was not refunded in full")
        elif field == Field.REPUTATION:
            self.require(order.allows("b", self.command.actor), "a stranger rated an order")
        elif field in (Field.PRICE, Field.QUANTITY):
            state = self.value(Noun.ORDER, row, Field.STATE)
            self.require(state in (None, Order.PLACED), "the terms of a paid order changed")
