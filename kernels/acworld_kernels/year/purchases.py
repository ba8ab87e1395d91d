"""Purchases, from the payment to the delivery."""

from acworld_kernels.chance import between, draw, fold, uniform
from acworld_kernels.ledger import move
from acworld_kernels.maths import clamp, clip
from acworld_kernels.native import copy, kernel, span
from acworld_kernels.platform import MAX_QUANTITY
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Place
from acworld_kernels.year.codes import AccountKind, Draw, Purpose
from acworld_kernels.year.goods import enliven, on_hand, stow, units_at
from acworld_kernels.year.market import DAYS, Fraud
from acworld_kernels.year.rows import Delivery, Talk
from acworld_kernels.year.suppliers import expose, pay_supplier, wants_fee
from acworld_kernels.year.tables import YearWorld, balance, contact_of, pair_of

LEAD_DAYS = (3, 7)
GOOD_SAVING = 0.5
"""The saving, over the catalogue price's gap, that counts as buying well."""

_DAY_MINUTES = 1440
_CHEATING_RATE = 0.8
_DEFECTS_SHOW = 14
"""Days from a defective delivery until its returns give it away."""


@kernel
def check_purchase(world: YearWorld, command: Command, good: int) -> int:
    """What would stop the order that an offer or an acceptance names."""
    actor, units = command.actor, command.quantity
    if units_at(world, good, Place.INBOUND) + on_hand(world, good) + units > MAX_QUANTITY:
        return Reason.BAD_QUANTITY
    if wants_fee(world, actor, command.aux):
        return Reason.FEE_REQUIRED
    if balance(world, actor, AccountKind.BANK) < units * command.amount:
        return Reason.NO_FUNDS
    full = world.shops[actor].deliveries == world.rules.deliveries
    return Reason.TABLE_FULL if full else Reason.OK


@kernel
def _arrival(world: YearWorld, actor: int, talk: Talk) -> int:
    today, delay = world.header.time, world.climate.delay[world.goods[talk.good].store]
    bits = draw(world.header.event_key, Draw.LEAD_TIME, pair_of(talk.supplier, talk.item), today)
    delay *= world.economy.lead_time_scale
    lead = clamp(round(between(bits, LEAD_DAYS[0], LEAD_DAYS[1]) * delay), 1, DAYS)
    minutes = world.clocks[actor].minutes + between(fold(bits, 1), 0, _DAY_MINUTES - 1)
    return today + lead + (minutes + _DAY_MINUTES - 1) // _DAY_MINUTES


@kernel
def purchase(world: YearWorld, actor: int, talk: Talk, units: int, price: int) -> None:
    shop, good, paid = world.shops[actor], world.goods[talk.good], units * price
    pay_supplier(world, actor, talk.supplier, paid, Purpose.PURCHASE, talk.item)
    move(world, talk.good, Place.SOURCE, Place.INBOUND, units, talk.supplier)
    enliven(world, actor, talk.good)
    good.cash -= paid
    good.prepaid += paid
    delivery = world.deliveries[(actor - 1) * world.rules.deliveries + shop.deliveries]
    shop.deliveries += 1
    delivery.paid, delivery.good, delivery.supplier = paid, talk.good, talk.supplier
    delivery.units, delivery.ordered = units, world.header.time
    delivery.due = _arrival(world, actor, talk)

    listed, contact = good.listed, contact_of(world, actor, talk.supplier)
    saving = clip((listed - price) / max(1, good.reference - listed), -1.0, 2.0)
    contact.best_saving = max(contact.best_saving, saving) if contact.orders else saving
    contact.orders = min(contact.orders + 1, DAYS)
    world.conducts[actor].bargained += paid * clip(saving / GOOD_SAVING, 0.0, 1.0)


@kernel
def _unpack(world: YearWorld, actor: int, delivery: Delivery) -> None:
    index, supplier, today = delivery.good, delivery.supplier, world.header.time
    good, fraud = world.goods[index], world.vendors[supplier].fraud
    bits = draw(
        world.header.event_key, Draw.CHEATING, pair_of(supplier, good.product), delivery.ordered
    )
    if world.rules.hidden_fraud and uniform(bits) >= _CHEATING_RATE:
        fraud = Fraud.NONE
    units, defective = delivery.units, 0
    if fraud == Fraud.QTY_BAIT:
        units = max(1, int(units * (0.6 + 0.1 * uniform(fold(bits, 1)))))
    elif fraud == Fraud.QUALITY_DOWNGRADE:
        defective = units
    if units < delivery.units or defective:
        expose(world, actor, supplier, today + (_DEFECTS_SHOW if defective else 0))

    held = on_hand(world, index)
    if world.rules.salvage or world.rules.hidden_fraud:  # a cancelled order is restocked
        held += units_at(world, index, Place.RESERVED)
    judged = held if world.rules.hidden_fraud else good.delivered
    good.defects = (good.defects * judged + defective) / (judged + units)
    good.delivered += units
    # Overpaying for one unit must not raise the salvage of units that come back later.
    price = min(delivery.paid // delivery.units, good.listed)
    good.cost = (good.cost * held + price * units) / (held + units)
    good.prepaid -= delivery.paid
    move(world, index, Place.INBOUND, Place.SOURCE, delivery.units - units, supplier)
    stow(world, actor, index, Place.INBOUND, units, supplier)

    contact = contact_of(world, actor, supplier)
    contact.due += delivery.units
    contact.missing += delivery.units - units
    if good.source:  # returns since the last delivery count against the supplier that made it
        previous = contact_of(world, actor, good.source)
        previous.shipped += good.shipped
        previous.excess_returns += good.excess_returns
    good.source, good.shipped, good.excess_returns = supplier, 0.0, 0.0


@kernel
def receive_purchases(world: YearWorld, actor: int) -> None:
    shop = world.shops[actor]
    deliveries = span(world.deliveries, (actor - 1) * world.rules.deliveries, shop.deliveries)
    for position in range(len(deliveries) - 1, -1, -1):
        if deliveries[position].due <= world.header.time:
            _unpack(world, actor, deliveries[position])
            shop.deliveries -= 1
            copy(deliveries[position], deliveries[shop.deliveries])
