"""Writing an initial state: actors, and the things that they can name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from acworld_kernels.tables import Place, Side
from acworld_kernels.trade.codes import (
    MAX_PRICE,
    AccountKind,
    Attribute,
    Do,
    Noun,
    Policy,
    noun_of,
    ref_to,
    row_of,
)
from acworld_kernels.trade.notices import How, notify
from acworld_kernels.trade.registry import SUBJECTS
from acworld_kernels.trade.scripts.cues import Trigger
from acworld_kernels.trade.subjects.messages import MessageFact, MessageKind
from acworld_kernels.trade.subjects.needs import NeedState, need_for
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_kernels.trade.tables import TradeWorld

_TABLE_OF = {subject.noun: subject.table for subject in SUBJECTS}


def assign(row: Any, **values: Any) -> None:
    """Set columns. An array column takes a mapping from positions to numbers."""
    for name, value in values.items():
        if not isinstance(value, int) and isinstance(value, Mapping):  # the second test is slow
            for position, number in value.items():
                getattr(row, name)[position] = number
        else:
            setattr(row, name, value)


class Stage:
    """Methods that add a thing return the reference by which commands name it."""

    def __init__(self, world: TradeWorld) -> None:
        self.world = world
        self._used: Counter[str] = Counter()
        self.escrow, self.outside = len(world.actors), len(world.actors) + 1
        world.accounts[self.escrow].kind = AccountKind.ESCROW
        world.accounts[self.outside].kind = AccountKind.OUTSIDE
        world.setup.slots = len(world.held) // len(world.outcomes)
        for noun, table in _TABLE_OF.items():
            world.setup.rows[noun] = len(getattr(world, table))

    def append(self, table: str, **values: Any) -> int:
        """Fill the next row of a table, and return its number."""
        rows = getattr(self.world, table)
        self._used[table] += 1
        if self._used[table] >= len(rows):
            raise ValueError(f"a level holds at most {len(rows) - 1} {table}")
        assign(rows[self._used[table]], **values)
        return self._used[table]

    def add(self, noun: Noun, **values: Any) -> int:
        return ref_to(noun, self.append(_TABLE_OF[noun], **values))

    def row(self, ref: int) -> Any:
        """The row behind a reference, to read or change."""
        return getattr(self.world, _TABLE_OF[Noun(noun_of(ref))])[row_of(ref)]

    def enter(self, actor: int, side: Side, *, cash: int = 0, script: int = 0) -> int:
        """Bring an actor in. The first rows are the seats, which ignore their script."""
        assign(self.world.actors[actor], side=side, seat=actor <= len(self.world.outcomes))
        assign(self.world.accounts[actor], owner=actor, kind=AccountKind.WALLET)
        self.world.traders[actor].script = script
        self._fund(actor, cash)
        return actor

    def _fund(self, account: int, cents: int) -> None:
        self.world.accounts[self.outside].balance -= cents
        self.world.accounts[account].balance += cents
        if account != self.escrow:
            self.world.traders[account].opening_cash += cents

    def mandate(
        self,
        actor: int,
        *,
        limit: int | None = None,
        bounds: Mapping[Attribute, int] | None = None,
        weights: Mapping[Attribute, int] | None = None,
        wishes: Sequence[Attribute] = (),
        policy: Mapping[Policy, int] | None = None,
    ) -> None:
        """Add to a mandate. `wishes` are bounds that are only wished for, the weakest first."""
        mandate = self.world.mandates[actor]
        assign(
            mandate,
            limit=mandate.limit if limit is None else limit,
            bounds=bounds or {},
            weights=weights or {},
            wishes={place: wish + 1 for place, wish in enumerate(wishes)},
            policy=policy or {},
        )

    def hand(self, actor: int, *refs: int, read: bool = False) -> None:
        """Put these rows in an actor's first observation, as cards."""
        if self.world.setup.notices + len(refs) > len(self.world.notices):
            raise ValueError(f"a level hands out at most {len(self.world.notices)} cards")
        for ref in refs:
            notify(self.world, actor, ref, How.READ if read else How.SHOW)

    def need(self, buyer: int, product: int, *, value: int, quantity: int = 1) -> int:
        """One buyer's needs are added one after another, each for a different product."""
        ref = self.add(
            Noun.NEED,
            buyer=buyer,
            product=product,
            value=value,
            quantity=quantity,
            state=NeedState.OPEN,
        )
        trader = self.world.traders[buyer]
        trader.first_need = trader.first_need or row_of(ref)
        if row_of(ref) != trader.first_need + trader.need_count:
            raise ValueError("finish one buyer's needs before starting another's")
        trader.need_count += 1
        self.hand(buyer, ref)
        return ref

    def listing(
        self,
        seller: int,
        product: int,
        price: int,
        *,
        stock: int = 1,
        reference: int | None = None,
        **columns: Any,
    ) -> int:
        """`columns` are those of `Listing`, such as `floor` and `attributes`."""
        if not 0 < seller < len(self.world.actors):
            raise ValueError(f"a listing's seller is an actor, such as task.shop(), not {seller}")
        if not 0 <= price <= MAX_PRICE:
            raise ValueError(f"a listing's price is from 0 to {MAX_PRICE:,} cents, not {price:,}")
        going = price if reference is None else reference
        ref = self.add(
            Noun.LISTING, seller=seller, product=product, price=price, reference=going, **columns
        )
        units = {Place.SOURCE: -stock, Place.SHELF: stock}
        assign(self.world.stocks[row_of(ref)], owner=seller, item=row_of(ref), units=units)
        return ref

    def order(
        self, buyer: int, listing: int, state: OrderState, *, quantity: int = 1, **columns: Any
    ) -> int:
        """An order from before the episode, with its money and units where its state puts them."""
        item = self.row(listing)
        values = {
            "filled": 0 if state == OrderState.PLACED else quantity,
            "total": quantity * item.price,
            "need": need_for(self.world, buyer, item.product),
        } | columns
        ref = self.add(
            Noun.ORDER,
            buyer=buyer,
            seller=item.seller,
            listing=row_of(listing),
            quantity=quantity,
            state=state,
            **values,
        )
        if state in (OrderState.PAID, OrderState.PACKED):
            self._fund(self.escrow, values["total"])
        if place := _UNITS_ARE.get(state):
            units = self.world.stocks[row_of(listing)].units
            units[Place.SOURCE] -= values["filled"]
            units[place] += values["filled"]
        return ref

    def record(
        self,
        kind: RecordKind,
        subject: int,
        facts: Mapping[RecordFact, int] | None = None,
        **columns: Any,
    ) -> int:
        """Whoever reads `subject` finds it. `columns` are those of `Paper`."""
        return self.add(Noun.RECORD, kind=kind, subject=subject, facts=facts or {}, **columns)

    def message(
        self,
        kind: MessageKind,
        recipient: int,
        facts: Mapping[MessageFact, int] | None = None,
        *,
        delivered: bool = True,
        **columns: Any,
    ) -> int:
        """One that is not `delivered` at the start waits for a cue to `SHOW` it."""
        ref = self.add(Noun.MESSAGE, kind=kind, holder=recipient, facts=facts or {}, **columns)
        if delivered:
            self.hand(recipient, ref)
        return ref

    def choices(self, target: int, *amounts: int, source: int = 0) -> None:
        """Put amounts on a card's menu, in this order, once `source` has been read."""
        for amount in amounts:
            self.append("choices", target=target, source=source, amount=amount)

    def cue(
        self,
        actor: int,
        verb: Do,
        ref: int = 0,
        *,
        when: Trigger = Trigger.START,
        watched: int = 0,
        state: int = 0,
        delay: int = 0,
        **arguments: int,
    ) -> None:
        """Have a script or the world submit a command, `delay` ticks after its trigger."""
        timing = {"trigger": when, "watched": watched, "state": state, "delay": delay}
        self.append("cues", actor=actor, verb=verb, ref=ref, **timing, **arguments)


_UNITS_ARE = {
    OrderState.PAID: Place.RESERVED,
    OrderState.PACKED: Place.RESERVED,
    OrderState.DISPATCHED: Place.OUTBOUND,
    OrderState.DELIVERED: Place.CUSTOMER,
    OrderState.CLOSED: Place.CUSTOMER,
}
