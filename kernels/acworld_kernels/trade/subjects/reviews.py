"""Reviews, and the reputation that they add up to."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import BUYERS
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import notify, record_change
from acworld_kernels.trade.subjects.listings import reputation
from acworld_kernels.trade.subjects.orders import OrderFact, OrderState
from acworld_kernels.trade.tables import Card, TradeWorld

WORST_RATING, BEST_RATING = 1, 5


@kernel
def rate(world: TradeWorld, merchant: int, rating: int) -> None:
    """Add to a merchant's running mean. Having no noun, it is journalled by actor number."""
    trader, before = world.traders[merchant], reputation(world, merchant)
    trader.ratings += 1
    trader.rating_sum += rating
    record_change(world, Noun.NONE, merchant, Field.REPUTATION, before, reputation(world, merchant))


@kernel
def permits_review(card: Card, mode: int) -> int:
    if card.state < OrderState.DELIVERED or card.state == OrderState.CANCELLED:
        return Reason.WRONG_STATE
    return Reason.ONLY_ONCE if card.facts[OrderFact.RATING] else Reason.OK


@kernel
def check_rating(world: TradeWorld, command: Command) -> int:
    return Reason.OK if WORST_RATING <= command.quantity <= BEST_RATING else Reason.BAD_QUANTITY


@kernel
def review(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    order = world.orders[row]
    record_change(world, Noun.ORDER, row, Field.REPUTATION, 0, command.quantity)
    order.rating = command.quantity
    rate(world, order.seller, order.rating)
    notify(world, order.buyer, command.ref)


@kernel
def stars(card: Card, head: int) -> int:
    """Choices 1 to 5 are that rating, and the others wrap around, so that none is favoured."""
    return (head + BEST_RATING - 1) % BEST_RATING + 1


MOVES = (
    Move(
        Do.REVIEW,
        Noun.ORDER,
        BUYERS,
        "Rate the merchant of an order that has arrived, once.",
        review,
        permits_review,
        check_rating,
        arguments={"quantity": "the rating, from 1 to 5"},
        quantity=stars,
    ),
)
