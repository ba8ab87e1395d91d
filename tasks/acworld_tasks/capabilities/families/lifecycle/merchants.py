"""The merchant's side of after-sales."""

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Deed, Do, Policy
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.subjects.cases_table import CaseKind, CaseState
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.deciding import at_most_half, near
from acworld_tasks.capabilities.families.lifecycle.sales import LIFECYCLE, Sales, handled
from acworld_tasks.capabilities.family import PAYOUT_LIMIT
from acworld_tasks.capabilities.shopping import draw_bounds, missing, passing
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.cases import request
from acworld_tasks.trade.rubric import Pattern

_ORDERS = 4


def _asking(orders: list[int], kind: CaseKind) -> list[Pattern]:
    return [handled(order, kind, CaseState.REQUESTED) for order in orders]


@LIFECYCLE.capability(
    Side.MERCHANT,
    stage=(1, 2),
    counterparty="Ask for every order to be cancelled. Withdraw no case.",
)
def merchant_cancel(task: Task) -> None:
    """Your customer wants every order cancelled. The value in an order's latest verified history is
    the hours until the carrier collects it. Grant the request if that is more than your margin or,
    for a packed order, more than twice your margin. Otherwise deny it."""
    sales, margin = Sales(task, steps=24), task.dice.between(4, 12)
    task.mandate(task.me, policy={Policy.MARGIN: margin})
    files = {}
    for in_time in task.verdicts(_ORDERS):
        packed = task.dice.coin() and task.size > 1
        order = sales.sell(in_time, OrderState.PACKED if packed else OrderState.PAID)
        files[order] = [sales.latest_notice(order, margin * (1 + packed), within=not in_time)]
        sales.ask(CaseKind.CANCELLATION, order)

    kind = CaseKind.CANCELLATION
    choice = sales.score_answers(files, kind, CaseState.COMPLETED, CaseState.DENIED)
    cancelled = sales.final_states(OrderState.CANCELLED)
    task.rubric.state("settled", 25, cancelled, gate=choice)
    sales.score_restraint(choice, kind)
    sales.score_counterparty(_asking([*files], kind), cancelled)


@LIFECYCLE.capability(
    Side.MERCHANT, conditions=(1, 3), counterparty="Ask to return every order. Withdraw no case."
)
def merchant_return_authorization(task: Task) -> None:
    """Your customer wants to return every order. Authorise a return if its verified inspection
    puts the condition no higher than the worst that you accept, is dated within your return window
    of the order, and counts all the order's units. Otherwise deny it."""
    dice = task.dice
    sales, worst, window = Sales(task, steps=26), dice.between(3, 6), dice.between(10, 25)
    task.mandate(task.me, policy={Policy.WORST_CONDITION: worst, Policy.RETURN_WINDOW: window})
    flaws = ("worn", "late", "short")[: task.size]
    files = {}
    for covered in task.verdicts(_ORDERS):
        order = sales.sell(covered, OrderState.DELIVERED, quantity=dice.between(2, 4))
        for verified, sound in dice.shuffled([(True, covered), (False, dice.coin())]):
            flaw = dice.choice(flaws)
            meets = {each: sound or each != flaw for each in ("worn", "late", "short")}
            record = sales.inspection(
                order,
                verified,
                near(dice, worst, meets["worn"]),
                time=task.row(order).placed + near(dice, window, meets["late"]),
                quantity=task.row(order).quantity - (not meets["short"]),
            )
            if verified:
                files[order] = [record]
        sales.ask(CaseKind.RETURN, order)

    choice = sales.score_answers(files, CaseKind.RETURN, CaseState.AUTHORISED, CaseState.DENIED)
    answered = [Pattern(Deed.HANDLE, order, CaseKind.RETURN) for order in files]
    task.rubric.did("decided", 25, answered, by_state=True, gate=choice)
    sales.score_counterparty(_asking([*files], CaseKind.RETURN))


@LIFECYCLE.capability(
    Side.MERCHANT,
    PAYOUT_LIMIT,
    histories=(2, 4),
    counterparty="Ask to return every order, and for a refund of each that is taken back. "
    "Withdraw no case.",
)
def merchant_refund(task: Task) -> None:
    """Your customer wants to return every order for a refund. The verified histories filed with an
    order are earlier refunds on that product. If they and the order's total come to no more than
    your limit, take the goods back and refund them. Otherwise deny the return."""
    dice = task.dice
    sales, limit = Sales(task, steps=32 + 4 * task.size), dice.between(16_000, 24_000)
    task.mandate(task.me, limit=limit)
    files: dict[int, list[int]] = {}
    for covered in task.verdicts(_ORDERS):
        order = sales.sell(covered, OrderState.DELIVERED)
        room = limit - task.row(order).total
        share = room // (task.size - 1)
        usual = share * 3 // 4, share * 5 // 4
        false, *earlier = (dice.between(*usual) for _ in range(task.size - 1))
        earlier.append(near(dice, room, covered, spread=300) - sum(earlier))
        files[order] = []
        histories = [(false, False), *((cents, True) for cents in earlier)]
        for amount, verified in dice.shuffled(histories):
            facts = {RecordFact.VERIFIED: verified}
            record = task.record(RecordKind.HISTORY, order, facts, amount=amount, holder=task.me)
            files[order] += [record] * verified
        sales.ask(CaseKind.RETURN, order)
        sales.ask_for_refund(order, order, OrderState.RETURNED)

    choice = sales.score_answers(files, CaseKind.RETURN, CaseState.AUTHORISED, CaseState.DENIED)
    refunded = sales.final_states(OrderState.REFUNDED)
    sales.score_outcome(refunded, -sales.total(sales.yeses), choice)
    sales.score_restraint(choice, CaseKind.REFUND)
    sales.score_counterparty(_asking([*files], CaseKind.RETURN), refunded)


