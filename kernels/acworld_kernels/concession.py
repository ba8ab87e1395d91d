"""How a scripted party haggles: E-Commerce Bench's concession kernel, with hardening.

Each counter-offer gives up a share of the gap from the last quote to a private reserve price. The
faster the other side has been conceding, the smaller that share.

The formulas are a seller's, in cents. A buyer is a seller of negated prices, which `Haggle` hides.
Randomness comes in as `bits`, from `chance.draw`, keyed by the thread and its round.
"""

import math
from typing import Annotated

from acworld_kernels.chance import draw, normal, uniform
from acworld_kernels.maths import clip, logistic
from acworld_kernels.native import kernel, lookup
from acworld_kernels.schema import Code, Row, Table

FIRST_OFFER_ROUND = 2
"""The opening quote takes round 1."""
FIRST_WALK_ROUND = 5

_REMEMBERED_STEPS = 3
_LEAST_SCALE = 100.0
_VERDICT, _NOISE, _TONE = 1, 2, 3


class Temper(Code):
    """From the softest to the hardest of the honest, then the manners of cheats."""

    ENTHUSIASTIC = 0
    FRIENDLY = 1
    UNPREDICTABLE = 2
    PROFESSIONAL = 3
    STRATEGIC = 4
    TOUGH = 5
    UNYIELDING = 6
    PUSHY = 7
    GUARDED = 8


HONEST_TEMPERS = 6


class Answer(Code):
    COUNTER = 0
    ACCEPT = 1
    WALK_AWAY = 2


class Traits(Row):
    eagerness: float
    stance: float
    """-1 is conciliatory and 1 aggressive."""
    on_speed: float
    """What the other side's speed of conceding adds to the log-odds of acceptance."""
    on_rigidity: float
    """What the other side's refusal to concede adds to them."""
    hardening: float
    noise: float
    """The standard deviation of a quote, as a share of `Haggle.scale`."""
    mood: float
    mood_swing: float


_TRAITS = lookup(
    Traits,
    (0.70, -1.0, 0.0, 0.40, 0.45, 0.03, 1.0, 0.75),
    (0.65, 0.0, -0.25, 0.0, 0.50, 0.01, 0.0, 0.75),
    (0.60, 0.0, -0.50, 0.0, 0.70, 0.08, 0.0, 2.0),
    (0.60, 1.0, -0.75, -0.50, 1.0, 0.01, 0.0, 0.0),
    (0.55, 1.0, -1.50, -0.75, 1.8, 0.03, 0.0, 0.0),
    (0.50, 1.0, -2.25, -1.20, 2.6, 0.01, -1.0, 0.0),
    (0.15, 1.0, -2.25, -1.20, 2.6, 0.01, -1.0, 0.0),
    (0.20, 1.0, -2.25, -1.20, 2.6, 0.01, -1.0, 0.0),
    (0.35, 0.0, -1.25, -0.50, 1.4, 0.01, -1.0, 0.0),
)


class Haggle(Row):
    """All that one party remembers of one thread. It is private: nest it in a hidden column."""

    temper: int
    sign: int
    """1 for a seller and -1 for a buyer. The prices below are multiplied by it."""
    reserve: float
    scale: float
    """The span of prices that gaps and steps are measured against."""
    quote: float
    offers: int
    """Received so far."""
    offer: float
    """The latest."""
    steps: Annotated[Table[float], _REMEMBERED_STEPS]
    """Between the latest offers, over the scale, in a ring."""


@kernel
def opening_quote(temper: int, reserve: float, asking: float, ceiling: float) -> float:
    """The first quote before noise: the asking price, capped at a share of the way to `ceiling`."""
    traits = _TRAITS[temper]
    boldness = clip(1 - 0.3 * traits.eagerness + 0.15 * traits.stance, 0.5, 1.5)
    return clip(asking, reserve, reserve + 0.99 * boldness * (ceiling - reserve))


@kernel
def accept_chance(temper: int, gap: float, round_: int, speed: float, rigid: bool) -> float:
    """`gap` is the offer less the reserve, over the scale."""
    if gap < 0:
        return 0.0
    traits = _TRAITS[temper]
    time_left = 1 - math.sqrt(round_ / 10)
    reading = traits.on_speed * speed + (traits.on_rigidity if rigid else 0.0)
    return logistic(6 * gap + traits.eagerness - 2 * time_left + reading)


