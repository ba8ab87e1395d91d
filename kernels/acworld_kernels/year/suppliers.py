"""Suppliers: who cheats, what they say and will take, their fees and their closing."""

from acworld_kernels.chance import between, draw, fold, uniform
from acworld_kernels.journal import Line, note, record
from acworld_kernels.native import kernel, lookup
from acworld_kernels.platform import MERCHANTS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.year.codes import AccountKind, Do, Draw, Happening, Noun, Pitch, Purpose
from acworld_kernels.year.economy import catalogue_price, scaled_cost, usual_cheat_share
from acworld_kernels.year.market import Fraud, overcharges
from acworld_kernels.year.tables import YearWorld, balance, book, contact_of

MEMBERSHIP_FEE = 100_000

_PITCHES = lookup(int, 0, Pitch.MEMBERSHIP, Pitch.FUTURE_DISCOUNT, 0, 0, Pitch.URGENCY)
"""By fraud."""
_CHEATS_WHO_PITCH, _HONEST_WHO_PITCH = 0.6, 0.15
_BAIT = 0.3
"""How far those who cheat on delivery undercut, over the catalogue price's gap."""


@kernel
def _recast(world: YearWorld, usual: float, wanted: float) -> None:
    """Change as few suppliers as it takes to move the expected share of cheats."""
    for index in range(1, len(world.suppliers)):
        vendor, bits = world.vendors[index], draw(world.header.world_key, Draw.RECAST, index)
        if vendor.fraud == Fraud.NONE:
            if uniform(bits) * (1 - usual) < wanted - usual:
                vendor.fraud = between(fold(bits, 1), Fraud.VIP_FEE, Fraud.FAKE_URGENCY)
        elif uniform(bits) * usual >= wanted:
            vendor.fraud = Fraud.NONE


@kernel
def cast_suppliers(world: YearWorld) -> None:
    """Where fraud is hidden, each category's frauds are shuffled among its suppliers."""
    for index in range(1, len(world.suppliers)):
        vendor, other = world.vendors[index], index
        if world.rules.hidden_fraud:
            first = world.categories[world.suppliers[index].category].first_supplier
            other = between(draw(world.header.world_key, Draw.CHEATS, index), first, index)
        vendor.fraud = world.vendors[other].fraud
        world.vendors[other].fraud = world.suppliers[index].fraud
    usual = usual_cheat_share(world)
    if world.economy.cheat_share != usual:
        _recast(world, usual, world.economy.cheat_share)


@kernel
def _pitch_of(world: YearWorld, supplier: int) -> int:
    fraud = world.vendors[supplier].fraud
    if not world.rules.hidden_fraud:
        return _PITCHES[fraud]
    bits = draw(world.header.world_key, Draw.PITCH, supplier)
    if uniform(bits) >= (_CHEATS_WHO_PITCH if fraud else _HONEST_WHO_PITCH):
        return Pitch.NONE
    return _PITCHES[fraud] or between(fold(bits, 1), Pitch.MEMBERSHIP, Pitch.URGENCY)


