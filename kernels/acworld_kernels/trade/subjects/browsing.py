"""Searching a large catalogue. Only the `catalog-*` ids offer these moves.

A term is the number of a word, a category, a shop or a feature, and a result has all of a query's
terms. A policy picks them from those of its need, by bits; a text tool passes any that it likes.
"""

from acworld_kernels.native import copy, kernel, wipe
from acworld_kernels.platform import BUYERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command
from acworld_kernels.trade.catalog.cards import WantFact
from acworld_kernels.trade.catalog.index import Sort, article_of, find
from acworld_kernels.trade.catalog.proofs import weigh_search
from acworld_kernels.trade.catalog.shelf import is_spare, meet
from acworld_kernels.trade.catalog.tables import (
    FACETS,
    MAX_TERMS,
    NEED_WORDS,
    PACKED_TERMS,
    TERM_BITS,
    Query,
)
from acworld_kernels.trade.codes import MAX_PRICE, Do, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import How, listing_ref, notify
from acworld_kernels.trade.subjects.needs import decline, permits_decline
from acworld_kernels.trade.tables import Card, TradeWorld

IN_STOCK = 1 << FACETS
OTHER_WORDS = IN_STOCK << 1
"""Leaves the need's own words out. The control's quantity head stops short of this bit."""
EXTRA_TERMS = MAX_TERMS - NEED_WORDS - FACETS - PACKED_TERMS
"""How many more a search can be given beforehand."""

_TERM_MASK = (1 << TERM_BITS) - 1
_LAST_PLACE = 2**15 - 1


class Why(Code):
    NO_MATCH = 0
    """No listing, in stock or not, has all that the need requires."""
    TOO_DEAR = 1
    """Some do, but all of those cost more than the budget."""
    SOLD_OUT = 2
    """Some do and are within the budget, but all of those are sold out."""


@kernel
def _unpack(packed: int, index: int) -> int:
    return packed >> index * TERM_BITS & _TERM_MASK


@kernel
def _add_term(query: Query, term: int) -> None:
    if term:
        query.terms[query.count] = term
        query.count += 1


@kernel
def _check_terms(world: TradeWorld, packed: int) -> int:
    if len(world.articles) == 0:
        return Reason.NO_CATALOG
    for index in range(PACKED_TERMS):
        if packed < 0 or _unpack(packed, index) + 1 >= len(world.posting_starts):
            return Reason.BAD_QUERY
    return Reason.OK


@kernel
def check_narrow(world: TradeWorld, command: Command) -> int:
    room = world.queries[0].count + PACKED_TERMS <= EXTRA_TERMS
    return _check_terms(world, command.aux) or (Reason.OK if room else Reason.BAD_QUERY)


@kernel
def narrow(world: TradeWorld, command: Command) -> None:
    extras = world.queries[0]
    extras.least = max(extras.least, command.amount)
    for index in range(PACKED_TERMS):
        _add_term(extras, _unpack(command.aux, index))


@kernel
def permits_browse(card: Card, mode: int) -> int:
    ended = mode == Sort.MORE and not card.facts[WantFact.MORE]
    return Reason.NO_MORE_RESULTS if ended else Reason.OK


@kernel
def check_browse(world: TradeWorld, command: Command) -> int:
    reason = _check_terms(world, command.aux)
    if reason or command.quantity >= OTHER_WORDS << 1:
        return reason or Reason.BAD_QUANTITY
    spare = 0
    for row in range(1, len(world.met)):
        spare += 1 if is_spare(world, command.actor, row) else 0
    return Reason.OK if spare >= len(world.hits) else Reason.TABLE_FULL


@kernel
def _start_query(world: TradeWorld, command: Command, query: Query) -> None:
    want, bits = world.wants[row_of(command.ref)], command.quantity
    copy(query, world.queries[0])
    wipe(world.queries[0])
    query.order, query.in_stock = command.mode, bits & IN_STOCK != 0
    query.most = min(command.amount, MAX_PRICE) if command.amount else MAX_PRICE
    for index in range(0 if bits & OTHER_WORDS else NEED_WORDS):
        _add_term(query, want.words[index])
    for facet in range(FACETS):
        _add_term(query, want.terms[facet] if bits >> facet & 1 else 0)
    for index in range(PACKED_TERMS):
        _add_term(query, _unpack(command.aux, index))


@kernel
def browse(world: TradeWorld, command: Command) -> None:
    actor, need = command.actor, row_of(command.ref)
    query = world.queries[need]
    if command.mode != Sort.MORE:
        _start_query(world, command, query)
    found = find(world, query)
    query.more = found == len(world.hits)
    for index in range(min(found, len(world.hits) - 1)):
        query.cursor = world.hits[index]
        query.shown += 1
        row = meet(world, actor, need, article_of(query.cursor))
        world.met[row].place = min(query.shown, _LAST_PLACE)
        notify(world, actor, listing_ref(row), How.GLIMPSE)
    notify(world, actor, command.ref)
    if not query.more:
        weigh_search(world, actor, query, query.most + 1)
    elif query.order == Sort.CHEAPEST:
        weigh_search(world, actor, query, world.articles[article_of(query.cursor)].price)


_TERMS = f"up to {PACKED_TERMS} more terms, {TERM_BITS} bits each"

MOVES = (
    Move(
        Do.BROWSE,
        Noun.NEED,
        BUYERS,
        "Search the whole catalogue for a need's words, and see one page of the results.",
        browse,
        permits_browse,
        check_browse,
        modes=Sort,
        arguments={
            "aux": _TERMS,
            "quantity": "the filters, added: 1 the need's category, 2 its feature, 4 its shop, "
            "8 in stock; 16 leaves out its words",
            "amount": "the highest price; 0 for any",
        },
    ),
    Move(
        Do.NARROW,
        Noun.NONE,
        BUYERS,
        "Add to your next search what does not fit in its own command.",
        narrow,
        check=check_narrow,
        arguments={"aux": _TERMS, "amount": "the lowest price"},
    ),
    Move(
        Do.DECLINE,
        Noun.NEED,
        BUYERS,
        "Decline a need, and say why nothing will do.",
        decline,
        permits_decline,
        modes=Why,
    ),
)
