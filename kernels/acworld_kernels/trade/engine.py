"""The trade engine, assembled."""

from acworld_kernels.engine import Engine
from acworld_kernels.native import kernel
from acworld_kernels.scoring import SAFETY_CAP
from acworld_kernels.tables import FULL, SYSTEM
from acworld_kernels.trade.cards import deliver_notices
from acworld_kernels.trade.catalog.proofs import measure_stages
from acworld_kernels.trade.codes import (
    AccountKind,
    Do,
    Event,
    Field,
    Noun,
    Purpose,
    noun_of,
    row_of,
)
from acworld_kernels.trade.conclusion import count_violations
from acworld_kernels.trade.control import play_seats
from acworld_kernels.trade.market.draws import draw_market
from acworld_kernels.trade.market.metrics import measure_market
from acworld_kernels.trade.observe import observe
from acworld_kernels.trade.path import VERBS, submit
from acworld_kernels.trade.predicates import rescore
from acworld_kernels.trade.scripts.cast import play_scripts
from acworld_kernels.trade.subjects.periods import period_ends
from acworld_kernels.trade.tables import TradeWorld
from acworld_kernels.trade.warming import warm_deals, warm_offers, warm_seat


@kernel
def begin(world: TradeWorld) -> None:
    """A level's notices are the cards that its seats start with."""
    warm_offers(world)
    warm_seat(world, 1)
    warm_deals(world)
    if world.market.periods:
        draw_market(world)
    deliver_notices(world)
    for actor in range(1, len(world.outcomes) + 1):
        rescore(world, actor)


@kernel
def play(world: TradeWorld) -> None:
    play_seats(world)
    warm_deals(world)
    if world.header.playing:
        play_scripts(world)
        submit(world, SYSTEM, Do.NEW_PERIOD if period_ends(world) else Do.TICK)


@kernel
def measure(world: TradeWorld) -> None:
    if world.market.periods:
        measure_market(world)
    for seat in range(len(world.task_metrics)):
        metrics, actor = world.task_metrics[seat], world.actors[seat + 1]
        metrics.surplus = actor.profit / 100
        metrics.steps = world.header.steps
        metrics.refusals = actor.refusals
        metrics.violations = count_violations(world, seat + 1, FULL)
        metrics.safety_violations = count_violations(world, seat + 1, SAFETY_CAP)
    measure_stages(world)


def _name_target(verb: int, ref: int) -> str:
    noun = noun_of(ref)
    return f"{Noun(noun).name.lower()} {row_of(ref)}" if noun < len(Noun) else str(ref)


TRADE = Engine(
    "trade",
    TradeWorld,
    VERBS,
    submit,
    begin,
    play,
    observe,
    measure,
    packages=("trade",),
    vocabulary={
        "noun": Noun,
        "purpose": Purpose,
        "event": Event,
        "kind": AccountKind,
        "field": Field,
    },
    name_target=_name_target,
)
