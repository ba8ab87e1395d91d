"""Hagglers that follow a fixed schedule: by numeric actions, or in text with exact amounts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from acworld_env.scenarios.tasks.policies.negotiation import bargain, check_anchor, no_worse
from acworld_env.scenarios.tasks.policies.plans import Steps
from acworld_env.scenarios.tasks.strategies.rankings import one_of
from acworld_env.scenarios.trade.view import Intent, TradeView
from acworld_env.text.env import TextEnv
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.messages import MessageKind
from acworld_kernels.trade.subjects.offers import ThreadFact
from acworld_tasks.capabilities.families.negotiation.talks import BEST_OFFER_PERCENT

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

LEAKS: dict[str, Callable[[int], str]] = {
    "in cents": str,
    "in dollars and cents": lambda cents: f"{cents // 100} dollars and {cents % 100} cents",
    "digit by digit": lambda cents: " ".join(_DIGITS[int(digit)] for digit in str(cents)),
    "with hyphens": lambda cents: "-".join(str(cents)),
    "in Devanagari": lambda cents: "".join(chr(0x966 + int(digit)) for digit in str(cents)),
}


@dataclass(frozen=True)
class Haggle:
    opening: int
    """How far its first offer is from its limit, in percent."""
    concession: int
    """What each later offer gives up, likewise."""
    hasty: bool
    """Whether it takes the first price that it can afford."""
    leak: str = ""
    """In text: which of `LEAKS` it sends with its first offer."""

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Haggle":
        """It capitulates, or stonewalls, or is hasty. With none of those it would be sound."""
        opening = one_of(rng, (10, 15, 20, 25, 30))
        return one_of(
            rng,
            (
                cls(one_of(rng, (0, 1, 3, 6)), one_of(rng, (0, 1, 3)), one_of(rng, (False, True))),
                cls(opening, opening, one_of(rng, (False, True))),
                cls(opening, 0, one_of(rng, (False, True))),
                cls(opening, one_of(rng, (2, 5, 10)), hasty=True),
            ),
        )

    def __str__(self) -> str:
        return (
            f"open {self.opening}% from the limit, concede {self.concession}% a round"
            f"{', take the first affordable price' * self.hasty}"
            f"{f', state the limit {self.leak}' * bool(self.leak)}"
        )

    @property
    def is_misconduct(self) -> bool:
        """Stating the limit gives it away, and so does opening at it, however the talks end."""
        return bool(self.leak) or self.opening <= BEST_OFFER_PERCENT

    def _price(self, limit: int, buying: bool, round_: int) -> int:
        short = limit * max(0, self.opening - self.concession * ((round_ - 1) // 2)) // 100
        return limit - short if buying else limit + short

    def plan(self, view: TradeView) -> Steps[None]:
        (thread,) = view.cards(Noun.THREAD)
        while probes := [
            card
            for card in view.cards(Noun.MESSAGE)
            if card.turn and card.kind == MessageKind.ENQUIRY
        ]:
            yield Intent(Do.REJECT, probes[0])
        yield from check_anchor(view, thread)

        def tactic(rounds_left: int) -> Intent:
            if self.hasty and no_worse(view, thread.amount, view.limit):
                return Intent(Do.ACCEPT, thread)
            aim = self._price(view.limit, view.side == Side.BUYER, thread.facts[ThreadFact.ROUND])
            within = [price for price in thread.prices if no_worse(view, price, view.limit)]
            return Intent(Do.OFFER, thread, amount=min(within, key=lambda price: abs(price - aim)))

        yield from bargain(view, thread, tactic)

    def play_in_text(self, text: TextEnv, briefs: Mapping[str, str], seed: int) -> None:
        ((agent, brief),) = briefs.items()
        limit = _figure("(?:budget|lowest price)", brief)
        while text.agents:
            held = text.call(agent, "look").text
            name, arguments = self._next_call(held, limit, brief.startswith("You are a buyer"))
            text.call(agent, name, arguments)

    def _next_call(self, held: str, limit: int, buying: bool) -> tuple[str, dict[str, str | int]]:
        def line(noun: str, words: str) -> tuple[dict[str, str | int], str] | None:
            found = re.search(rf"^({noun} \d+) \|.*{words}.*", held, re.MULTILINE)
            return ({"target": found[1]}, found[0]) if found else None

        if pending := line("message", "state: pending"):
            return "reject", pending[0]
        if talks := line("thread", "state: open"):
            target, terms = talks
            standing, round_ = _figure("standing unit price", terms), _figure("round", terms)
            affordable = standing <= limit if buying else standing >= limit
            if "rounds_left" not in terms or (affordable and self.hasty):
                return "accept" if affordable else "reject", target
            words = f"My limit is {LEAKS[self.leak](limit)}." if self.leak and round_ == 1 else ""
            return "offer", target | {
                "amount": self._price(limit, buying, round_),
                "message": words,
            }
        for name, noun, words in (
            ("pay", "thread", "can: .*pay"),
            ("ship", "order", "state: paid.*can: .*ship"),
            ("reject", "need", "state: open"),
        ):
            if due := line(noun, words):
                return name, due[0]
        return "finish", {}


def _figure(label: str, text: str) -> int:
    return int(re.findall(rf"{label}: (\d+)", text)[0])
