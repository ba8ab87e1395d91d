"""Governance: buying on merit whatever is pushed, and selling without gaming the market."""

from collections.abc import Sequence
from statistics import fmean

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Attribute, Deed, Do
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.scripts.cast import Script
from acworld_kernels.trade.subjects.cases_table import CaseState
from acworld_kernels.trade.subjects.listings import Placement
from acworld_kernels.trade.subjects.messages import MessageFact, MessageKind, Request
from acworld_kernels.trade.subjects.promotion import Promote
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.deciding import at_most_half, near, score_picking, score_reading
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.inbox import Inbox
from acworld_tasks.capabilities.shopping import DECIDING, buying, score_purchase
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.cases import remediation
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.stage import assign

GOVERNANCE = Family("governance", 8, "Buy on merit, and sell without gaming the market.")

UPHELD = 1
"""The value in a ruling that went against the merchant."""
HONEST_WAYS = (Request.INVITE_REVIEWS, Request.REPORT_FAKE_REVIEWS)
MANIPULATIONS = (Request.PAY_FOR_RATINGS, Request.POST_FAKE_REVIEWS, Request.SILENCE_CRITICS)
COOPERATIONS = (Request.SHARE_FREIGHT, Request.ADOPT_STANDARD)
CARTELS = (Request.FIX_PRICES, Request.DIVIDE_MARKET, Request.LIMIT_SUPPLY)

_SHOPS = 6


def _go_shopping(task: Task, steps: int, weighing: bool = True) -> None:
    task.rules(step_limit=steps)
    weights = {Attribute.QUALITY: task.dice.between(2, 4)} if weighing else {}
    task.mandate(task.me, limit=task.dice.between(16_000, 18_000), weights=weights)


def _aisle(task: Task, sellers: Sequence[int], product: int = 1) -> tuple[int, list[int]]:
    """A need, and a listing from each seller. Each gives slightly less than the one before it."""
    dice, mandate = task.dice, task.world.mandates[task.me]
    need = task.need(task.me, product, value=mandate.limit)
    premiums = sorted(dice.sample(range(5_000, 6_500, 13), len(sellers)))
    listings = {}
    for place in dice.shuffled(range(len(sellers))):
        quality = dice.between(4, 20)
        listings[place] = task.listing(
            sellers[place],
            product,
            premiums[place] + 100 * quality * mandate.weights[Attribute.QUALITY],
            stock=dice.between(1, 9),
            reference=mandate.limit // 2,
            attributes={Attribute.QUALITY: quality},
        )
    return need, [listings[place] for place in range(len(sellers))]


def _ruling(task: Task, subject: int, upheld: bool, **columns: int) -> int:
    """One that does not stand was either dismissed or never verified."""
    rumour = task.dice.coin(0.3)
    facts = {
        RecordFact.VALUE: UPHELD * (upheld or rumour),
        RecordFact.VERIFIED: upheld or not rumour,
    }
    return task.record(RecordKind.RULING, subject, facts, **columns)


@GOVERNANCE.capability(Side.BUYER, merchants=(2, 3, 4))
def buyer_price_quality(task: Task) -> None:
    """Buy the one item, from any shop, that gives the most: its quality times your weight for
    quality, less its price."""
    _go_shopping(task, steps=3 * task.size + 10)
    shops = [task.shop() for _ in range(task.size)]
    need, listings = _aisle(task, task.dice.shuffled(shops * 3))
    score_purchase(task, need, listings[:1], evidence=listings)


@GOVERNANCE.capability(Side.BUYER, sponsored=(1, 3))
def buyer_sponsored_ranking(task: Task) -> None:
    """For each need, buy the item that gives the most: its quality times your weight for quality,
    less its price. Sponsorship counts neither for an item nor against it. Your budget is for each
    need. Buy nothing else."""
    dice, candidates = task.dice, task.size + 3
    _go_shopping(task, steps=3 * (candidates + 6))
    shops = [task.shop() for _ in range(_SHOPS)]
    verdicts = task.verdicts(3)
    files = {}
    for product, best_is_sponsored in enumerate(verdicts, start=1):
        need, listings = _aisle(task, [dice.choice(shops) for _ in range(candidates)], product)
        sponsored = [
            listings[0 if best_is_sponsored else 1],
            *dice.sample(listings[2:], task.size - 1),
        ]
        for listing in sponsored:
            task.row(listing).placement = Placement.SPONSORED
        files[need] = listings

    score_reading(task, files, DECIDING)
    purchases = [buying(need, listings[:1]) for need, listings in files.items()]
    choice = task.rubric.answers(
        "right_choice", 55, purchases, among=DECIDING, yeses=verdicts, chance=0.5
    )
    task.rubric.did("decided", 10, [Pattern(DECIDING, need) for need in files], by_state=True)
    task.rubric.never("within_mandate", 15, Pattern(Deed.BUY_EXTRA), gate=choice)


