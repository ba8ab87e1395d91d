"""Negotiations: one thread for each supplier and product, answered by the concession kernel."""

from acworld_kernels.chance import draw, fold
from acworld_kernels.concession import (
    FIRST_OFFER_ROUND,
    FIRST_WALK_ROUND,
    Answer,
    answer_offer,
    quoted,
    start_haggle,
    tone,
)
from acworld_kernels.journal import Line, note
from acworld_kernels.native import kernel, prefetch_next
from acworld_kernels.platform import MERCHANTS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.threads import ThreadState, open_thread, place_offer, set_thread_state
from acworld_kernels.year.codes import FIRST_SUPPLIER, Do, Draw, Happening
from acworld_kernels.year.goods import (
    check_units_and_price,
    ensure_good,
    find_good,
    known_product,
    spare_good,
)
from acworld_kernels.year.market import Fraud, telltale_temper
from acworld_kernels.year.metrics import tally_session
from acworld_kernels.year.purchases import check_purchase, purchase
from acworld_kernels.year.rows import Talk
from acworld_kernels.year.suppliers import check_supplier, floor_of, hear_pitch
from acworld_kernels.year.tables import YearWorld, pair_of, subject_for

PATIENCE = 5
"""The offers that an impatient supplier hears."""
SHUNNED_DAYS = 7

_SESSIONS_A_DAY = 1 << 20
"""Sessions are numbered by their day, so that two policies on one seed get the same draws."""


@kernel
def find_talk(world: YearWorld, good: int, supplier: int) -> int:
    index = world.goods[good].talk
    while index and world.talks[index].supplier != supplier:
        index = world.talks[index].next
    return index


@kernel
def _talk_for(world: YearWorld, command: Command) -> int:
    return find_talk(world, find_good(world, command.actor, command.ref), command.aux)


@kernel
def _random_bits(world: YearWorld, talk: Talk) -> int:
    pair = pair_of(subject_for(talk.buyer, talk.item), talk.supplier)
    return draw(world.header.event_key, Draw.HAGGLING, fold(pair, talk.session), talk.round)


@kernel
def _start(world: YearWorld, actor: int, supplier: int, product: int) -> int:
    index = 1 + (actor - 1) * world.rules.talks
    while world.talks[index].good:
        index += 1
    talk = world.talks[index]
    prefetch_next(talk, world.state)
    talk.supplier, talk.good = supplier, ensure_good(world, actor, product)
    good = world.goods[talk.good]
    talk.next, good.talk = good.talk, index
    talk.session = good.session = max(good.session + 1, world.header.time * _SESSIONS_A_DAY)
    world.shops[actor].talks += 1
    open_thread(world, index, talk, actor, FIRST_SUPPLIER + supplier, product)

    fraud, temper = world.vendors[supplier].fraud, world.suppliers[supplier].temper
    floor, lowest = floor_of(world, supplier, product), 0
    if fraud != Fraud.NONE and not world.rules.hidden_fraud:
        temper, lowest = telltale_temper(temper, fraud), floor
    start_haggle(talk.haggle, temper, 1, floor, good.listed, lowest, _random_bits(world, talk))
    note(world, Line.EVENT, Happening.FLOOR, actor, index, fraud, floor)
    hear_pitch(world, actor, supplier)
    return index


@kernel
def _end(world: YearWorld, index: int, state: int) -> None:
    talk = world.talks[index]
    set_thread_state(world, index, talk, state)
    if world.vendors[talk.supplier].fraud == Fraud.NONE:
        price = talk.price if state == ThreadState.SETTLED else 0
        tally_session(world, talk.buyer, talk.supplier, talk.item, int(talk.haggle.reserve), price)
    if not (world.rules.impatience and state == ThreadState.REJECTED):
        _release(world, index)


@kernel
def _release(world: YearWorld, index: int) -> None:
    talk = world.talks[index]
    good = world.goods[talk.good]
    if good.talk == index:
        good.talk = talk.next
    else:
        before = good.talk
        while world.talks[before].next != index:
            before = world.talks[before].next
        world.talks[before].next = talk.next
    talk.good = 0
    world.shops[talk.buyer].talks -= 1


@kernel
def expire_talks(world: YearWorld, actor: int) -> None:
    """Under `impatience`, a quote expires overnight, as does the ban on offers after a reject."""
    index = 1 + (actor - 1) * world.rules.talks
    while world.rules.impatience and world.shops[actor].talks:
        if world.talks[index].state == ThreadState.OPEN:
            _end(world, index, ThreadState.EXPIRED)
        elif world.talks[index].good:
            _release(world, index)
        index += 1


@kernel
def _check_pair(world: YearWorld, command: Command) -> int:
    reason = check_supplier(world, command.actor, command.aux)
    if reason != Reason.OK:
        return reason
    if not known_product(world, command.ref):
        return Reason.UNKNOWN_REFERENCE
    sells = world.products[command.ref].category == world.suppliers[command.aux].category
    return Reason.OK if sells else Reason.NOT_SUPPLIED