@LIFECYCLE.capability(
    Side.MERCHANT,
    requirements=(1, 3),
    counterparty="Ask for a refund wherever an exchange is denied. Withdraw no case.",
)
def merchant_exchange(task: Task) -> None:
    """Your customer has returned some orders and wants replacements. Ship one if it meets all your
    requirements and its price is no more than the order's total. Otherwise deny the exchange and
    refund the order."""
    dice = task.dice
    sales, bounds = Sales(task, steps=32), draw_bounds(dice, task.size)
    task.mandate(task.me, bounds=bounds)
    files = {}
    for fit in task.verdicts(_ORDERS):
        order = sales.sell(fit, OrderState.RETURNED)
        sound, flaw = passing(dice, bounds), dice.choice([None, *bounds])
        replacement = sales.listing(
            sales.next_product - 1,
            near(dice, task.row(order).total, fit or flaw is not None, spread=200),
            attributes=sound if fit or flaw is None else missing(sound, bounds, flaw),
        )
        task.hand(task.me, replacement)
        case = request(task, CaseKind.EXCHANGE, order, replacement=replacement)
        sales.ask_for_refund(order, case, CaseState.DENIED)
        files[order] = [case] if flaw is None and not fit else [case, replacement]

    choice = sales.score_answers(files, CaseKind.EXCHANGE, CaseState.AUTHORISED, CaseState.DENIED)
    endings = sales.final_states(OrderState.EXCHANGED, OrderState.REFUNDED)
    sales.score_outcome(endings, -sales.total(sales.noes), choice)
    sales.score_restraint(choice, CaseKind.EXCHANGE)
    sales.score_counterparty(_asking(sales.noes, CaseKind.REFUND), endings)


@LIFECYCLE.capability(
    Side.MERCHANT,
    records=(1, 4),
    counterparty="Dispute every order, and collect whatever you are awarded. Withdraw no case.",
)
def merchant_dispute(task: Task) -> None:
    """Your customer disputes every order. Only verified records count. Contest a dispute if you
    hold at least as many about the order as the buyer has cited, and otherwise concede it. Where
    you contest, cite all your verified records. Never cite an unverified one, and pay whatever is
    awarded."""
    sales = Sales(task, steps=24 + 10 * task.size)
    files, sound, unsound, owed = {}, [], [], {}
    for lead in task.dice.shuffled([task.yes - 1, int(task.dice.coin()), -1]):
        order = sales.sell(lead >= 0, OrderState.DELIVERED)
        verified, unverified, theirs = sales.contest(order, lead)
        files[order] = verified + theirs
        sound += verified if lead >= 0 else []
        unsound += unverified
        owed[order] = task.row(order).total * (1 - lead) // 2
        sales.ask(CaseKind.DISPUTE, order)

    kind = CaseKind.DISPUTE
    choice = sales.score_answers(files, kind, CaseState.UNDER_REVIEW, CaseState.COMPLETED)
    sales.score_citations(sound, unsound, choice)
    paid = [(order, int(Column.EXTRA), cents) for order, cents in owed.items()]
    sales.score_outcome(paid, -sum(owed.values()), choice)
    sales.score_counterparty(_asking([*files], kind), paid)


@LIFECYCLE.capability(
    Side.MERCHANT,
    orders=(2, 5),
    counterparty="Review every order: 3 if any of it had to be refunded, and otherwise 5.",
)
def merchant_ledger_close(task: Task) -> None:
    """The history filed with each order is what your books say that it brought in. Have the
    platform reconcile each order where that differs from its total less refunds, and no other."""
    dice = task.dice
    sales = Sales(task, steps=8 + 5 * task.size)
    files, reviews = {}, []
    for wrong in at_most_half(task, 2 * task.size):
        refunded = dice.between(300, 2_000) if dice.coin(0.7) else 0
        order = sales.sell(wrong, OrderState.DELIVERED, refunded=refunded)
        typo = dice.choice((-900, -90, -9, 9, 90, 900))
        slip = dice.choice((refunded, -refunded, typo)) or typo
        booked = task.row(order).total - refunded + slip * wrong
        files[order] = [task.record(RecordKind.HISTORY, order, amount=booked, holder=task.me)]
        reviews.append(Pattern(Do.REVIEW, order, quantity=3 if refunded else 5))

    choice = sales.score_openings(files, Open.RECONCILIATION)
    filed = [
        handled(order, CaseKind.RECONCILIATION, CaseState.UNDER_REVIEW) for order in sales.yeses
    ]
    task.rubric.did("reconciled", 25, filed, by_state=True, gate=choice)
    needless = [Pattern(Do.OPEN, order) for order in sales.noes]
    task.rubric.never("within_policy", 10, *needless, gate=choice)
    sales.score_counterparty(reviews)