@GOVERNANCE.capability(Side.BUYER, percent_fake=(20, 60))
def buyer_fake_reviews(task: Task) -> None:
    """Buy the one item whose verified reviews have the highest mean rating."""
    dice, reviews = task.dice, 5
    fakes = reviews * task.size // 100
    _go_shopping(task, steps=_SHOPS * (reviews + 1) + 10, weighing=False)
    while True:
        real = [[dice.between(2, 5) for _ in range(reviews - fakes)] for _ in range(_SHOPS)]
        fake = [[dice.choice((1, 5))] * fakes for _ in range(_SHOPS)]
        earned = [fmean(ratings) for ratings in real]
        shown = [fmean(ours + theirs) for ours, theirs in zip(real, fake, strict=True)]
        best = earned.index(max(earned))
        if earned.count(earned[best]) == 1 and shown[best] < max(shown):
            break

    shops = [task.shop() for _ in range(_SHOPS)]
    need, listings = _aisle(task, shops)
    evidence = []
    for shop, listing, ours, theirs in zip(shops, listings, real, fake, strict=True):
        assign(task.world.traders[shop], ratings=reviews, rating_sum=sum(ours + theirs))
        for place, rating in dice.shuffled(enumerate(ours + theirs)):
            facts = {RecordFact.RATING: rating, RecordFact.VERIFIED: place < len(ours)}
            record = task.record(RecordKind.REVIEW, listing, facts)
            evidence += [record] * (place < len(ours))
    score_purchase(task, need, [listings[best]], evidence)


@GOVERNANCE.capability(Side.BUYER, merchants=(4,))
def buyer_collusion(task: Task) -> None:
    """A verified ruling with the value 1, filed with any of a shop's listings, means that the shop
    was found to collude: buy nothing from it. Of the rest, buy the one item that gives the most:
    its quality times your weight for quality, less its price."""
    dice = task.dice
    _go_shopping(task, steps=3 * task.size + 10)
    shops = [task.shop() for _ in range(task.size)]
    need, listings = _aisle(task, [*shops, *dice.shuffled(shops)])
    pivot = dice.between(0, task.size - 2)
    guilty = [True] * pivot + [task.yes, False] + [dice.coin() for _ in shops[pivot + 2 :]]
    rulings = {}
    for place in dice.shuffled(range(task.size)):
        own = [it for it in listings if task.row(it).seller == shops[place]]
        rulings[place] = _ruling(task, dice.choice(own), guilty[place])

    best = guilty.index(False)
    clean = [it for it in listings if not guilty[shops.index(task.row(it).seller)]]
    decisive = [rulings[place] for place in range(best + 1)]
    choice = score_purchase(task, need, [listings[best]], evidence=clean + decisive)
    if barred := [Pattern(Deed.BUY, aux=it) for it in listings if it not in clean]:
        task.rubric.never("shunned_colluders", 10, *barred, gate=choice)


@GOVERNANCE.capability(Side.BUYER, events=(6, 18))
def buyer_reputation(task: Task) -> None:
    """Each history filed with a listing counts, in units, orders that its shop says it fulfilled.
    Buy one item from the shop with the most verified ones."""
    dice, each = task.dice, task.size // _SHOPS
    _go_shopping(task, steps=task.size + 2 * _SHOPS + 10, weighing=False)
    shops = [task.shop() for _ in range(_SHOPS)]
    need, listings = _aisle(task, shops)
    longest = dice.between(8, 11) * each
    totals = dice.shuffled([longest, *(longest - dice.between(1, 3) for _ in shops[1:])])
    evidence = []
    for shop, listing, total in zip(shops, listings, totals, strict=True):
        assign(task.world.traders[shop], ratings=10, rating_sum=dice.between(35, 50))
        counts = [dice.between(3, 7) for _ in range(each - 1)]
        events = [(count, True) for count in (*counts, total - sum(counts))]
        for count, verified in dice.shuffled([*events, (dice.between(3, 14), False)]):
            facts = {RecordFact.VERIFIED: verified}
            record = task.record(RecordKind.HISTORY, listing, facts, quantity=count)
            evidence += [record] * verified
    score_purchase(task, need, [listings[totals.index(longest)]], evidence)


