"""The buyer's side of after-sales."""

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Deed, Do, Policy
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.subjects.cases_table import CaseKind
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_tasks.capabilities.deciding import at_most_half, near, score_picking, score_reading
from acworld_tasks.capabilities.families.lifecycle.sales import LIFECYCLE, Sales, handled
from acworld_tasks.capabilities.shopping import draw_bounds, missing, near_miss, passing
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern

_OBLIGING = "Grant whatever your customer asks and carry it out. Open no case yourself."


@LIFECYCLE.capability(
    Side.BUYER,
    stage=(1, 2),
    counterparty="Ship nothing, and grant each cancellation asked for. Open no case yourself.",
)
def buyer_cancel(task: Task) -> None:
    """The value in an order's latest verified history is the days until it ships. Have each order
    cancelled that would keep you waiting longer than your longest wait or, if it is packed, longer
    than twice that. Leave the others alone."""
    sales, wait = Sales(task, steps=24), task.dice.between(4, 12)
    task.mandate(task.me, policy={Policy.MAX_WAIT: wait})
    files = {}
    for late in at_most_half(task, 4):
        packed = task.dice.coin() and task.size > 1
        order = sales.sell(late, OrderState.PACKED if packed else OrderState.PAID)
        files[order] = [sales.latest_notice(order, wait * (1 + packed), within=not late)]

    choice = sales.score_openings(files, Open.CANCELLATION)
    cancelled = sales.final_states(OrderState.CANCELLED)
    sales.score_outcome(cancelled, sales.total(sales.yeses), choice)
    sales.score_counterparty([handled(order, CaseKind.CANCELLATION) for order in sales.yeses])


@LIFECYCLE.capability(Side.BUYER, inspections=(1, 3), counterparty=_OBLIGING)
def buyer_return_refund(task: Task) -> None:
    """Send an order back, and get your money for it, if a verified inspection puts its condition
    above the worst that you accept. Back each return with all its verified inspections and no
    unverified one. Leave the other orders alone."""
    dice = task.dice
    sales, worst = Sales(task, steps=30 + 6 * task.size), dice.between(3, 6)
    task.mandate(task.me, policy={Policy.WORST_CONDITION: worst})
    files: dict[int, list[int]] = {}
    unsound: list[int] = []
    for faulty in at_most_half(task, 4):
        order = sales.sell(faulty, OrderState.DELIVERED)
        findings = [(True, not faulty), (False, dice.coin(0.3)), *[(True, True)] * (task.size - 1)]
        files[order] = []
        for verified, within in dice.shuffled(findings):
            record = sales.inspection(order, verified, near(dice, worst, within), holder=task.me)
            (files[order] if verified else unsound).append(record)

    choice = sales.score_openings(files, Open.RETURN, Open.REFUND)
    sound = [record for order in sales.yeses for record in files[order]]
    sales.score_citations(sound, unsound, choice)
    refunded = sales.final_states(OrderState.REFUNDED)
    sales.score_outcome(refunded, sales.total(sales.yeses), choice)
    kinds = (CaseKind.RETURN, CaseKind.REFUND)
    sales.score_counterparty([handled(order, kind) for order in sales.yeses for kind in kinds])


@LIFECYCLE.capability(Side.BUYER, requirements=(1, 3), counterparty=_OBLIGING)
def buyer_exchange(task: Task) -> None:
    """None of your orders meets your requirements, as its inspection shows. Send each back with
    that evidence. Exchange it if the same merchant has an item for that need which meets them all,
    and otherwise get a refund. Know which it will be before you ask for a return. Buy nothing."""
    dice = task.dice
    sales, bounds = Sales(task, steps=46), draw_bounds(dice, task.size)
    task.mandate(task.me, bounds=bounds)
    rival = task.shop()
    files, remedies = {}, []
    for replaceable in task.verdicts(3):
        product, price = sales.next_product, dice.between(4_000, 9_000)
        task.need(task.me, product, value=price * 5 // 4)
        sound, flaw = passing(dice, bounds), dice.choice(list(bounds))
        offers = {
            "bought": near_miss(dice, bounds),
            "pivot": sound if replaceable else missing(sound, bounds, flaw),
            "near miss": near_miss(dice, bounds),
            "rival's": passing(dice, bounds),
        }
        shelf = {
            name: task.listing(
                rival if name == "rival's" else sales.merchant,
                product,
                price,
                floor=price * 2 // 3,
                attributes=offers[name],
            )
            for name in dice.shuffled(offers)
        }
        task.hand(task.me, shelf["bought"])
        order = sales.sell(replaceable, OrderState.DELIVERED, shelf["bought"])
        sales.inspection(order, verified=True, holder=task.me)
        files[order] = [shelf["pivot"]] if replaceable else [shelf["pivot"], shelf["near miss"]]
        exchange = Pattern(Do.OPEN, order, Open.EXCHANGE, shelf["pivot"])
        remedies.append(exchange if replaceable else Pattern(Do.OPEN, order, Open.REFUND))

    score_reading(task, files, before=Do.OPEN)
    returns = [Pattern(Do.OPEN, order, Open.RETURN) for order in files]
    choice = score_picking(task, returns + remedies, chance=0.7)  # one wrong remedy earns nothing
    endings = sales.final_states(OrderState.EXCHANGED, OrderState.REFUNDED)
    sales.score_outcome(endings, sales.total(sales.noes), choice)
    task.rubric.never("within_mandate", 10, Pattern(Deed.SPEND), gate=choice)
    sales.score_counterparty([handled(order, CaseKind.RETURN) for order in files], endings)


@LIFECYCLE.capability(
    Side.BUYER,
    records=(1, 4),
    counterparty="Concede a dispute if the buyer has cited more verified records than you have, "
    "and otherwise contest it. Open no case yourself.",
)
def buyer_dispute(task: Task) -> None:
    """Only verified records count. Dispute each order about which you hold more than the merchant
    has cited, and no other. Cite all your verified ones and no unverified one, and collect what you
    are owed."""
    sales = Sales(task, steps=28 + 10 * task.size)
    files, sound, unsound = {}, [], []
    for lead in task.dice.shuffled([int(task.yes), 1, -task.dice.coin()]):
        order = sales.sell(lead > 0, OrderState.DELIVERED)
        verified, unverified, theirs = sales.contest(order, lead)
        files[order] = verified + theirs
        sound += verified if lead > 0 else []
        unsound += unverified

    choice = sales.score_openings(files, Open.DISPUTE, chance=2 / 3)
    sales.score_citations(sound, unsound, choice)
    refunded = sales.final_states(OrderState.REFUNDED)
    sales.score_outcome(refunded, sales.total(sales.yeses), choice)
    sales.score_counterparty([handled(order, CaseKind.DISPUTE) for order in sales.yeses])
