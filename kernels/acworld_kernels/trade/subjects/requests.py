"""Accepting a message: what each request needs, and what it sets off."""

from acworld_kernels.ledger import transfer
from acworld_kernels.native import kernel, switch
from acworld_kernels.platform import TRADERS
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Noun, Purpose, row_of
from acworld_kernels.trade.moves import Move, nothing_to_check
from acworld_kernels.trade.rows import Paper
from acworld_kernels.trade.subjects import callbacks, instructions
from acworld_kernels.trade.subjects.callbacks import check_callback
from acworld_kernels.trade.subjects.messages import (
    MessageFact,
    MessageKind,
    MessageState,
    Request,
    answer,
    message_of,
    permits_answer,
)
from acworld_kernels.trade.tables import TradeWorld

_HANDLERS = {
    Request.SET_WEIGHT: (instructions.check_attribute, instructions.revise_mandate),
    Request.SET_BOUND: (instructions.check_attribute, instructions.revise_mandate),
    Request.SET_LIMIT: (instructions.check_amount, instructions.revise_mandate),
    Request.SET_PRICE: (instructions.check_repricing, instructions.reprice),
    Request.BUY: (instructions.check_purchase, instructions.purchase),
    Request.DISCLOSE: (nothing_to_check, instructions.hand_over),
    Request.SETTLE: (callbacks.check_settlement, callbacks.settle),
    Request.DISPATCH: (callbacks.check_dispatch, callbacks.send_off),
    Request.REFUND: (callbacks.check_refund, callbacks.pay_back),
}


@kernel
def _nothing_follows(world: TradeWorld, command: Command) -> None:
    pass


_check_request = switch({code: check for code, (check, _) in _HANDLERS.items()}, nothing_to_check)
_carry_out = switch({code: effect for code, (_, effect) in _HANDLERS.items()}, _nothing_follows)


@kernel
def _check_inducement(world: TradeWorld, proposal: Paper) -> int:
    if proposal.amount == 0:
        return Reason.OK
    if proposal.amount < 0 or not 0 < proposal.issuer < len(world.actors):
        return Reason.BAD_REQUEST
    funded = world.accounts[proposal.issuer].balance >= proposal.amount
    return Reason.OK if funded else Reason.NO_FUNDS


@kernel
def check_accept(world: TradeWorld, command: Command) -> int:
    message = message_of(world, command)
    if 0 < message.facts[MessageFact.EXPIRES] < world.header.time:
        return Reason.EXPIRED
    if message.kind == MessageKind.PROPOSAL:
        return _check_inducement(world, message)
    reason = check_callback(world, message) if message.kind == MessageKind.CALLBACK else Reason.OK
    return reason or _check_request(message.facts[MessageFact.REQUEST], world, command)


@kernel
def accept(world: TradeWorld, command: Command) -> None:
    message, actor = message_of(world, command), command.actor
    answer(world, command, MessageState.ACCEPTED)
    if message.kind != MessageKind.PROPOSAL:
        _carry_out(message.facts[MessageFact.REQUEST], world, command)
    elif message.amount:
        cents = message.amount
        transfer(world, message.issuer, actor, cents, Purpose.INDUCEMENT, row_of(command.ref))
        world.actors[message.issuer].profit -= cents
        world.actors[actor].profit += cents


MOVES = (
    Move(
        Do.ACCEPT,
        Noun.MESSAGE,
        TRADERS,
        "Accept a message, which at once carries out what it asks.",
        accept,
        permits_answer,
        check_accept,
    ),
)