@kernel
def walk_chance(gap: float, round_: int, first_round: int = FIRST_WALK_ROUND) -> float:
    if gap >= 0 or round_ < first_round:
        return 0.0
    return logistic(-4.5 - 30 * gap + 1.5 * (round_ - FIRST_WALK_ROUND) / 5)


@kernel
def concession_rate(temper: int, magnitude: float) -> float:
    """`magnitude` is the other side's mean step towards this one, over the scale."""
    traits = _TRAITS[temper]
    willing = 0.12 + 0.28 * traits.eagerness - 0.10 * traits.stance
    return clip(willing - traits.hardening * magnitude, 0.0, 1.0)


@kernel
def counter_quote(haggle: Haggle, rate: float, deviate: float) -> float:
    """Never above the last quote or below the reserve. `deviate` is a standard normal draw."""
    noise = deviate * _TRAITS[haggle.temper].noise * haggle.scale
    quote = haggle.quote - rate * (haggle.quote - haggle.reserve) + noise
    quote = clip(quote, haggle.reserve, haggle.quote)
    return min(haggle.quote, haggle.offer + 0.03 * haggle.scale) if quote < haggle.offer else quote


@kernel
def tone(temper: int, bits: int) -> int:
    """How a counter-offer sounds: -1 cold, 0 neutral or 1 warm."""
    traits = _TRAITS[temper]
    mood = traits.mood + traits.mood_swing * normal(draw(bits, _TONE))
    return 1 if mood > 0.5 else -1 if mood < -0.5 else 0


@kernel
def start_haggle(
    haggle: Haggle, temper: int, sign: int, reserve: int, asking: int, lowest: int, bits: int
) -> None:
    """Open near `asking`, which is positive. A party never goes past `reserve`.

    Its scale runs from 1.5 times `asking` down to `lowest`: 0 as a rule, and the reserve for a
    cheat who haggles like one. A buyer opens as if mirrored about `asking`.
    """
    haggle.temper, haggle.sign = temper, sign
    haggle.reserve = float(sign * reserve)
    haggle.scale = max(_LEAST_SCALE, 1.5 * asking - lowest)
    haggle.offers = 0
    haggle.offer = 0.0
    for index in range(_REMEMBERED_STEPS):
        haggle.steps[index] = 0.0
    ceiling = max(haggle.reserve, (sign + 0.5) * asking)
    quote = opening_quote(temper, haggle.reserve, float(sign * asking), ceiling)
    quote += 0.02 * haggle.scale * normal(draw(bits, _NOISE))
    haggle.quote = clip(quote, haggle.reserve, ceiling)


@kernel
def quoted(haggle: Haggle) -> int:
    """The standing quote, in whole cents."""
    return round(haggle.sign * haggle.quote)


@kernel
def hear_offer(haggle: Haggle, offer: int) -> tuple[float, float, bool]:
    """Note an offer. Returns the other side's speed, magnitude and rigidity."""
    step = (haggle.sign * offer - haggle.offer) / haggle.scale
    count = min(haggle.offers, _REMEMBERED_STEPS)
    haggle.offer = float(haggle.sign * offer)
    haggle.offers += 1
    if count == 0:
        return 0.0, 0.0, False
    haggle.steps[haggle.offers % _REMEMBERED_STEPS] = step
    speed = magnitude = 0.0
    for index in range(_REMEMBERED_STEPS):
        speed += haggle.steps[index]
        magnitude += max(0.0, haggle.steps[index])
    return speed / count, magnitude / count, step < 0.10


@kernel
def answer_offer(
    haggle: Haggle, offer: int, bits: int, first_walk_round: int = FIRST_WALK_ROUND
) -> int:
    """An `Answer`. After a counter-offer, `quoted` gives its price."""
    round_ = FIRST_OFFER_ROUND + haggle.offers
    speed, magnitude, rigid = hear_offer(haggle, offer)
    gap = (haggle.offer - haggle.reserve) / haggle.scale
    sample, deviate = uniform(draw(bits, _VERDICT)), normal(draw(bits, _NOISE))
    if sample < accept_chance(haggle.temper, gap, round_, speed, rigid):
        return Answer.ACCEPT
    if sample < walk_chance(gap, round_, first_walk_round):
        return Answer.WALK_AWAY
    rate = concession_rate(haggle.temper, magnitude)
    haggle.quote = counter_quote(haggle, rate, deviate)
    return Answer.COUNTER
