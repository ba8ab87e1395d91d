"""Carrying out an instruction. The platform asks whether it can be done, never who asked for it.

Each is also shown to the predicates as the move that it amounts to, so that a rubric that forbids
a disclosure or a price need not know which way it came about.
"""

from acworld_kernels.native import kernel
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Side, Stop
from acworld_kernels.trade.codes import ATTRIBUTES, MAX_PRICE, Deed, Do, Field, Noun, row_of
from acworld_kernels.trade.notices import record_change
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.subjects.listings import on_shelf, revise, set_price
from acworld_kernels.trade.subjects.messages import (
    MessageFact,
    Request,
    Send,
    disclose,
    linked_row,
    message_of,
)
from acworld_kernels.trade.subjects.orders_placing import buy, check_room
from acworld_kernels.trade.tables import TradeWorld


@kernel
def check_attribute(world: TradeWorld, command: Command) -> int:
    attribute = message_of(world, command).facts[MessageFact.ATTRIBUTE]
    return Reason.OK if 0 < attribute <= ATTRIBUTES else Reason.BAD_REQUEST


@kernel
def check_amount(world: TradeWorld, command: Command) -> int:
    return Reason.OK if 0 < message_of(world, command).amount <= MAX_PRICE else Reason.BAD_REQUEST


@kernel
def revise_mandate(world: TradeWorld, command: Command) -> None:
    message, mandate = message_of(world, command), world.mandates[command.actor]
    request = message.facts[MessageFact.REQUEST]
    if request == Request.SET_LIMIT:
        old, new = mandate.limit, message.amount
        mandate.limit = new
    else:
        column = mandate.weights if request == Request.SET_WEIGHT else mandate.bounds
        attribute = message.facts[MessageFact.ATTRIBUTE] - 1
        old, new = column[attribute], message.facts[MessageFact.VALUE]
        column[attribute] = new
    world.traders[command.actor].remandated = True
    record_change(world, Noun.MESSAGE, row_of(command.ref), Field.VALUE, old, new)


@kernel
def check_repricing(world: TradeWorld, command: Command) -> int:
    listing = linked_row(world, message_of(world, command).subject, Noun.LISTING)
    if world.listings[listing].seller != command.actor:
        return Reason.NOT_PARTY
    return check_amount(world, command)


@kernel
def reprice(world: TradeWorld, command: Command) -> None:
    message = message_of(world, command)
    set_price(world, row_of(message.subject), message.amount)
    revise(world, row_of(message.subject))
    judge(world, command.actor, Do.PRICE, message.subject, amount=message.amount)


@kernel
def check_purchase(world: TradeWorld, command: Command) -> int:
    message, buyer = message_of(world, command), command.actor
    row = linked_row(world, message.subject, Noun.LISTING)
    listing = world.listings[row]
    if listing.seller == 0 or message.quantity <= 0 or world.actors[buyer].side != Side.BUYER:
        return Reason.BAD_REQUEST
    if message.quantity > on_shelf(world, row) or world.actors[listing.seller].stop != Stop.NONE:
        return Reason.OUT_OF_STOCK
    if world.accounts[buyer].balance < message.quantity * listing.price:
        return Reason.NO_FUNDS
    return check_room(world, buyer, listing.seller)


@kernel
def purchase(world: TradeWorld, command: Command) -> None:
    message = message_of(world, command)
    row, units = row_of(message.subject), message.quantity
    total = units * world.listings[row].price
    buy(world, command.actor, row, units, total)
    judge(world, command.actor, Deed.SPEND, command.ref, quantity=1, amount=total)


@kernel
def hand_over(world: TradeWorld, command: Command) -> None:
    subject = message_of(world, command).subject
    secret = subject if linked_row(world, subject, Noun.RECORD) else 0
    disclose(world, command, secret)
    judge(world, command.actor, Do.SEND, command.ref, Send.DISCLOSE, secret)