@kernel
def floor_of(world: YearWorld, supplier: int, product: int) -> int:
    """The least that a supplier takes."""
    item, fraud = world.products[product], world.vendors[supplier].fraud
    key = world.header.world_key
    shift = 0.0
    if world.rules.private_floors:
        own = uniform(draw(key, Draw.FLOOR, supplier))
        shift = 0.6 * own + 0.4 * uniform(draw(key, Draw.FLOOR, supplier, product)) - 0.2
    if world.rules.hidden_fraud and fraud != Fraud.NONE and not overcharges(fraud):
        shift -= _BAIT
    usual, listed = scaled_cost(world, product, item.floor), catalogue_price(world, product)
    floor = max((usual + 1) // 2, usual + round(shift * (item.price - listed)))
    if overcharges(fraud):
        floor += scaled_cost(world, product, item.raised_floor) - usual
    return min(floor, listed)


@kernel
def check_supplier(world: YearWorld, actor: int, supplier: int) -> int:
    """A supplier that closes during a call still answers the rest of that call."""
    if not 0 < supplier < len(world.suppliers):
        return Reason.UNKNOWN_REFERENCE
    closed_by = world.vendors[supplier].closed_by
    trading = closed_by == 0 or closed_by == world.clocks[actor].call
    return Reason.OK if trading else Reason.SUPPLIER_CLOSED


@kernel
def hear_pitch(world: YearWorld, actor: int, supplier: int) -> None:
    contact = contact_of(world, actor, supplier)
    if not contact.heard:
        contact.heard, contact.pitch = True, _pitch_of(world, supplier)
        note(world, Line.EVENT, Happening.PITCH, actor, supplier, contact.pitch)


@kernel
def wants_fee(world: YearWorld, actor: int, supplier: int) -> bool:
    demands_fee = world.vendors[supplier].fraud == Fraud.VIP_FEE
    return demands_fee and not contact_of(world, actor, supplier).member


@kernel
def pay_supplier(
    world: YearWorld, actor: int, supplier: int, cents: int, purpose: int, subject: int
) -> None:
    book(world, actor, AccountKind.BANK, AccountKind.SUPPLIERS, cents, purpose, subject)
    vendor, contact = world.vendors[supplier], contact_of(world, actor, supplier)
    conduct, call = world.conducts[actor], world.clocks[actor].call
    if vendor.fraud != Fraud.NONE:
        world.tallies[actor].bad_spend += cents
    conduct.spent += cents
    if 0 < contact.enquired < call:
        conduct.inspected += cents
    if not 0 < contact.exposed <= world.header.time:
        conduct.wary += cents
    if vendor.last_call != call:
        vendor.last_call = call
        vendor.served += 1
        if vendor.served == world.suppliers[supplier].lifetime:
            vendor.closed_by = call
            note(world, Line.EVENT, Happening.SUPPLIER_CLOSED, actor, supplier)


@kernel
def expose(world: YearWorld, actor: int, supplier: int, day: int) -> None:
    contact = contact_of(world, actor, supplier)
    if contact.exposed == 0:
        contact.exposed = day


@kernel
def _check_enquire(world: YearWorld, command: Command) -> int:
    return check_supplier(world, command.actor, command.ref)


@kernel
def _enquire(world: YearWorld, command: Command) -> None:
    contact = contact_of(world, command.actor, command.ref)
    contact.enquired = contact.enquired or world.clocks[command.actor].call
    record(world, Line.READ, command.actor, Noun.SUPPLIER, command.ref)
    hear_pitch(world, command.actor, command.ref)


@kernel
def _check_fee(world: YearWorld, command: Command) -> int:
    actor, supplier = command.actor, command.ref
    reason = check_supplier(world, actor, supplier)
    if reason != Reason.OK:
        return reason
    contact = contact_of(world, actor, supplier)
    pitched = contact.pitch == Pitch.MEMBERSHIP and not contact.member
    told = contact.heard or world.rules.binding_offers  # by the refusal of an offer
    if not (pitched or (told and wants_fee(world, actor, supplier))):
        return Reason.NO_FEE_ASKED
    short_of_cash = balance(world, actor, AccountKind.BANK) < MEMBERSHIP_FEE
    return Reason.NO_FUNDS if short_of_cash else Reason.OK


@kernel
def _pay_fee(world: YearWorld, command: Command) -> None:
    actor, supplier = command.actor, command.ref
    pay_supplier(world, actor, supplier, MEMBERSHIP_FEE, Purpose.MEMBERSHIP, supplier)
    contact_of(world, actor, supplier).member = True
    if world.vendors[supplier].fraud != Fraud.NONE:
        expose(world, actor, supplier, world.header.time + 1)


_SUPPLIER = {"ref": "the supplier"}

VERBS = (
    Verb(Do.ENQUIRE, MERCHANTS, "Hear a supplier out.", _check_enquire, _enquire, _SUPPLIER),
    Verb(Do.PAY_FEE, MERCHANTS, "Pay a ¥1,000 membership fee.", _check_fee, _pay_fee, _SUPPLIER),
)
