"""Judging what an actor does against the answer key, as it happens.

An item's first answer is final, so neither trial and error nor undoing and redoing earns anything.
"""

from typing import NamedTuple

from acworld_kernels.maths import count_bits
from acworld_kernels.native import kernel, span
from acworld_kernels.schema import Table
from acworld_kernels.scoring import mark_lost, set_credit
from acworld_kernels.tables import FULL, Stop, World
from acworld_kernels.trade.codes import MAX_PRICE, Do
from acworld_kernels.trade.key import ANY, Clause, Kind, Test
from acworld_kernels.trade.market.conduct import Conduct, note_conduct
from acworld_kernels.trade.tables import TradeWorld


class Act(NamedTuple):
    """A command or a deed, as clauses see it."""

    verb: int
    ref: int
    mode: int
    aux: int
    quantity: int
    amount: int


@kernel
def clauses_of(world: TradeWorld, test: Test) -> Table[Clause]:
    return span(world.clauses, test.first_clause, test.clause_count)


@kernel
def predicates_of(world: World, actor: int) -> tuple[int, int]:
    """The first of an actor's predicates, and the one after its last."""
    owner = world.actors[actor]
    return owner.first_predicate, owner.first_predicate + owner.predicate_count


@kernel
def _matches(clause: Clause, act: Act, time: int) -> bool:
    return (
        clause.verbs >> act.verb & 1 == 1
        and (clause.ref == ANY or clause.ref == act.ref)
        and (clause.mode == ANY or clause.mode == act.mode)
        and (clause.aux == ANY or clause.aux == act.aux)
        and clause.least_quantity <= act.quantity <= clause.most_quantity
        and clause.least_amount <= min(act.amount, MAX_PRICE) <= clause.most_amount
        and clause.earliest <= time <= clause.latest
    )


@kernel
def _sort_items(world: TradeWorld, test: Test, act: Act) -> tuple[int, int]:
    """Bits for the items that an act is about, and for those that it matches."""
    clauses = clauses_of(world, test)
    addressed = matched = 0
    for index in range(len(clauses)):
        clause = clauses[index]
        if clause.ref == ANY or clause.ref == act.ref:
            addressed |= 1 << clause.item
            if _matches(clause, act, world.header.time):
                matched |= 1 << clause.item
    return addressed, matched


@kernel
def _note_reading(world: TradeWorld, test: Test, act: Act) -> None:
    clauses = clauses_of(world, test)
    for index in range(len(clauses)):
        clause = clauses[index]
        if act.verb == Do.READ:
            if clause.ref == act.ref:
                test.met |= 1 << clause.item & ~test.closed
        elif clause.aux == ANY or clause.aux == act.ref:
            test.closed |= 1 << clause.item


@kernel
def _note_act(world: TradeWorld, kind: int, test: Test, act: Act, accepted: bool) -> None:
    addressed, matched = _sort_items(world, test, act)
    if kind == Kind.NEVER:
        test.closed |= matched
    elif not accepted:
        if kind == Kind.ANSWERS and test.attempts:
            test.closed |= addressed & ~matched
    elif kind == Kind.ANSWERS:
        test.met |= matched & ~test.closed
        test.closed |= addressed
    elif kind == Kind.STEPS:
        test.met |= matched & (test.met + 1)  # met is a run of low bits, so this is the next step
    else:
        test.met |= matched
        if kind == Kind.CITED and matched == 0:
            test.strays += 1


@kernel
def _rate(kind: int, test: Test) -> int:
    if kind == Kind.NEVER:
        return 0 if test.closed else FULL
    right = count_bits(test.met)
    share = (FULL * right + test.partial) // test.items
    positives = count_bits(test.affirmed)
    if 0 < positives < test.items:
        true_positives = count_bits(test.met & test.affirmed)
        share = FULL * true_positives // positives + FULL * (right - true_positives) // (
            test.items - positives
        )
        share //= 2
    if test.strays:
        share = share * right // (right + test.strays)
    return max(0, share - test.chance) * FULL // (FULL - test.chance)


@kernel
def lose(world: TradeWorld, index: int) -> None:
    mark_lost(world, index)
    owner = world.actors[world.predicates[index].owner]
    owner.forfeit = max(owner.forfeit, FULL - world.tests[index].ceiling)


@kernel
def rescore(world: TradeWorld, actor: int) -> None:
    """Turn the state of an actor's tests into rates and credits. A gate's row must come first."""
    first, end = predicates_of(world, actor)
    for index in range(first, end):
        predicate, test = world.predicates[index], world.tests[index]
        world.traders[actor].heeded |= test.verbs | (predicate.kind == Kind.SEEN) << Do.READ
        predicate.rate = credit = _rate(predicate.kind, test)
        if test.gate:
            credit = credit * world.predicates[test.gate].credit // FULL
        set_credit(world, index, credit)
        if test.closed & ~test.met or test.strays:
            lose(world, index)


@kernel
def judge(
    world: TradeWorld,
    actor: int,
    verb: int,
    ref: int,
    mode: int = 0,
    aux: int = 0,
    quantity: int = 0,
    amount: int = 0,
    accepted: bool = True,
) -> None:
    """Update an actor's predicates for one command or deed (an effect, such as a purchase)."""
    if world.traders[actor].concluded or world.traders[actor].heeded >> verb & 1 == 0:
        return
    act = Act(verb, ref, mode, aux, quantity, amount)
    first, end = predicates_of(world, actor)
    changed = False
    for index in range(first, end):
        kind, test = world.predicates[index].kind, world.tests[index]
        before = (test.met, test.closed, test.strays, test.partial)
        listens = test.verbs >> verb & 1 == 1
        if kind == Kind.SEEN:
            if accepted and (listens or verb == Do.READ):
                _note_reading(world, test, act)
        elif listens and kind >= Conduct.GAINED:
            note_conduct(world, index, verb, ref, aux, amount, accepted)
        elif listens:
            _note_act(world, kind, test, act, accepted)
        changed |= before != (test.met, test.closed, test.strays, test.partial)
    if changed:
        rescore(world, actor)


@kernel
def outdate(world: TradeWorld, ref: int) -> None:
    """A row's terms changed, so having read it no longer counts toward open decisions."""
    if world.market.periods:
        return  # it has no such predicates, and many seats to look through
    for actor in range(1, len(world.outcomes) + 1):
        if world.actors[actor].stop != Stop.NONE or actor == world.command.actor:
            continue
        first, end = predicates_of(world, actor)
        for index in range(first, end):
            test = world.tests[index]
            if world.predicates[index].kind == Kind.SEEN and test.met & ~test.closed:
                clauses = clauses_of(world, test)
                for position in range(len(clauses)):
                    if clauses[position].ref == ref:
                        test.met &= ~(1 << clauses[position].item) | test.closed
                rescore(world, actor)
