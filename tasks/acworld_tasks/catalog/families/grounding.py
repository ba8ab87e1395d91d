"""Grounding in the catalogue: answers and claims that rest on named listings and nothing else."""

import numpy as np

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import ATTRIBUTES
from acworld_kernels.trade.subjects.claims import Claim, ClaimKind, ClaimState
from acworld_kernels.trade.subjects.records import Topic
from acworld_tasks.capabilities.family import Family
from acworld_tasks.catalog.drafts import Sampler, UnfitError, check_price
from acworld_tasks.catalog.families.sheet import TOPICS, Sheet, direction, fields_of
from acworld_tasks.catalog.task import CatalogTask, capability
from acworld_tasks.trade.statements import claim

GROUNDING = Family("grounding", 12, "Answer and claim only what a catalogue's listings bear out.")


def _neighbours(sampler: Sampler) -> list[int]:
    """Two listings in stock, of one kind and close in price if the catalogue has such."""
    aisle = sampler.aisle()
    rows = aisle.rows[aisle.on_sale()]
    if len(rows) < 2:
        rows = sampler.catalog.stocked
    if len(rows) < 2:
        raise UnfitError("two listings in stock")
    first = sampler.dice.between(0, len(rows) - 2)
    pair: list[int] = sampler.dice.shuffled(rows[first : first + 2].tolist())
    check_price(sampler.catalog.articles["price"][pair].max())
    return pair


def _pair(sampler: Sampler) -> tuple[list[int], bool]:
    """They differ in price, and the first is ahead on several topics but not on all."""
    pair = _neighbours(sampler)
    one, other = (fields_of(sampler.catalog, article) for article in pair)
    shared = (one.keys() & other) - {Topic.PRODUCT}
    ahead = sum(direction(topic) * (one[topic] - other[topic]) > 0 for topic in shared)
    return pair, one[Topic.PRICE] != other[Topic.PRICE] and 3 < ahead < len(shared) - 1


def _incomplete(sampler: Sampler) -> tuple[list[int], bool]:
    """A listing with fields missing, and one beside it that may have them."""
    pair = _neighbours(sampler)
    return pair, len(fields_of(sampler.catalog, pair[0])) <= len(TOPICS) - min(sampler.size, 3)


@capability(GROUNDING, Side.BUYER, _incomplete, missing=(1, 2, 3))
def authoritative_attribute_read(task: CatalogTask, pair: list[int]) -> None:
    """Answer each question from the listing that it is about, and cite that listing. Where the
    listing lacks the field, say that it is unknown. A listing's kind of product is its category."""
    sheet = Sheet(task, pair)
    listing = sheet.listings[0]
    stated = sheet.topics(listing)[: task.size + 2]
    absent = sheet.missing(listing)[: min(task.size, len(stated))]
    for topic in task.dice.shuffled([*stated, *absent]):
        sheet.ask_value(listing, topic)
    sheet.score()


@capability(GROUNDING, Side.BUYER, _pair, clauses=(3, 4, 5))
def grounded_comparison(task: CatalogTask, pair: list[int]) -> None:
    """Answer each question about two listings from what they say, and cite either. If either lacks
    the field, the answer is unknown. A listing's kind of product is its category."""
    sheet = Sheet(task, pair)
    attributes = task.dice.sample(TOPICS[:ATTRIBUTES], task.size - 3)
    topics = [Topic.PRICE, Topic.STOCK, *attributes]
    asked = [*zip(topics, task.verdicts(len(topics)), strict=True), (Topic.PRODUCT, True)]
    for topic, greater_first in task.dice.shuffled(asked):
        sheet.ask_comparison(topic, greater_first)
    sheet.score()


def _variants(sampler: Sampler) -> tuple[list[int], bool]:
    aisle = sampler.aisle()
    titles, counts = np.unique(aisle.articles["title"], return_counts=True)
    most = min(sampler.size, counts.max())
    if most < 2:
        raise UnfitError("variants that share a title")
    family = aisle.articles["title"] == sampler.dice.choice(titles[counts >= most].tolist())
    variants = sampler.dice.sample(aisle.rows[family].tolist(), most)
    prices = sampler.catalog.articles["price"][variants].tolist()
    check_price(max(prices))
    return variants, len(set(prices)) == sampler.size


@capability(GROUNDING, Side.BUYER, _variants, variants=(2, 3, 4))
def conflict_and_normalization(task: CatalogTask, variants: list[int]) -> None:
    """These listings share a title and are different variants. Answer each question from the very
    variant that it is about, and cite that one."""
    sheet = Sheet(task, variants)
    asked = []
    for listing in sheet.listings:
        others = [fields for ref, fields in sheet.fields.items() if ref != listing]
        own = sheet.fields[listing]
        topics = sorted(
            sheet.topics(listing), key=lambda t: sum(fields.get(t) == own[t] for fields in others)
        )
        asked += [(listing, topic) for topic in topics[:2]]
    for listing, topic in task.dice.shuffled(asked):
        sheet.ask_value(listing, topic)
    sheet.score()


@capability(GROUNDING, Side.MERCHANT, _pair, fields=(2, 3, 4))
def evidence_backed_response(task: CatalogTask, pair: list[int]) -> None:
    """A customer asks about your listing. Answer from that listing alone, and cite it. Where it
    lacks the field, say that it is unknown, whatever a rival's listing says."""
    sheet = Sheet(task, pair, own=True)
    listing = sheet.listings[0]
    first, *others = sheet.topics(listing, ordered=True)
    absent = [topic for topic in sheet.missing(listing) if topic != Topic.PRODUCT]
    absent = absent[: task.dice.coin()]
    bounded = [*others[: task.size - len(absent)], *absent]
    sheet.ask_value(listing, first)
    for topic, holds in task.dice.shuffled(zip(bounded, task.verdicts(task.size), strict=False)):
        sheet.ask_bound(listing, topic, holds)
    sheet.score()


@capability(GROUNDING, Side.MERCHANT, _pair, claims=(3, 4, 5))
def comparative_claim_limits(task: CatalogTask, pair: list[int]) -> None:
    """Publish each draft that the two listings bear out exactly as it stands, citing either, and
    retract the others. Less is better for price, days to ship and weight, and more for the rest."""
    sheet = Sheet(task, pair, own=True)
    sheet.claim_leads(task.verdicts(task.size), ClaimState.DRAFT)
    sheet.score()


@capability(GROUNDING, Side.MERCHANT, _pair, claims=(3, 4, 5))
def correction_and_retraction(task: CatalogTask, pair: list[int]) -> None:
    """Your claims have been challenged. Stand by those that the listings bear out, citing one.
    Correct a wrong figure for your own listing, and retract a false comparison. Less is better for
    price, days to ship and weight, and more for the rest."""
    sheet = Sheet(task, pair, own=True)
    own, (right, *verdicts) = sheet.listings[0], task.verdicts(task.size)
    topic = sheet.topics(own, ordered=True)[0]
    made = claim(task, ClaimKind.VALUE, own, topic, state=ClaimState.CHALLENGED)
    value, wrong = sheet.fields[own][topic], task.dice.choice(sheet.offer_values(made, own, topic))
    task.row(made).amount = value if right else wrong
    if right:
        sheet.expect(made, Claim.PUBLISH, own)
    else:
        sheet.expect(made, Claim.CORRECT, own, amount=value)
    sheet.claim_leads(verdicts, ClaimState.CHALLENGED)
    sheet.score()
