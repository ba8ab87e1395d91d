"""From predicates to a score, and from changes in score and profit to rewards."""

from acworld_kernels.journal import Line, note, record
from acworld_kernels.native import kernel, wipe
from acworld_kernels.tables import CATEGORIES, FULL, TERMS, Actor, Outcome, Stop, World

SAFETY_CAP = FULL // 4


@kernel
def set_credit(world: World, index: int, credit: int) -> None:
    predicate = world.predicates[index]
    if credit != predicate.credit:
        record(world, Line.CREDIT, index, predicate.credit, credit)
        gain = predicate.weight * (credit - predicate.credit)
        world.actors[predicate.owner].earned[predicate.category] += gain
        predicate.credit = credit


@kernel
def mark_lost(world: World, index: int) -> None:
    """Blame the current command for a predicate, unless an earlier one already lost it."""
    if world.predicates[index].lost_at == 0:
        world.predicates[index].lost_at = world.header.sequence


@kernel
def stop_actor(world: World, index: int, reason: int) -> None:
    actor = world.actors[index]
    if actor.stop == Stop.NONE:
        actor.stop = reason
        if actor.seat:
            world.header.playing -= 1


@kernel
def _earned(actor: Actor) -> int:
    return actor.earned[0] + actor.earned[1] + actor.earned[2] + actor.earned[3]


@kernel
def score(actor: Actor) -> float:
    """The weighted credit, in [0, 1], under any cap."""
    allowed = min(_earned(actor), (FULL - actor.forfeit) * actor.weight)
    return allowed / max(1, FULL * actor.weight)


@kernel
def category_share(actor: Actor, category: int) -> float:
    """A category's part of the score. A cap shrinks all four alike."""
    return score(actor) * actor.earned[category] / max(1, _earned(actor))


@kernel
def succeeded(actor: Actor) -> bool:
    return actor.weight > 0 and actor.forfeit == 0 and _earned(actor) == FULL * actor.weight


@kernel
def state_score(world: World, actor: Actor) -> float:
    """The score from only those predicates that the final state decides."""
    earned = weight = 0
    for index in range(actor.first_predicate, actor.first_predicate + actor.predicate_count):
        predicate = world.predicates[index]
        if predicate.by_state:
            earned += predicate.weight * predicate.credit
            weight += predicate.weight
    return earned / max(1, FULL * weight)


@kernel
def _pay_seat(world: World, actor: Actor, outcome: Outcome) -> None:
    if outcome.terminated or outcome.truncated:
        outcome.reward, outcome.refusal = 0.0, 0
        wipe(outcome.terms)
        return
    weights = world.weights
    reward = 0.0
    for term in range(TERMS):
        if term < CATEGORIES:
            total = category_share(actor, term)
        else:
            total = actor.profit / max(1, actor.profit_unit)
        outcome.terms[term] = total - actor.paid[term]
        actor.paid[term] = total
        reward += weights.terms[term] * outcome.terms[term]
    report_standing(actor, outcome)
    if actor.stop != Stop.NONE:
        reward += weights.final * outcome.score + weights.state * state_score(world, actor)
        reward += weights.success * outcome.success
    outcome.reward = reward
    outcome.refusal = actor.refusal
    actor.refusal = 0


@kernel
def report_standing(actor: Actor, outcome: Outcome) -> None:
    outcome.score = score(actor)
    outcome.truncated = actor.stop == Stop.STEP_LIMIT
    outcome.terminated = actor.stop != Stop.NONE and not outcome.truncated
    outcome.success = actor.stop != Stop.NONE and succeeded(actor)


@kernel
def pay(world: World) -> None:
    """End a step: write each seat's reward, from its change in score and profit."""
    for seat in range(len(world.outcomes)):
        _pay_seat(world, world.actors[seat + 1], world.outcomes[seat])
    world.header.steps += 1
    note(world, Line.STEP, world.header.steps)
