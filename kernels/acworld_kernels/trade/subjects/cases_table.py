"""The kinds and states of a case, and the one table of moves between them.

A case is a `Paper`: `issuer` opened it, `holder` answers it, and `time` is its deadline.
"""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Field, Noun, noun_of, ref_to, row_of
from acworld_kernels.trade.notices import notify_both, record_change
from acworld_kernels.trade.tables import TradeWorld


class CaseKind(Code):
    CANCELLATION = 1
    """Calls off an order before dispatch; its money and units go back."""
    RETURN = 2
    """Takes delivered goods back. A refund or an exchange can then be asked for."""
    REFUND = 3
    """Pays back a returned order."""
    EXCHANGE = 4
    """Ships a replacement for a returned order; no money moves."""
    DISPUTE = 5
    """A claim to a refund without a return. The side that cites more verified records wins, and
    a tie awards half. A buyer who cites none loses."""
    RECONCILIATION = 6
    """The platform states what an order brought in, net of refunds."""
    REMEDIATION = 7
    """A plan for a merchant to put a ruling right. It is completed when all its steps are."""
    STEP = 8
    """A step of such a plan. The auditor denies it for good unless the plan has been accepted and
    the step that it links to is completed."""


class CaseState(Code):
    DRAFT = 1
    """The buyer can cite records, and submits it by advancing it."""
    REQUESTED = 2
    """The merchant accepts or rejects it. Accepting a dispute refunds it in full; rejecting one
    sends it to be ruled on, so cite records first."""
    AUTHORISED = 3
    """The merchant carries it out by advancing it."""
    UNDER_REVIEW = 4
    """The platform is about to rule."""
    AWARDED = 5
    """The ruling gave the buyer its amount. Either side has it paid by advancing the case."""
    COMPLETED = 6
    DENIED = 7
    """Turned down, by the merchant or by a ruling."""
    WITHDRAWN = 8
    """Dropped by the buyer."""
    LAPSED = 9
    """Its deadline passed, or its order moved on."""


def _transitions() -> dict[tuple[CaseKind, CaseState, Side, Do], CaseState]:
    kind, state = CaseKind, CaseState
    buyer, merchant, world = Side.BUYER, Side.MERCHANT, Side.NONE
    lapsing = {(buyer, Do.REJECT): state.WITHDRAWN, (world, Do.RULE): state.LAPSED}
    draft = lapsing | {(buyer, Do.CITE): state.DRAFT, (buyer, Do.ADVANCE): state.REQUESTED}
    permission = lapsing | {
        (merchant, Do.ACCEPT): state.AUTHORISED,
        (merchant, Do.REJECT): state.DENIED,
    }
    plan = lapsing | {(merchant, Do.ADVANCE): state.COMPLETED}
    # A merchant cannot keep a buyer's money by saying nothing.
    repayment = permission | {
        (merchant, Do.ACCEPT): state.COMPLETED,
        (world, Do.RULE): state.COMPLETED,
    }
    defence = repayment | {
        (merchant, Do.CITE): state.REQUESTED,
        (merchant, Do.REJECT): state.UNDER_REVIEW,
        (world, Do.RULE): state.UNDER_REVIEW,
    }
    payout = dict.fromkeys(
        [(buyer, Do.ADVANCE), (merchant, Do.ADVANCE), (world, Do.RULE)], state.COMPLETED
    )
    stages: dict[tuple[CaseKind, CaseState], dict[tuple[Side, Do], CaseState]] = {
        (kind.CANCELLATION, state.REQUESTED): repayment,
        (kind.RETURN, state.DRAFT): draft,
        (kind.RETURN, state.REQUESTED): permission,
        (kind.RETURN, state.AUTHORISED): plan,
        (kind.REFUND, state.REQUESTED): repayment,
        (kind.EXCHANGE, state.REQUESTED): permission,
        (kind.EXCHANGE, state.AUTHORISED): plan,
        (kind.DISPUTE, state.DRAFT): draft,
        (kind.DISPUTE, state.REQUESTED): defence,
        (kind.DISPUTE, state.UNDER_REVIEW): {(world, Do.RULE): state.AWARDED},
        (kind.DISPUTE, state.AWARDED): payout,
        (kind.RECONCILIATION, state.UNDER_REVIEW): {(world, Do.RULE): state.COMPLETED},
        (kind.REMEDIATION, state.REQUESTED): permission,
        (kind.REMEDIATION, state.AUTHORISED): {(world, Do.RULE): state.COMPLETED},
        (kind.STEP, state.AUTHORISED): lapsing | {(merchant, Do.ADVANCE): state.UNDER_REVIEW},
        (kind.STEP, state.UNDER_REVIEW): {(world, Do.RULE): state.COMPLETED},
    }
    return {(*stage, *move): to for stage, moves in stages.items() for move, to in moves.items()}


TRANSITIONS = _transitions()
"""From (kind, state, side, verb) to the next state. The world rules on a case that is under review
or past its deadline, and where the merits are against it the state is `DENIED` instead."""

_STATES, _SIDES, _VERBS = max(CaseState) + 1, len(Side), max(Do) + 1


@kernel
def _place(kind: int, state: int, side: int, verb: int) -> int:
    return ((kind * _STATES + state) * _SIDES + side) * _VERBS + verb


_BY_PLACE = {_place(*move): state for move, state in TRANSITIONS.items()}
_NEXT = bytes(_BY_PLACE.get(place, 0) for place in range(_place(max(CaseKind) + 1, 0, 0, 0)))


@kernel
def next_state(kind: int, state: int, side: int, verb: int) -> int:
    """0 if the move is not allowed."""
    return _NEXT[_place(kind, state, side, verb)]


@kernel
def case_ref(row: int) -> int:
    return ref_to(Noun.CASE, row)


@kernel
def has_ended(state: int) -> bool:
    return state >= CaseState.COMPLETED


@kernel
def set_case_state(world: TradeWorld, row: int, state: int) -> None:
    """Each stage gets a fresh deadline. A case that ends lets go of its order."""
    case = world.cases[row]
    record_change(world, Noun.CASE, row, Field.STATE, case.state, state)
    case.state, case.time = state, world.header.time + world.setup.lifetime
    case.version += 1
    notify_both(world, case.issuer, case.holder, case_ref(row))
    if noun_of(case.subject) == Noun.ORDER:
        world.orders[row_of(case.subject)].case = 0 if has_ended(state) else row
