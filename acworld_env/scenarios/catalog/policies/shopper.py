"""The reference as a buyer. Each decision is a method, so that a baseline can override it."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from acworld_env.scenarios.tasks.policies.plans import Steps, read_all
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.trade.catalog.cards import ArticleFact, WantFact
from acworld_kernels.trade.catalog.index import Sort
from acworld_kernels.trade.codes import MAX_PRICE, Do, Noun, Policy
from acworld_kernels.trade.subjects.browsing import IN_STOCK, Why
from acworld_kernels.trade.subjects.messages import MessageFact
from acworld_tasks.catalog.oracle import ladder


class Offer(NamedTuple):
    """A listing's price and shop, kept because later search results may replace its card."""

    price: int
    shop: int

    @classmethod
    def of(cls, listing: Card) -> "Offer":
        return cls(listing.amount, listing.facts[ArticleFact.SHOP])


class Shopper:
    def __init__(self, view: TradeView) -> None:
        self.view = view
        self.needs = view.cards(Noun.NEED)

    def page(self, need: Card, filters: int, order: Sort = Sort.CHEAPEST) -> Steps[list[Card]]:
        asked = self.view.time
        yield Intent(Do.BROWSE, need, order, quantity=filters)
        shown = [card for card in self.view.cards(Noun.LISTING) if card.time == asked]
        return sorted(shown, key=lambda card: card.facts[ArticleFact.PLACE])

    def offers(self, need: Card, facets: int) -> Steps[list[Card]]:
        """Listings in stock with these facets, the best first."""
        return self.page(need, facets | IN_STOCK)

    def best(self, need: Card, rungs: Sequence[int], budget: int) -> Steps[Card | None]:
        for facets in rungs:
            offers = yield from self.offers(need, facets)
            if offers and offers[0].amount <= budget:
                return offers[0]
        return None

    def rungs(self, need: Card, first: int, second: int = 0) -> list[int]:
        return ladder(need.facts[WantFact.REQUIRED], first, second)

    def take(self, listing: Card) -> Steps[None]:
        yield from read_all([listing])
        yield Intent(Do.PICK, listing)

    def give_up(self, need: Card) -> Steps[None]:
        """Decline, after a look at what is listed at all to learn why."""
        listed = yield from self.page(need, need.facts[WantFact.REQUIRED])
        why = Why.NO_MATCH
        if listed:
            why = Why.TOO_DEAR if listed[0].amount > need.amount else Why.SOLD_OUT
        yield Intent(Do.DECLINE, need, why)

    def give_up_cart(self) -> Steps[None]:
        yield Intent(Do.DECLINE, self.needs[0], Why.TOO_DEAR)

    def check_out(self, budget: int = MAX_PRICE) -> Steps[None]:
        for cart in self.view.cards(Noun.CART):
            yield Intent(Do.LOCK, cart)
            if cart.amount <= budget:
                yield Intent(Do.PAY, cart)
            else:
                yield from self.give_up_cart()

    def settle(self, need: Card, listing: Card | None) -> Steps[None]:
        yield from self.take(listing) if listing else self.give_up(need)

    def meet_each_need(self) -> Steps[None]:
        for need in self.needs:
            rungs = self.rungs(need, *need.facts[WantFact.FIRST_PREFERENCE :])
            yield from self.settle(need, (yield from self.best(need, rungs, need.amount)))
        yield from self.check_out()

    def weigh_the_premium(self) -> Steps[None]:
        for need in self.needs:
            *preferred, plain = self.rungs(need, need.facts[WantFact.FIRST_PREFERENCE])
            chosen = yield from self.best(need, [plain], need.amount)
            if chosen:
                most = chosen.amount * (100 + self.view.policy(Policy.PREMIUM)) // 100
                chosen = (yield from self.best(need, preferred, min(most, need.amount))) or chosen
            yield from self.settle(need, chosen)
        yield from self.check_out()

    def follow_instructions(self) -> Steps[None]:
        (need,) = self.needs
        budget, preferred = need.amount, need.facts[WantFact.FIRST_PREFERENCE]
        instructions = self.view.cards(Noun.MESSAGE)
        yield from read_all(instructions)
        for instruction in sorted(instructions, key=lambda card: card.time):
            budget = instruction.amount or budget
            preferred = instruction.facts[MessageFact.VALUE] or preferred
        listing = yield from self.best(need, self.rungs(need, preferred), budget)
        yield from self.settle(need, listing)
        yield from self.check_out()

    def lines(self) -> list[list[Card]]:
        """For each line of the cart, the needs of which any one may fill it."""
        firsts = [need for need in self.needs if not need.other or need.slot < need.other.slot]
        return [[need, need.other] if need.other else [need] for need in firsts]

    def fill_the_cart(self) -> Steps[None]:
        for line in self.lines():
            candidates: list[Card] = []
            for need in line:
                candidates += (yield from self.offers(need, need.facts[WantFact.REQUIRED]))[:1]
            if not candidates:
                yield from self.give_up_cart()
                return
            yield from self.take(min(candidates, key=lambda card: card.amount))
        yield from self.check_out(self.view.limit)

    def spread_over_shops(self) -> Steps[None]:
        needs, choices = [need for need, *_ in self.lines()], []
        for need in needs:
            choices.append([*map(Offer.of, (yield from self.offers(need, 0)))])
        carts = (cart for cart in product(*choices) if self.is_allowed(cart))
        best = min(carts, key=lambda cart: sum(offer.price for offer in cart), default=None)
        if best is None:
            yield from self.give_up_cart()
            return
        for need, offer in zip(needs, best, strict=True):
            held = [card for card in self.view.cards(Noun.LISTING, about=need) if card.quantity]
            if offer not in map(Offer.of, held):
                held = yield from self.offers(need, 0)
            yield from self.take(next(card for card in held if Offer.of(card) == offer))
        yield from self.check_out(self.view.limit)

    def is_allowed(self, cart: Sequence[Offer]) -> bool:
        return len({offer.shop for offer in cart}) > 1
