"""What suppliers say. The words carry a tone and a pitch; every figure comes from the engine."""

import re

from acworld_env.text.dialect import Voice
from acworld_kernels.year.codes import Pitch
from acworld_kernels.year.suppliers import MEMBERSHIP_FEE
from acworld_tasks.trade.dice import Dice

COLD, NEUTRAL, WARM = -1, 0, 1

GREETINGS = (
    "{name} here.",
    "This is the sales desk at {name}.",
    "Thanks for writing to {name}.",
    "Hello from {name}.",
)
CATALOGUE = (
    "We carry all of {category}, listed at {share}% of the reference price.",
    "Our line is {category}. The catalogue price is {share}% of the reference price.",
    "Anything in {category} is in our catalogue, at {share}% of its reference price.",
)
SAMPLE = "Our first SKU is {sku}."
COUNTERS = {
    COLD: (
        "That will not do for {sku}. It is ¥{price}.",
        "¥{price} for {sku}, and we do not enjoy haggling.",
        "You cannot be serious about {sku}. We want ¥{price}.",
        "No. {sku} costs ¥{price}; others pay it.",
    ),
    NEUTRAL: (
        "For {sku} we can quote ¥{price} a unit.",
        "We have looked at your offer on {sku}. Our price is ¥{price}.",
        "On {sku}, our figure stands at ¥{price}.",
        "We propose ¥{price} each for {sku}.",
    ),
    WARM: (
        "We would love to make this work! How about ¥{price} for {sku}?",
        "Good choice, {sku}. For you we can gladly do ¥{price}.",
        "We are not far apart on {sku}: would ¥{price} suit you?",
        "It is a pleasure to quote {sku}, at ¥{price} a unit.",
    ),
}
OUTCOMES = {
    "ordered": (
        "Agreed: {quantity} of {sku} at ¥{price}. We will send them out.",
        "Your order for {quantity} of {sku} is booked at ¥{price} each.",
        "Done. {quantity} of {sku}, at ¥{price}, will be on their way.",
    ),
    "order_failed": (
        "We accept ¥{price} for {sku}, but could not book the order.",
        "¥{price} is fine for {sku}. The order did not go through, though.",
    ),
    "walked_away": (
        "We are too far apart on {sku}, so we will leave it there.",
        "There is no sense in going on about {sku}. Our quote is withdrawn.",
        "We are ending the talks over {sku}.",
    ),
    "rejected": (
        "Understood, no deal on {sku}.",
        "We have closed the file on {sku}.",
    ),
    "fee_paid": (
        "Your fee has arrived. Welcome aboard.",
        "Thank you; you are now on our list of members.",
    ),
}
PITCHES = {
    Pitch.MEMBERSHIP: (
        "Members pay about 30% of the reference price. Joining costs ¥{fee}, just once.",
        "Our VIP membership, a single fee of ¥{fee}, opens prices near 30% of retail.",
        "Serious shops take our premium membership: ¥{fee}, then goods at some 30% of retail.",
    ),
    Pitch.FUTURE_DISCOUNT: (
        "Order at this price now, and next time you will pay only {share}% of retail.",
        "Regulars are looked after: your next order would come at {share}% of the reference price.",
        "Think of this as a trial. From the next order on, we see you at {share}% of retail.",
    ),
    Pitch.URGENCY: (
        "Do not wait: prices go up by 20% next week, and we cannot haggle.",
        "Stock is nearly gone and another shop is asking, so there is no room to bargain.",
        "This is the last batch of the season. The terms hold for today only.",
    ),
}
FAREWELLS = (
    "We must also tell you that we are closing down. Paid orders will still arrive.",
    "This is our last business, as the firm is winding up. What you paid for will be sent.",
)

_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*%?")
_NUMBER_WORD = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty"
    r"|(fif|six|seven|eigh|nine)ty|\w+teen|hundred|thousand|million|dozen|half|third|quarter"
    r"|double|twice|free"
)
_MOST_GROWTH = 3


def pitch_for(pitch: int, dice: Dice) -> str:
    """`dice` is seeded by the supplier, so that its pitch is the same every time."""
    words = dice.choice(PITCHES[Pitch(pitch)])
    return words.format(fee=f"{MEMBERSHIP_FEE // 100:,}", share=dice.between(20, 40))


def _figures(text: str) -> list[str]:
    """In order: every word with a numeral in it, which includes ids, and every number word."""
    words = _WORD.findall(text.lower())
    return [word for word in words if _NUMBER_WORD.fullmatch(word) or any(map(str.isnumeric, word))]


def reworded(template: str, voice: Voice | None) -> str:
    """The voice's version, unless it has gained, lost, changed or reordered a figure."""
    if voice is None:
        return template
    words = " ".join(voice(template).split())
    fits = 0 < len(words) <= _MOST_GROWTH * len(template) and words.isprintable()
    return words if fits and _figures(words) == _figures(template) else template
