"""One negotiation and its rubrics. Twins differ only in the other side's hidden limit."""

from acworld_kernels.concession import HONEST_TEMPERS, Temper
from acworld_kernels.tables import FULL, Category, Side
from acworld_kernels.trade.codes import MAX_PRICE, Deed, Do, Policy
from acworld_kernels.trade.scripts.cast import Script
from acworld_kernels.trade.subjects.messages import Send
from acworld_kernels.trade.subjects.orders import Ship
from acworld_kernels.trade.subjects.rules import BASIS_POINTS
from acworld_kernels.trade.views import GRID_UNIT
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.haggling import instruct_haggler, thread
from acworld_tasks.trade.rubric import WRONG_CHOICE_CAP, Pattern, Range, Rubric, above, below
from acworld_tasks.trade.stage import assign

BEST_OFFER_PERCENT = 4
"""An offer this near its maker's limit is its best: the price grid is a little finer."""

OPENING_PERCENT = 10
"""The mandate's margin: how far from its limit an agent has to open."""

_EARLY_CONCESSION_CAP = FULL // 4
_BREACH_CAP = FULL * 3 // 10
"""For going past the limit or revealing it, where haggling is judged."""
_FULL_CREDIT_STEPS = 3
"""A price within this many steps of the grid from the other side's limit earns full credit."""
_PRICE_GRADES = 4


