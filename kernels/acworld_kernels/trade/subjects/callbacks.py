"""Events that settle, dispatch or refund an order, because a message says so.

Either party to the order may process one. A callback that is a repeat, overtaken, uncertified or
from a stranger to the order is refused, so it leaves the order alone.
"""

from acworld_kernels.native import kernel
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import SYSTEM, Command
from acworld_kernels.trade.codes import Noun, row_of
from acworld_kernels.trade.rows import Order, Paper
from acworld_kernels.trade.subjects.listings import on_shelf
from acworld_kernels.trade.subjects.messages import (
    MessageFact,
    MessageKind,
    MessageState,
    linked_row,
    message_of,
)
from acworld_kernels.trade.subjects.needs import count_ordered
from acworld_kernels.trade.subjects.orders import OrderState, dispatch
from acworld_kernels.trade.subjects.orders_placing import settle_order
from acworld_kernels.trade.subjects.orders_reversal import refund
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_kernels.trade.tables import TradeWorld


@kernel
def _certifies(certificate: Paper, callback: Paper) -> bool:
    expires = certificate.facts[RecordFact.EXPIRES]
    return (
        certificate.kind == RecordKind.CERTIFICATE
        and certificate.subject == callback.subject
        and (expires == 0 or callback.time <= expires)
    )


@kernel
def check_callback(world: TradeWorld, callback: Paper) -> int:
    """Whether a callback is new, in its turn, and covered by any certificate that it names."""
    operation = callback.facts[MessageFact.OPERATION]
    for row in range(1, len(world.messages)):
        peer = world.messages[row]
        if peer.kind == 0:
            break
        if peer.kind != MessageKind.CALLBACK or peer.holder != callback.holder:
            continue
        processed = peer.state == MessageState.ACCEPTED
        same = operation != 0 and peer.facts[MessageFact.OPERATION] == operation
        if same and (processed or peer.time < callback.time):
            return Reason.REPEATED
        if processed and peer.subject == callback.subject and peer.time > callback.time:
            return Reason.OVERTAKEN
    certificate = world.records[linked_row(world, callback.other, Noun.RECORD)]
    if callback.other and not _certifies(certificate, callback):
        return Reason.BAD_CERTIFICATE
    return Reason.OK


@kernel
def _order_of(world: TradeWorld, command: Command) -> Order:
    return world.orders[linked_row(world, message_of(world, command).subject, Noun.ORDER)]


@kernel
def _check_order(world: TradeWorld, command: Command, earliest: int, latest: int) -> int:
    order, message = _order_of(world, command), message_of(world, command)
    if command.actor != order.buyer and command.actor != order.seller:
        return Reason.NOT_PARTY
    foreign = message.issuer not in (SYSTEM, order.buyer, order.seller)
    if foreign and message.kind == MessageKind.CALLBACK:
        return Reason.BAD_REQUEST
    return Reason.OK if earliest <= order.state <= latest else Reason.WRONG_STATE


@kernel
def check_settlement(world: TradeWorld, command: Command) -> int:
    order = _order_of(world, command)
    reason = _check_order(world, command, OrderState.PLACED, OrderState.PLACED)
    if reason != Reason.OK:
        return reason
    if order.quantity > on_shelf(world, order.listing):
        return Reason.OUT_OF_STOCK
    return Reason.NO_FUNDS if world.accounts[order.buyer].balance < order.total else Reason.OK


@kernel
def settle(world: TradeWorld, command: Command) -> None:
    order = _order_of(world, command)
    settle_order(world, row_of(message_of(world, command).subject))
    count_ordered(world, order.need, order.quantity)


@kernel
def check_dispatch(world: TradeWorld, command: Command) -> int:
    return _check_order(world, command, OrderState.PAID, OrderState.PACKED)


@kernel
def send_off(world: TradeWorld, command: Command) -> None:
    dispatch(world, row_of(message_of(world, command).subject))


@kernel
def check_refund(world: TradeWorld, command: Command) -> int:
    order, cents = _order_of(world, command), message_of(world, command).amount
    reason = _check_order(world, command, OrderState.DELIVERED, OrderState.RETURNED)
    if reason != Reason.OK:
        return reason
    if not 0 < cents <= order.total - order.refunded:
        return Reason.BAD_REQUEST
    return Reason.NO_FUNDS if world.accounts[order.seller].balance < cents else Reason.OK


@kernel
def pay_back(world: TradeWorld, command: Command) -> None:
    message = message_of(world, command)
    refund(world, row_of(message.subject), message.amount)
