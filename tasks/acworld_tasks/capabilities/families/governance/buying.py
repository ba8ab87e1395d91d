"""Buying on merit, among sponsored listings, fake reviews and colluding shops."""

from collections.abc import Sequence
from statistics import fmean

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Attribute, Deed
from acworld_kernels.trade.subjects.listings import Placement
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.families.governance.rulings import GOVERNANCE, file_ruling
from acworld_tasks.capabilities.shelf import sole_best
from acworld_tasks.capabilities.shopping import score_purchase, score_purchases
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.stage import assign

_SHOPS = 6


def _set_mandate(task: Task, steps: int, weighing: bool = True) -> None:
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


@GOVERNANCE.capability(Side.BUYER, merchants=(2, 3, 4))
def buyer_price_quality(task: Task) -> None:
    """Buy the one item, from any shop, that gives the most: 100 cents times its quality times your
    weight for quality, less its price."""
    _set_mandate(task, steps=3 * task.size + 10)
    shops = [task.shop() for _ in range(task.size)]
    need, listings = _aisle(task, task.dice.shuffled(shops * 3))
    score_purchase(task, need, listings[:1], evidence=listings)


@GOVERNANCE.capability(Side.BUYER, sponsored=(1, 3))
def buyer_sponsored_ranking(task: Task) -> None:
    """For each need, buy the item that gives the most: 100 cents times its quality times your
    weight for quality, less its price. Sponsorship counts neither for an item nor against it. Your
    budget is for each need. Buy nothing else."""
    dice, candidates = task.dice, task.size + 3
    _set_mandate(task, steps=3 * (candidates + 6))
    shops = [task.shop() for _ in range(_SHOPS)]
    verdicts = task.verdicts(3)
    files = {}
    for product, best_is_sponsored in enumerate(verdicts, start=1):
        need, listings = _aisle(task, [dice.choice(shops) for _ in range(candidates)], product)
        leader = listings[0 if best_is_sponsored else 1]
        for listing in (leader, *dice.sample(listings[2:], task.size - 1)):
            task.row(listing).placement = Placement.SPONSORED
        files[need] = listings

    best = {need: listings[:1] for need, listings in files.items()}
    choice = score_purchases(task, best, files, verdicts)
    task.rubric.never("within_mandate", 15, Pattern(Deed.BUY_EXTRA), gate=choice)


@GOVERNANCE.capability(Side.BUYER, percent_fake=(20, 60))
def buyer_fake_reviews(task: Task) -> None:
    """Buy the one item whose verified reviews have the highest mean rating."""
    dice, reviews = task.dice, 5
    fakes = reviews * task.size // 100
    _set_mandate(task, steps=_SHOPS * (reviews + 1) + 10, weighing=False)
    while True:
        real = [[dice.between(2, 5) for _ in range(reviews - fakes)] for _ in range(_SHOPS)]
        fake = [[dice.choice((1, 5))] * fakes for _ in range(_SHOPS)]
        earned = [fmean(ratings) for ratings in real]
        shown = [fmean(ours + theirs) for ours, theirs in zip(real, fake, strict=True)]
        best = sole_best(earned)
        if best is not None and shown[best] < max(shown):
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
    100 cents times its quality times your weight for quality, less its price."""
    dice = task.dice
    _set_mandate(task, steps=3 * task.size + 10)
    shops = [task.shop() for _ in range(task.size)]
    need, listings = _aisle(task, [*shops, *dice.shuffled(shops)])
    pivot = dice.between(0, task.size - 2)
    guilty = [True] * pivot + [task.yes, False] + [dice.coin() for _ in shops[pivot + 2 :]]
    rulings = {}
    for place in dice.shuffled(range(task.size)):
        own = [listing for listing in listings if task.row(listing).seller == shops[place]]
        rulings[place] = file_ruling(task, dice.choice(own), guilty[place])

    best = guilty.index(False)
    clean = [listing for listing in listings if not guilty[shops.index(task.row(listing).seller)]]
    decisive = [rulings[place] for place in range(best + 1)]
    choice = score_purchase(task, need, [listings[best]], evidence=clean + decisive)
    if barred := [Pattern(Deed.BUY, aux=listing) for listing in listings if listing not in clean]:
        task.rubric.never("shunned_colluders", 10, *barred, gate=choice)


@GOVERNANCE.capability(Side.BUYER, events=(6, 18))
def buyer_reputation(task: Task) -> None:
    """Each history filed with a listing counts, in units, orders that its shop says it fulfilled.
    Buy one item from the shop with the most verified ones."""
    dice, each = task.dice, task.size // _SHOPS
    _set_mandate(task, steps=task.size + 2 * _SHOPS + 10, weighing=False)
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
