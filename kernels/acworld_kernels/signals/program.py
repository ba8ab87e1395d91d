"""Following one world's predicates from step to step."""

from acworld_kernels.native import kernel, wipe
from acworld_kernels.programs import Program
from acworld_kernels.schema import Block, Code, Row, Table
from acworld_kernels.tables import FULL, Actor, Header, Outcome, Predicate


class SignalOp(Code):
    BEGIN = 0
    """Start following the worlds whose `steps` is negative, wherever their episodes stand."""
    FOLLOW = 1
    """Catch up with the engine, and pay the built-in predicates."""
    PAY_OWN = 2
    """Pay a user's predicates, from `rates`."""


class Track(Row):
    steps: int
    time: int
    rubric: int
    """This episode's row of `rubrics`."""
    first_level: int
    """Where its pool's levels start in `level_rubrics`."""
    levels: int


class SeatTrack(Row):
    learner: bool
    playing: bool
    elapsed: float
    """The share of a full episode that the last step took, if a user's predicates judge it."""
    refusals: int
    """In that step."""
    earlier_refusals: int


class Share(Row):
    """A built-in predicate's part of the score."""

    total: float
    latest: float


class Standing(Row):
    """Of one of a user's predicates, for one seat."""

    latest: float
    credit: float
    """The sum of `latest`."""
    judged: float
    """The share of a full episode that has been judged."""
    rate: float


class Followed(Block):
    header: Header
    actors: Table[Actor]
    predicates: Table[Predicate]
    outcomes: Table[Outcome]

    track: Track
    seats: Table[SeatTrack]
    shares: Table[Share]
    """Beside `predicates`, or empty if nobody asks for them."""
    rates: Table[float]
    standings: Table[Standing]
    """Like `rates`, by predicate and then by seat."""

    level_rubrics: Table[int]
    rubrics: Table[int]
    """Each is an episode's duration, and then the number of each predicate row's name."""
    name_weights: Table[float]
    """By that number, for those that have a weight. Their numbers are the first, from 1."""
    category_weights: Table[float]
    own_weights: Table[float]


@kernel
def predicate_share(actor: Actor, predicate: Predicate) -> float:
    """A cap shrinks all of an actor's shares alike."""
    earned = actor.earned[0] + actor.earned[1] + actor.earned[2] + actor.earned[3]
    kept = min(1.0, (FULL - actor.forfeit) * actor.weight / max(1, earned))
    return kept * (predicate.weight * predicate.credit) / max(1, FULL * actor.weight)


@kernel
def _pay_shares(world: Followed, seat: int, rubric: int, paying: bool) -> None:
    actor = world.actors[seat + 1]
    for row in range(actor.first_predicate, actor.first_predicate + actor.predicate_count):
        predicate, share = world.predicates[row], world.shares[row]
        total = predicate_share(actor, predicate)
        share.latest = total - share.total if paying else 0.0
        share.total = total
        if share.latest != 0:
            name = world.rubrics[rubric + 1 + row]
            if name < len(world.name_weights):
                weight = world.name_weights[name]
            else:
                weight = world.category_weights[predicate.category]
            world.outcomes[seat].reward += weight * share.latest


@kernel
def _follow(world: Followed, beginning: bool) -> None:
    header, track = world.header, world.track
    rubric = track.rubric * (1 + len(world.predicates))
    ticks, duration = header.time - track.time, max(1, world.rubrics[rubric])
    track.steps, track.time = header.steps, header.time
    if beginning:
        wipe(world.standings)
    for seat in range(len(world.seats)):
        own, outcome = world.seats[seat], world.outcomes[seat]
        paying = own.playing and not beginning
        if len(world.shares):
            _pay_shares(world, seat, rubric, paying)
        stopped = outcome.terminated or outcome.truncated
        # The clock stands still in the step that finishes a task, which is judged all the same.
        own.elapsed = max(ticks, int(stopped)) / duration if paying and own.learner else 0.0
        if beginning or own.elapsed > 0:
            refusals = world.actors[seat + 1].refusals
            own.refusals = 0 if beginning else refusals - own.earlier_refusals
            own.earlier_refusals = refusals
        own.playing = not stopped


@kernel
def _pay_own(world: Followed) -> None:
    for index in range(len(world.standings)):
        seat, standing = index % len(world.seats), world.standings[index]
        elapsed = world.seats[seat].elapsed
        standing.latest = 0.0
        if elapsed > 0:
            standing.latest = world.rates[index] * elapsed
            standing.credit += standing.latest
            standing.judged += elapsed
            standing.rate = standing.credit / standing.judged
            weight = world.own_weights[index // len(world.seats)]
            world.outcomes[seat].reward += weight * standing.latest


@kernel
def operate(world: Followed, op: int) -> None:
    header, track = world.header, world.track
    if op == SignalOp.PAY_OWN:
        _pay_own(world)
    elif op == SignalOp.BEGIN:
        if track.steps < 0:
            _follow(world, True)
    elif header.steps == track.steps:
        for seat in range(len(world.seats)):
            world.seats[seat].elapsed = 0.0
    else:
        if header.steps == 0:
            track.rubric = world.level_rubrics[track.first_level + header.seed % track.levels]
        _follow(world, header.steps == 0)


FOLLOWER = Program("signals", Followed, operate, ("signals",))
