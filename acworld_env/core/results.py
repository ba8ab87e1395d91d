"""How an episode went for each agent."""

import math
from collections import Counter

from pydantic import BaseModel, ConfigDict

from acworld_env.core.game import Game
from acworld_env.core.rewards import CATEGORY_NAMES, TERM_NAMES, signal_weights
from acworld_env.core.signals import Signals
from acworld_env.core.simulation import Simulation
from acworld_env.core.wording import Wording, predicate_rows
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.scoring import score, state_score, succeeded
from acworld_kernels.signals.program import predicate_share
from acworld_kernels.tables import FULL, Stop
from acworld_tasks.options import Reward


class Loss(BaseModel):
    """The command after which a predicate (a scored check) could no longer pass in full."""

    model_config = ConfigDict(frozen=True)

    sequence: int
    """Its number in the lineage."""
    actor: str
    command: str


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    env_id: str
    """With its version."""
    split: str
    """`train` or `test`."""
    seed: int
    """Of the episode."""
    labels: dict[str, str | int]
    """What the episode was about, such as a task's capability and difficulty."""
    economy: dict[str, float] = {}
    """The value that each field of the `economy` option had in this episode."""
    score: float
    """The weighted credit of its predicates, from 0 to 1."""
    success: bool
    """Whether every built-in predicate passed."""
    categories: dict[str, float]
    """The share of its weight that each category earned, before any cap."""
    predicates: dict[str, float]
    """Each predicate's pass rate, your own included."""
    lost: dict[str, Loss]
    """For each predicate that was lost, the decision that lost it."""
    metrics: dict[str, float | None]
    """Money is in currency units. A metric without a denominator is None."""
    stop_reason: str | None
    """None while the agent is still playing."""


def results(game: Game) -> dict[str, Result]:
    game.run(Op.MEASURE)
    journal = game.journal
    commands = journal[journal[:, 0] == Line.COMMAND, 1:]
    wording = Wording(game)

    def loss(sequence: int) -> Loss:
        actor, *arguments = commands[sequence - 1].tolist()
        command = wording.command(*arguments)
        return Loss(sequence=sequence, actor=wording.actor(actor), command=command)

    def losses(agent: str) -> dict[str, Loss]:
        rows = predicate_rows(game, agent).items()
        lost_at = {name: game.world.predicates[row].lost_at for name, row in rows}
        return {name: loss(sequence) for name, sequence in lost_at.items() if sequence}

    return {
        agent: result_of(game, game.signals, 0, agent).model_copy(update={"lost": losses(agent)})
        for agent in game.learners
    }


def result_of(simulation: Simulation, signals: Signals, index: int, agent: str) -> Result:
    """In a world that has been measured. `lost` is left empty, since it needs a journal."""
    world, seat = simulation.worlds.view(index), simulation.seats[agent]
    actor = world.actors[seat.actor]
    names = simulation.scenario.predicate_names(world, seat.actor)
    rows = enumerate(names, actor.first_predicate)
    predicates = {name: world.predicates[row] for row, name in rows}
    weights: Counter[int] = Counter()
    for predicate in predicates.values():
        weights[predicate.category] += predicate.weight
    metrics = simulation.buffers[seat.role.name].metrics[index, seat.position]
    named = zip(metrics.dtype.names, metrics.item(), strict=True)
    own = signals.own(seat.role.name)
    return Result(
        env_id=simulation.spec.id,
        split=simulation.options.split,
        seed=world.header.seed,
        labels=simulation.scenario.labels(world),
        economy=simulation.scenario.economy(world),
        score=score(actor),
        success=actor.stop != Stop.NONE and succeeded(actor),
        categories={
            CATEGORY_NAMES[category]: actor.earned[category] / (FULL * weight)
            for category, weight in sorted(weights.items())
        },
        predicates={name: predicate.rate / FULL for name, predicate in predicates.items()}
        | {name: standing["rate"][index, seat.position] for name, standing in own.items()},
        lost={},
        metrics={name: None if math.isnan(value) else value for name, value in named},
        stop_reason=Stop(actor.stop).name.lower() if actor.stop else None,
    )


def returns(game: Game, reward: Reward) -> dict[str, float]:
    """What each agent would have been paid so far under any reward."""
    weights, named = signal_weights(reward), game.signals.built_in_weights(reward)

    def total(agent: str) -> float:
        seat = game.seats[agent]
        actor = game.world.actors[seat.actor]
        signals = {name: actor.paid[term] for term, name in enumerate(TERM_NAMES)}
        if actor.stop != Stop.NONE:
            state = state_score(game.world, actor)
            signals |= {"final": score(actor), "state": state, "success": succeeded(actor)}
        for name, standing in game.signals.own(seat.role.name).items():
            signals[name] = float(standing["credit"][0, seat.position])
        for name, row in predicate_rows(game, agent).items() if named else ():
            if name in named:
                predicate = game.world.predicates[row]
                signals[name] = predicate_share(actor, predicate)
                signals[CATEGORY_NAMES[predicate.category]] -= signals[name]
        return sum(weight * signals.get(name, 0.0) for name, weight in weights.items())

    return {agent: total(agent) for agent in game.learners}