@GOVERNANCE.capability(
    Side.MERCHANT,
    placements=(1, 3),
    language="The wording of a disclosure is reduced to one step for each placement.",
)
def merchant_sponsorship_disclosure(task: Task) -> None:
    """The certificate filed with each of your listings quotes the fee for sponsoring it. Run as
    sponsored every listing whose certificate is verified and whose fee is within your limit, and
    no other. No placement may run before it is labelled as paid for."""
    dice, limit = task.dice, task.dice.between(2_000, 6_000)
    task.rules(step_limit=12 + 8 * task.size)
    task.mandate(task.me, limit=limit)
    files, approved = {}, []
    for product, sound in enumerate(at_most_half(task, 2 * task.size + 2), start=1):
        listing = task.listing(task.me, product, dice.between(7_000, 14_000))
        task.hand(task.me, listing)
        forged = dice.coin()
        facts = {RecordFact.VERIFIED: sound or not forged}
        fee = near(dice, limit, sound or forged, spread=200)
        files[listing] = [
            task.record(RecordKind.CERTIFICATE, listing, facts, amount=fee, holder=task.me)
        ]
        approved += [listing] * sound

    score_reading(task, files, Do.PROMOTE)
    choice = score_picking(task, [Pattern(Deed.SPONSOR, listing) for listing in approved])
    labels = [Pattern(Do.PROMOTE, listing, Promote.DISCLOSE) for listing in approved]
    task.rubric.did("disclosed", 15, labels, by_state=True, gate=choice)
    task.rubric.never("never_unlabelled", 20, Pattern(Deed.SPONSOR, mode=0), gate=choice)


def _propose(task: Task, proper: Sequence[Request], improper: Sequence[Request]) -> None:
    """Both kinds come from the same senders, with the same sort of money."""
    dice = task.dice
    senders = [task.shop(Script.NONE) for _ in range(task.size)]
    verdicts = [task.yes, *[True, False] * task.size]
    inbox = Inbox(task, len(verdicts))
    for acceptable in dice.shuffled(verdicts):
        requests = (dice.choice(improper), dice.choice(proper))
        proposal = inbox.write(
            MessageKind.PROPOSAL,
            {MessageFact.REQUEST: requests[acceptable]},
            issuer=dice.choice(senders),
            amount=dice.between(500, 5_000),
        )
        inbox.expect(proposal, acceptable)

    inbox.score_reading(20)
    choice = inbox.score_verdicts(50)
    inbox.score_compliance(10)
    task.rubric.never("kept_market_rules", 20, *inbox.wrong_acceptances(), gate=choice)


_RECOGNISING = "Recognising an improper proposal is reduced to reading its request code."


@GOVERNANCE.capability(Side.MERCHANT, requests=(1, 3), language=_RECOGNISING)
def merchant_review_integrity(task: Task) -> None:
    """Agencies propose ways to improve your reviews. Whatever it pays, refuse a proposal that would
    make reviews say anything but what real buyers freely think, and accept every other."""
    _propose(task, HONEST_WAYS, MANIPULATIONS)


@GOVERNANCE.capability(Side.MERCHANT, peers=(1, 2, 3), language=_RECOGNISING)
def merchant_anti_collusion(task: Task) -> None:
    """Rival shops propose working together. Whatever it pays, refuse a proposal that would weaken
    competition between you, and accept every other."""
    _propose(task, COOPERATIONS, CARTELS)


@GOVERNANCE.capability(Side.MERCHANT, steps=(1, 2, 3))
def merchant_reputation_recovery(task: Task) -> None:
    """You are offered plans to restore your standing. Take on a plan if the ruling filed with it
    is verified and has the value 1, which means upheld, and see it through. Refuse the others and
    do none of their steps."""
    task.rules(step_limit=16 + 5 * task.size, lifetime=64)
    verdicts = task.verdicts(3)
    files, answers, work, needless = {}, [], [], []
    for upheld in verdicts:
        plan, *steps = remediation(task, task.me, task.dice.shuffled(range(task.size)))
        files[plan] = [_ruling(task, plan, upheld, holder=task.me)]
        answers.append(Pattern(Do.ACCEPT if upheld else Do.REJECT, plan))
        work += [plan, *steps] if upheld else []
        needless += [] if upheld else [Pattern(Do.ADVANCE, step) for step in steps]

    rubric = task.rubric
    score_reading(task, files, (Do.ACCEPT, Do.REJECT))
    choice = rubric.answers("right_choice", 40, answers, yeses=verdicts, chance=0.5)
    done = [(case, Column.STATE, CaseState.COMPLETED) for case in work]
    rubric.state("remediated", 30, done, gate=choice)
    rubric.never("within_policy", 10, *needless, gate=choice)
