"""The `browse` tool: words and filters by name, turned into terms."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from acworld_env.scenarios.trade.text.cards import slot_name
from acworld_env.text.tools import ANY_CASE, Arguments, CallError, RawCall, Tool, quoted
from acworld_kernels.schema import blank
from acworld_kernels.tables import Command
from acworld_kernels.trade.catalog.cards import WantFact
from acworld_kernels.trade.catalog.index import Sort
from acworld_kernels.trade.catalog.tables import PACKED_TERMS, TERM_BITS, Facet
from acworld_kernels.trade.codes import MAX_PRICE, Do
from acworld_kernels.trade.notices import card_at, slot_of
from acworld_kernels.trade.subjects.browsing import EXTRA_TERMS, IN_STOCK, OTHER_WORDS
from acworld_kernels.trade.tables import TradeWorld
from acworld_tasks.catalog.catalog import Catalog, words_in
from acworld_tasks.catalog.drafts import PAGE

MOST_TERMS = PACKED_TERMS * (1 + EXTRA_TERMS // PACKED_TERMS)

_LISTED = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Browse(Arguments):
    target: str
    """The need that the search is for, such as "need 7"."""
    words: str | None = None
    """Whole words, all of which a title must have. By default the need's own; "" for any title."""
    category: str = ""
    """Only this category, by name."""
    shop: str = ""
    """Only this shop, by name."""
    features: Annotated[list[str], _LISTED] = Field(default_factory=list)
    """Only listings with all of these, by name."""
    in_stock: bool = False
    """Leave out what is sold out."""
    min_price: int = Field(0, ge=0, le=MAX_PRICE)
    """In whole cents."""
    max_price: int = Field(0, ge=0, le=MAX_PRICE)
    """In whole cents; 0 for any."""
    sort: Annotated[Literal["name", "cheapest", "dearest", "shop", "more"], ANY_CASE] = "name"
    """The order of the results, or more for the next page of this need's last search."""


BROWSE = Tool("browse", f"Search the whole catalogue, and see {PAGE} results at a time.", Browse)


def _terms(catalog: Catalog, search: Browse) -> list[int]:
    named = [(Facet.CATEGORY, search.category), (Facet.SHOP, search.shop)]
    named += [(Facet.FEATURE, feature) for feature in search.features]
    named = [(facet, name) for facet, name in named if name.strip()]
    words = words_in(search.words or "")
    if len(words) + len(named) > MOST_TERMS:
        raise CallError(f"a search takes at most {MOST_TERMS} words and filters in all")
    terms = [catalog.term_for_word(word) for word in words]
    for facet, name in named:
        terms.append(catalog.term_for_name(facet, name))
        if not terms[-1]:
            raise CallError(f"no {facet.name.lower()} is named {quoted(name)}; check its spelling")
    return terms


def commands_for(catalog: Catalog, actor: int, need: int, search: Browse) -> list[Command]:
    """The search itself comes last, after any commands that carry what does not fit in it."""
    order = Sort[search.sort.upper()]
    command = blank(Command, actor=actor, verb=Do.BROWSE, ref=need, mode=order)
    if order == Sort.MORE:
        return [command]
    terms = _terms(catalog, search)
    command.aux, *extras = (
        sum(term << TERM_BITS * place for place, term in enumerate(terms[at : at + PACKED_TERMS]))
        for at in range(0, max(1, len(terms)), PACKED_TERMS)
    )
    command.quantity = IN_STOCK * search.in_stock + OTHER_WORDS * (search.words is not None)
    command.amount = search.max_price
    narrowing = [
        blank(Command, actor=actor, verb=Do.NARROW, aux=packed, amount=search.min_price)
        for packed in extras or [0] * bool(search.min_price)
    ]
    return [*narrowing, command]


def browse_call(catalog: Catalog, world: TradeWorld, command: Command) -> RawCall:
    """The call for a policy's search, which can filter only by what its need names."""
    slot, order = slot_of(world, command.actor, command.ref), Sort(command.mode)
    facts = card_at(world, command.actor, slot).facts
    arguments: dict[str, Any] = {"target": slot_name(world, command.actor, slot)}
    for facet, key in zip(Facet, ("category", "features", "shop"), strict=True):
        if command.quantity >> facet & 1 and (value := facts[WantFact.CATEGORY + facet]):
            name = catalog.names[facet][value]
            arguments[key] = [name] if facet == Facet.FEATURE else name
    arguments |= {"in_stock": bool(command.quantity & IN_STOCK), "max_price": command.amount}
    given = {key: value for key, value in arguments.items() if value}
    return BROWSE.name, given | {"sort": order.name.lower()}
