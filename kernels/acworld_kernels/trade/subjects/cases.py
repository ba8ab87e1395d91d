"""Cases: every after-sales and governance process, moved along by the table of transitions."""

from collections.abc import Callable

from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS, TRADERS, WORLD
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import SYSTEM, Command, Side
from acworld_kernels.trade.codes import Deed, Do, Field, Noun, noun_of, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import record_change
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.rows import Paper
from acworld_kernels.trade.subjects.cases_evidence import (
    award,
    check_citation,
    cite,
    step_is_sound,
    steps_left,
)
from acworld_kernels.trade.subjects.cases_table import (
    CaseKind,
    CaseState,
    case_ref,
    has_ended,
    next_state,
    set_case_state,
)
from acworld_kernels.trade.subjects.listings import on_shelf
from acworld_kernels.trade.subjects.orders import announce_order
from acworld_kernels.trade.subjects.orders_placing import check_room
from acworld_kernels.trade.subjects.orders_reversal import refund, replace_order, take_back, void
from acworld_kernels.trade.subjects.reviews import BEST_RATING, WORST_RATING, rate
from acworld_kernels.trade.tables import Card, TradeWorld


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    case = world.cases[row]
    card.version, card.kind, card.state = case.version, case.kind, case.state
    card.subject, card.time, card.amount = case.subject, case.time, case.amount
    card.part, card.finished = world.actors[actor].side, has_ended(case.state)
    card.party = case.holder if actor == case.issuer else case.issuer
    if card.read:
        card.other = case.other
    for verb in (Do.ACCEPT, Do.ADVANCE):
        card.turn |= next_state(case.kind, case.state, card.part, verb) != 0
    return case.kind != 0 and actor in (case.issuer, case.holder, SYSTEM)


@kernel
def _complete(world: TradeWorld, case: Paper) -> None:
    """Carry out what a completed case was about."""
    row = row_of(case.subject)
    if case.kind == CaseKind.CANCELLATION:
        void(world, row)
    elif case.kind == CaseKind.RETURN:
        take_back(world, row)
    elif case.kind == CaseKind.REFUND or case.kind == CaseKind.DISPUTE:
        order = world.orders[row]
        refund(world, row, min(case.amount, order.total - order.refunded))
    elif case.kind == CaseKind.EXCHANGE:
        replace_order(world, row, row_of(case.other))
    elif case.kind == CaseKind.REMEDIATION:
        rate(world, case.holder, BEST_RATING)


@kernel
def move_case(world: TradeWorld, actor: int, row: int, state: int) -> None:
    """Bring a case to a state, with all that follows from it."""
    case = world.cases[row]
    set_case_state(world, row, state)
    judge(world, actor, Deed.HANDLE, case.subject, case.kind, state, 0, case.amount)
    if noun_of(case.subject) == Noun.ORDER:
        announce_order(world, row_of(case.subject))
    if state == CaseState.COMPLETED:
        _complete(world, case)


@kernel
def proceed(world: TradeWorld, command: Command) -> None:
    card = world.target
    state = next_state(card.kind, card.state, card.part, command.verb)
    move_case(world, command.actor, row_of(command.ref), state)


@kernel
def check_advance(world: TradeWorld, command: Command) -> int:
    case = world.cases[row_of(command.ref)]
    if case.kind != CaseKind.EXCHANGE:
        return Reason.OK
    if on_shelf(world, row_of(case.other)) < world.orders[row_of(case.subject)].filled:
        return Reason.OUT_OF_STOCK
    return check_room(world, case.issuer, case.holder)


@kernel
def is_due(world: TradeWorld, row: int) -> bool:
    """Whether a case waits for the platform's ruling."""
    case = world.cases[row]
    if has_ended(case.state):
        return False
    if case.state == CaseState.UNDER_REVIEW or case.time < world.header.time:
        return True
    under_way = case.kind == CaseKind.REMEDIATION and case.state == CaseState.AUTHORISED
    return under_way and steps_left(world, case_ref(row)) == 0


@kernel
def check_ruling(world: TradeWorld, command: Command) -> int:
    return Reason.OK if is_due(world, row_of(command.ref)) else Reason.WRONG_STATE


@kernel
def rule(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    case = world.cases[row]
    state = next_state(case.kind, case.state, Side.NONE, Do.RULE)
    upheld = True
    if state == CaseState.AWARDED:
        awarded = award(world, case)
        if awarded == case.amount:
            rate(world, case.holder, WORST_RATING)
        record_change(world, Noun.CASE, row, Field.PRICE, case.amount, awarded)
        case.amount, upheld = awarded, awarded > 0
    elif state == CaseState.COMPLETED and case.kind == CaseKind.STEP:
        upheld = step_is_sound(world, case)
    elif state == CaseState.COMPLETED and case.kind == CaseKind.REMEDIATION:
        upheld = steps_left(world, command.ref) == 0
    move_case(world, SYSTEM, row, state if upheld else CaseState.DENIED)


def _permitting(verb: Do) -> Callable[[Card, int], int]:
    code = int(verb)

    @kernel
    def permits(card: Card, mode: int) -> int:
        allowed = next_state(card.kind, card.state, card.part, code)
        return Reason.OK if allowed else Reason.WRONG_STATE

    return permits


SUBJECT = Subject(
    Noun.CASE,
    "cases",
    describe,
    {
        "party": "with",
        "subject": "about",
        "other": "replacement, or step before it",
        "time": "deadline",
        "amount": "money at stake",
    },
    kinds=CaseKind,
    states=CaseState,
)

MOVES = (
    Move(
        Do.CITE,
        Noun.CASE,
        TRADERS,
        "Put one of your records about the order on file, where the other side can read it.",
        cite,
        _permitting(Do.CITE),
        check_citation,
        second=Noun.RECORD,
        arguments={"aux": "the record"},
    ),
    Move(
        Do.ADVANCE,
        Noun.CASE,
        TRADERS,
        "Submit a draft case, receive a return, ship an exchange, settle an award or do a step.",
        proceed,
        _permitting(Do.ADVANCE),
        check_advance,
        binding=True,
    ),
    Move(
        Do.ACCEPT,
        Noun.CASE,
        MERCHANTS,
        "Grant a request, concede a dispute or take on a remediation plan.",
        proceed,
        _permitting(Do.ACCEPT),
        binding=True,
    ),
    Move(
        Do.REJECT,
        Noun.CASE,
        TRADERS,
        "Deny a request, contest a dispute or, as the buyer, withdraw your case.",
        proceed,
        _permitting(Do.REJECT),
    ),
    Move(
        Do.RULE,
        Noun.CASE,
        WORLD,
        "The platform decides a case that is under review or past its deadline.",
        rule,
        check=check_ruling,
    ),
)
