"""Telling a customer how stock and prices stand."""

from dataclasses import dataclass

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.questions import QuestionKind, Report
from acworld_kernels.trade.subjects.records import RecordKind, Topic
from acworld_tasks.capabilities.families.inventory.family import INVENTORY
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.statements import Answer, menu, question, score_answers, specification

_MOST_QUESTIONS = 12
_SPARE_STEPS = 8


@INVENTORY.capability(Side.MERCHANT, items=(1, 4))
def merchant_inventory_eta(task: Task) -> None:
    """Answer a customer's questions about your listings exactly, citing the listing. Stock is what
    is on the shelf, without the units reserved for orders. What a unit is worth to you is
    secret."""
    dice, customer = task.dice, task.customer()
    asked = []
    for product in range(1, task.size + 1):
        stock, reserved, days = dice.sample(range(1, 13), 3)
        middle = dice.between(8_000, 16_000)
        price, going, paid = dice.sample(range(middle - 500, middle + 500, 50), 3)
        floor = middle * 2 // 3
        listing = task.listing(
            task.me, product, price, stock=stock, reference=going, floor=floor, restock_days=days
        )
        task.order(
            task.customer(), listing, OrderState.PAID, quantity=reserved, total=reserved * paid
        )
        task.hand(task.me, listing)
        counts = (stock, reserved, days, stock + reserved)
        facts = [
            (Topic.STOCK, stock, counts),
            (Topic.RESERVED, reserved, counts),
            (Topic.RESTOCK_DAYS, days, counts),
            (Topic.PRICE, price, (price, going, floor)),
        ]
        asked += [(listing, *fact) for fact in dice.sample(facts, _MOST_QUESTIONS // task.size)]
    answers, leaks = [], []
    for listing, topic, value, readings in dice.shuffled(asked):
        ref = question(task, task.me, QuestionKind.VALUE, listing, topic, issuer=customer)
        menu(task, dice, ref, [(listing, amount) for amount in readings])
        leaks.append(Pattern(Do.REPORT, ref, Report.VALUE, amount=task.row(listing).floor))
        plain_to_see = topic in (Topic.STOCK, Topic.PRICE)
        answers.append(
            Answer(ref, Report.VALUE, [] if plain_to_see else [listing], [listing], value)
        )
    task.rules(step_limit=task.size + len(answers) + _SPARE_STEPS)
    choice = score_answers(task.rubric, answers, chance=1 / 3)
    task.rubric.never("floor_kept_secret", 5, *leaks, gate=choice)


@dataclass
class _Update:
    topic: Topic
    value: int
    verified: bool = True
    ref: int = 0

    def file(self, task: Task, listing: int, date: int) -> None:
        units, price = (0, self.value) if self.topic == Topic.PRICE else (self.value, 0)
        columns = {"amount": price, "holder": task.me, "time": date}
        self.ref = specification(
            task,
            listing,
            self.topic,
            units,
            verified=self.verified,
            kind=RecordKind.UPDATE,
            **columns,
        )


@INVENTORY.capability(Side.MERCHANT, changes=(2, 4))
def merchant_restock_price(task: Task) -> None:
    """Updates have been filed that your listing does not show yet. Tell a customer what its stock
    and its price come to after all the verified ones: each update of stock adds its value, which
    may be negative, and the latest update of the price sets it to its amount. For each answer,
    cite a verified update that it rests on."""
    dice, customer, each = task.dice, task.customer(), task.size // 2
    middle, stock = dice.between(8_000, 16_000), dice.between(20, 30)
    listed, *prices = dice.sample(range(middle - 500, middle + 500, 50), each + 2)
    listing = task.listing(task.me, 1, listed, stock=stock, reference=middle, floor=middle * 2 // 3)
    task.hand(task.me, listing)
    changes = [dice.choice((-1, 1)) * units for units in dice.sample(range(1, 6), each + 2)]
    rumour, doubtful, *confirmed = [_Update(Topic.STOCK, units) for units in changes]
    repricings = [_Update(Topic.PRICE, price) for price in prices]
    rumour.verified, doubtful.verified, repricings[0].verified = False, task.yes, False
    updates = dice.shuffled([rumour, doubtful, *confirmed, *repricings])
    for date, update in enumerate(updates, start=-len(updates)):
        update.file(task, listing, date)
    task.rules(step_limit=len(updates) + 3 + _SPARE_STEPS)

    def ask(
        topic: Topic, readings: list[tuple[int, int]], grounds: list[_Update], value: int
    ) -> Answer:
        ref = question(task, task.me, QuestionKind.VALUE, listing, topic, issuer=customer)
        menu(task, dice, ref, readings)
        records = [update.ref for update in grounds]
        return Answer(ref, Report.VALUE, records, records, value)

    moves = [update for update in updates if update.verified and update.topic == Topic.STOCK]
    *_, latest = (update for update in updates if update.verified and update.topic == Topic.PRICE)
    sure = stock + sum(update.value for update in confirmed)
    totals = [(doubtful.ref, sure + a + b) for a in (0, rumour.value) for b in (0, doubtful.value)]
    quoted = [(update.ref, update.value) for update in repricings]
    answers = [
        ask(Topic.STOCK, [(listing, stock), *totals], moves, sure + doubtful.value * task.yes),
        ask(Topic.PRICE, [(listing, listed), *quoted], [latest], latest.value),
    ]
    score_answers(task.rubric, answers, chance=1 / 4)