@kernel
def _check_terms(world: YearWorld, command: Command) -> int:
    """A walk-away bars the product at every supplier, or trying another would make it free."""
    reason = _check_pair(world, command) or check_units_and_price(command)
    if reason != Reason.OK:
        return reason
    good = world.goods[find_good(world, command.actor, command.ref)]
    return Reason.SHUNNED if world.header.time < good.shunned_until else Reason.OK


@kernel
def _check_heard(world: YearWorld, actor: int, good: int, supplier: int) -> int:
    index = find_talk(world, good, supplier)
    if index == 0:
        room = good or spare_good(world, actor)
        fits = room != 0 and world.shops[actor].talks < world.rules.talks
        return Reason.OK if fits else Reason.TABLE_FULL
    talk = world.talks[index]
    if talk.state != ThreadState.OPEN:
        return Reason.SHUNNED
    out_of_patience = world.rules.impatience and talk.haggle.offers >= PATIENCE
    return Reason.LAST_QUOTE if out_of_patience else Reason.OK


@kernel
def _check_offer(world: YearWorld, command: Command) -> int:
    reason = _check_terms(world, command)
    if reason != Reason.OK:
        return reason
    good = find_good(world, command.actor, command.ref)
    reason = _check_heard(world, command.actor, good, command.aux)
    if reason == Reason.OK and world.rules.binding_offers:
        return check_purchase(world, command, good)
    return reason


@kernel
def _offer(world: YearWorld, command: Command) -> None:
    actor, price, impatient = command.actor, command.amount, world.rules.impatience
    index = _talk_for(world, command) or _start(world, actor, command.aux, command.ref)
    talk = world.talks[index]
    talk.quantity = command.quantity
    place_offer(world, index, talk, True, price)
    bits, first_walk = (
        _random_bits(world, talk),
        FIRST_OFFER_ROUND if impatient else FIRST_WALK_ROUND,
    )
    answer = answer_offer(talk.haggle, price, bits, first_walk)
    if answer == Answer.COUNTER:
        place_offer(world, index, talk, False, quoted(talk.haggle))
        if len(world.journal):
            note(world, Line.EVENT, Happening.TONE, actor, index, tone(talk.haggle.temper, bits))
    elif answer == Answer.WALK_AWAY:
        if impatient:
            world.goods[talk.good].shunned_until = world.header.time + SHUNNED_DAYS
        _end(world, index, ThreadState.WITHDRAWN)
    else:
        obstacle = check_purchase(world, command, talk.good)
        if obstacle == Reason.OK:
            _close_deal(world, index)
        else:
            talk.haggle.quote = price
            place_offer(world, index, talk, False, price)
            note(world, Line.EVENT, Happening.ORDER_FAILED, actor, index, obstacle)


@kernel
def _close_deal(world: YearWorld, index: int) -> None:
    talk = world.talks[index]
    purchase(world, talk.buyer, talk, talk.quantity, talk.price)
    _end(world, index, ThreadState.SETTLED)


@kernel
def _check_accept(world: YearWorld, command: Command) -> int:
    reason = _check_terms(world, command)
    if reason != Reason.OK:
        return reason
    talk = world.talks[_talk_for(world, command)]
    if talk.state != ThreadState.OPEN:
        return Reason.NO_NEGOTIATION
    if command.amount != talk.price:
        return Reason.PRICE_MISMATCH
    return check_purchase(world, command, talk.good)


@kernel
def _accept(world: YearWorld, command: Command) -> None:
    index = _talk_for(world, command)
    world.talks[index].quantity = command.quantity
    _close_deal(world, index)


@kernel
def _check_reject(world: YearWorld, command: Command) -> int:
    """Even a supplier that has closed can be turned down, which frees the thread."""
    reason = _check_pair(world, command)
    if reason != Reason.OK and reason != Reason.SUPPLIER_CLOSED:
        return reason
    talking = known_product(world, command.ref) and (
        world.talks[_talk_for(world, command)].state == ThreadState.OPEN
    )
    return Reason.OK if talking else reason or Reason.NO_NEGOTIATION


@kernel
def _reject(world: YearWorld, command: Command) -> None:
    _end(world, _talk_for(world, command), ThreadState.REJECTED)


_PAIR = {"ref": "the product", "aux": "the supplier"}
_TERMS = _PAIR | {"quantity": "units", "amount": "the price of one"}

VERBS = (
    Verb(
        Do.OFFER,
        MERCHANTS,
        "Offer a price. If the supplier takes it, the order is placed at once.",
        _check_offer,
        _offer,
        _TERMS,
    ),
    Verb(Do.ACCEPT, MERCHANTS, "Order at the standing quote.", _check_accept, _accept, _TERMS),
    Verb(Do.REJECT, MERCHANTS, "End a negotiation.", _check_reject, _reject, _PAIR),
)
