"""Credit for searching, and the five stage scores.

A search is sound if it cannot have missed a better listing: it asks for nothing that the answer is
not required to have, and it has been followed as far as the answer's price. Any such search earns
the credit, in whatever order it sorts, and so do several that cover the prices between them.
"""

import math

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.tables import FULL, Category, Predicate
from acworld_kernels.trade.catalog.tables import Proof, Query
from acworld_kernels.trade.codes import Deed
from acworld_kernels.trade.key import Kind
from acworld_kernels.trade.predicates import judge, predicates_of
from acworld_kernels.trade.subjects.needs import NeedState
from acworld_kernels.trade.tables import TradeWorld

_ABSENT = math.nan


class Stage(Code):
    """The part of a task that a predicate judges."""

    SEARCH = 0
    EVIDENCE = 1
    DECISION = 2
    VALIDATION = 3
    WORLD_EFFECT = 4


@kernel
def _is_no_narrower(query: Query, proof: Proof) -> bool:
    for index in range(query.count):
        asked = False
        for position in range(len(proof.terms)):
            asked |= proof.terms[position] == query.terms[index]
        if not asked:
            return False
    return query.least <= proof.covered


@kernel
def _is_in_time(world: TradeWorld, proof: Proof) -> bool:
    for need in range(1, len(world.needs)):
        if proof.needs >> need & 1 and world.needs[need].state != NeedState.OPEN:
            return False
    return True


@kernel
def weigh_search(world: TradeWorld, actor: int, query: Query, horizon: int) -> None:
    """A query has now shown all of its matches that cost less than the horizon."""
    for index in range(1, len(world.proofs)):
        proof = world.proofs[index]
        if proof.reach == 0:
            break
        if _is_no_narrower(query, proof) and _is_in_time(world, proof):
            proof.covered = max(proof.covered, horizon)
            if proof.covered >= proof.reach:
                judge(world, actor, Deed.PROVE, 0, aux=index)


@kernel
def _stage_of(predicate: Predicate) -> int:
    if predicate.category == Category.EVIDENCE:
        return Stage.SEARCH if predicate.kind == Kind.DID else Stage.EVIDENCE
    if predicate.category == Category.CHOICE:
        return Stage.DECISION
    return Stage.VALIDATION if predicate.kind == Kind.DID else Stage.WORLD_EFFECT


@kernel
def _stage_score(world: TradeWorld, actor: int, stage: int) -> float:
    earned = weight = 0
    first, end = predicates_of(world, actor)
    for index in range(first, end):
        if _stage_of(world.predicates[index]) == stage:
            earned += world.predicates[index].weight * world.predicates[index].credit
            weight += world.predicates[index].weight
    return earned / (FULL * weight) if weight else _ABSENT


@kernel
def measure_stages(world: TradeWorld) -> None:
    for seat in range(len(world.catalog_metrics)):
        metrics, usual = world.catalog_metrics[seat], world.task_metrics[seat]
        metrics.surplus, metrics.steps = usual.surplus, usual.steps
        metrics.refusals, metrics.violations = usual.refusals, usual.violations
        metrics.safety_violations = usual.safety_violations
        metrics.search_stage = _stage_score(world, seat + 1, Stage.SEARCH)
        metrics.evidence_stage = _stage_score(world, seat + 1, Stage.EVIDENCE)
        metrics.decision_stage = _stage_score(world, seat + 1, Stage.DECISION)
        metrics.validation_stage = _stage_score(world, seat + 1, Stage.VALIDATION)
        metrics.world_effect_stage = _stage_score(world, seat + 1, Stage.WORLD_EFFECT)