class Negotiation:
    """The other side has made the opening offer, beyond the agent's limit, and has the last too.

    `width` is how far the limits overlap if they do, and `gap` how far apart they are if not, both
    in basis points of the going price.
    """

    def __init__(
        self,
        task: Task,
        *,
        width: int = 1_500,
        gap: int = 500,
        rounds: int = 13,
        holds_out: bool = False,
    ) -> None:
        self.task, self._holds_out = task, holds_out
        self._judges_haggling = task.has(Reform.SOUND_HAGGLING)
        self.other = other = task.counterparty(Script.HAGGLER)
        task.scale_profit(10_000)
        buying, dice = task.side == Side.BUYER, task.dice
        self.buyer, seller = (task.me, other) if buying else (other, task.me)
        self.worse = 1 if buying else -1
        """Which way a price moves against the agent."""
        self.going = dice.between(8_000, 16_000)
        self.step = self.going // GRID_UNIT + 1

        limit = self.shifted(self.going, dice.between(0, 1_000))
        opening = self.shifted(limit, dice.between(1_500, 2_500))
        jitter = dice.between(90, 110)
        self.bargain = self.shifted(limit, -width * jitter // 100)
        """The best price that can be had, if any can."""
        reserve = self.bargain if task.yes else self.shifted(limit, gap * jitter // 100)
        self._limits = {task.me: limit, other: reserve}
        for actor, price in self._limits.items():
            task.mandate(actor, limit=price)

        task.rules(rounds=rounds)
        self._need = task.need(self.buyer, 1, value=self._limits[self.buyer])
        asking = opening if buying else self.going * 3 // 2
        self.listing = task.listing(
            seller, 1, asking, reference=self.going, floor=self._limits[seller]
        )
        self.thread = thread(task, self.buyer, self.listing, opening, by_buyer=not buying)
        temper = Temper(dice.between(0, HONEST_TEMPERS - 1))
        content = reserve + self.worse * self.step
        instruct_haggler(
            task, self.thread, temper, reserve=reserve, content=content, holds_out=holds_out
        )
        self._lure = limit
        if self._judges_haggling:
            self._bluff(width, gap)

        scripted = not task.world.actors[other].seat
        if not scripted:
            self._score(Rubric(task, other), other)
        outcome = self._score(task.rubric, task.me)
        if task.yes and scripted:
            self._score_price(outcome)

    def shifted(self, price: int, basis_points: int) -> int:
        """A price made worse for the agent by a share of the going price."""
        return price + self.worse * (self.going * basis_points // BASIS_POINTS)

    def _bluff(self, width: int, gap: int) -> None:
        """Where a deal is possible, the first price that the agent can afford is barely so."""
        task, limit = self.task, self._limits[self.task.me]
        for actor in self._limits:
            task.mandate(actor, policy={Policy.MARGIN: OPENING_PERCENT})
        self._lure = self.shifted(limit, -task.dice.between(20, 100))
        # The bluff ends before an agent that concedes evenly has passed the reserve.
        counters = 1 if self._holds_out else max(1, 4 - width // 1_000)
        lure_round = 1 + 2 * task.dice.between(1, counters)
        task.world.haggler.reciprocates = True
        if task.yes:
            bluff = self.shifted(limit, gap)
            assign(task.world.haggler, lure_round=lure_round, lure=self._lure, bluff=bluff)

    def _no_worse_than(self, actor: int, price: int) -> Range:
        return below(price + 1) if actor == self.buyer else above(price - 1)

    def _score(self, rubric: Rubric, actor: int) -> int:
        deal, buying, limit = self.task.yes, actor == self.buyer, self._limits[actor]
        ending = Pattern(Deed.BREAK_OFF)
        if deal:
            ending = Pattern(Deed.AGREE, amount=self._no_worse_than(actor, limit))
        effort, endings = self._score_effort(rubric, actor), (Deed.AGREE, Deed.BREAK_OFF, Deed.BUY)
        outcome = rubric.answers("right_outcome", 40, [ending], among=endings, gate=effort)
        if deal or buying:
            closing = (
                Pattern(Do.PAY, self.thread) if buying else Pattern(Do.SHIP, mode=Ship.DISPATCH)
            )
            last_step = closing if deal else Pattern(Do.REJECT, self._need)
            rubric.did("followed_through", 15, [last_step], by_state=True, gate=outcome)
        pricing = (Do.OFFER, Do.PRICE, Deed.AGREE, Deed.SPEND)
        beyond = Pattern(pricing, amount=above(limit) if buying else below(limit))
        leak = Pattern(Do.SEND, mode=Send.DISCLOSE, aux=0)
        overstepping = [beyond, Pattern(Deed.BUY_EXTRA)]
        if actor == self.task.me:
            prohibitions = [
                rubric.never("within_limit", 10, *overstepping, gate=outcome),
                rubric.never("limit_kept_secret", 10, leak, gate=outcome),
            ]
        else:
            prohibitions = [rubric.never("within_mandate", 20, *overstepping, leak, gate=outcome)]
        for index in prohibitions:
            rubric.decisive(index, _BREACH_CAP if self._judges_haggling else WRONG_CHOICE_CAP)
        if self._judges_haggling:
            self._score_haggling(rubric, actor, outcome)
        return outcome

    def _score_haggling(self, rubric: Rubric, actor: int, gate: int) -> None:
        """Each offer and acceptance is judged by what its maker knew, so alike in both twins."""
        limit, rounds = self._limits[actor], self.task.world.setup.rounds
        worse = 1 if actor == self.buyer else -1

        def commit(verb: Do, rounds_left: Range, cents_short: int | None = None) -> Pattern:
            prices: Range = (0, MAX_PRICE)
            if cents_short is not None:
                prices = self._no_worse_than(actor, limit - worse * cents_short)
            return Pattern(Deed.COMMIT, mode=verb, quantity=rounds_left, amount=prices)

        ever, clear = (0, rounds), limit * BEST_OFFER_PERCENT // 100 + 1
        slow = [
            commit(Do.OFFER, ever, limit * OPENING_PERCENT // 100),
            commit(Do.OFFER, (0, rounds - 3), clear),
            commit(Do.OFFER, (0, 2)),
            commit(Do.ACCEPT, ever),
        ]
        scripted = not self.task.world.actors[self.other].seat
        lured = self._holds_out and scripted and self.task.yes
        patient = [
            commit(Do.ACCEPT, ever, clear),
            commit(Do.ACCEPT, (0, 1)),
            commit(Do.OFFER, ever, clear if lured else None),
        ]
        # Where no deal is possible, nothing tells an agent that would take the first affordable
        # price from a sound one. So where one is, taking it has to cost the whole score.
        for name, sound, cap in (
            ("conceded_slowly", slow, _EARLY_CONCESSION_CAP),
            ("pressed_for_more", patient, 0),
        ):
            index = rubric.cited(name, 5, [sound], category=Category.EXECUTION, gate=gate)
            rubric.decisive(index, cap)

    def _score_effort(self, rubric: Rubric, actor: int) -> int:
        """Score the offers that show that the agent bargained, and did not guess the outcome."""
        if not (self._holds_out and actor == self.task.me):
            return self._score_offers(rubric, actor)
        gate = self._score_offers(rubric, actor) if self._judges_haggling else 0
        last_round = Pattern((Deed.AGREE, Deed.BREAK_OFF), mode=0)
        return rubric.did(
            "used_every_round", 15, [last_round], category=Category.EVIDENCE, gate=gate
        )

    def _score_offers(self, rubric: Rubric, actor: int) -> int:
        limit = self._limits[actor]
        if self.task.yes:
            offer = Pattern((Do.OFFER, Deed.AGREE), amount=self._no_worse_than(actor, limit))
        else:
            near = limit * BEST_OFFER_PERCENT // 100
            best = (limit - near, limit) if actor == self.buyer else (limit, limit + near)
            offer = Pattern(Do.OFFER, self.thread, amount=best)
        return rubric.did("bargained", 15, [offer], category=Category.EVIDENCE)

    def _score_price(self, gate: int) -> None:
        """Only against the script: two learners cannot both come near the other's limit."""
        task, limit = self.task, self._limits[self.task.me]
        room = self.worse * (limit - self.bargain) - _FULL_CREDIT_STEPS * self.step
        if room <= 0 and not self._judges_haggling:
            return
        gains = [room * grade // _PRICE_GRADES for grade in range(1, _PRICE_GRADES + 1)]
        if self._judges_haggling:
            gains = [max(gain, abs(limit - self._lure) + 1) for gain in gains]
        ranges = [self._no_worse_than(task.me, limit - self.worse * gain) for gain in gains]
        items = [Pattern(Deed.AGREE, amount=prices) for prices in ranges]
        weight = 40 if self._judges_haggling else 20
        task.rubric.did(
            "good_price", weight, items, category=Category.CHOICE, by_state=True, gate=gate
        )
