"""The smallest engine: seats pass coins round. It exercises the shared core on its own."""

from typing import Annotated

import numpy as np

from acworld_kernels.chance import between, binomial, draw, normal
from acworld_kernels.engine import Engine, Op
from acworld_kernels.ledger import transfer
from acworld_kernels.levels import pack_levels
from acworld_kernels.maths import exp, log
from acworld_kernels.native import kernel, span, wipe
from acworld_kernels.platform import BUYERS, WORLD, Verb, command_path
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import BUFFER, Code, Feature, Row, Table
from acworld_kernels.scoring import stop_actor
from acworld_kernels.tables import SYSTEM, Command, Side, Stop, World
from acworld_kernels.worlds import Worlds

TICKS = 20


class Do(Code):
    GIVE = 0
    TICK = 1


class Purse(Row):
    coins: Feature
    luck: Annotated[Table[Feature], 2]


class Dice(Row):
    wobble: float
    heads: int


class Toy(World):
    dice: Dice
    actions: Annotated[Table[int], BUFFER]
    purses: Annotated[Table[Purse], BUFFER]


@kernel
def check_give(world: Toy, command: Command) -> int:
    if world.accounts[command.actor].balance < command.amount:
        return Reason.NO_FUNDS
    return Reason.OK


@kernel
def give(world: Toy, command: Command) -> None:
    transfer(world, command.actor, command.ref, command.amount, purpose=1)


@kernel
def always(world: Toy, command: Command) -> int:
    return Reason.OK


@kernel
def tick(world: Toy, command: Command) -> None:
    world.header.time += 1
    bits = draw(world.header.event_key, 1, when=world.header.time)
    world.dice.wobble += log(1 + exp(normal(bits)))
    world.dice.heads += binomial(bits, 300, 0.4)
    if world.header.time == TICKS:
        for actor in range(1, len(world.actors)):
            stop_actor(world, actor, Stop.HORIZON)


@kernel
def review(world: Toy, command: Command, reason: int) -> None:
    for actor in range(1, len(world.actors)):
        world.actors[actor].profit = world.accounts[actor].balance


VERBS = (
    Verb(Do.GIVE, BUYERS, "Give coins away.", check_give, give),
    Verb(Do.TICK, WORLD, "Time passes.", always, tick),
)
submit = command_path(Toy, VERBS, always, review)


@kernel
def begin(world: Toy) -> None:
    for actor in range(1, len(world.actors)):
        coins = between(draw(world.header.world_key, 1, actor), 5, 9)
        transfer(world, len(world.accounts) - 1, actor, coins, 0)


@kernel
def play(world: Toy) -> None:
    for seat in range(len(world.outcomes)):
        submit(world, seat + 1, Do.GIVE, ref=world.actions[seat], amount=3)
    submit(world, SYSTEM, Do.TICK)


@kernel
def observe(world: Toy, afresh: bool) -> None:
    wipe(span(world.purses, 0, len(world.purses)))
    for seat in range(len(world.outcomes)):
        world.purses[seat].coins = world.accounts[seat + 1].balance / 7
        world.purses[seat].luck[1] = world.dice.wobble


@kernel
def measure(world: Toy) -> None:
    pass


TOY = Engine("toy", Toy, VERBS, submit, begin, play, observe, measure, (), {})


def start(seats=3, count=1, journal=0):
    rows = {"actors": seats + 1, "accounts": seats + 2, "journal": journal}
    worlds = Worlds(TOY, rows | dict.fromkeys(("outcomes", "actions", "purses"), seats), count)
    worlds.tables["actors"]["side"][:, 1:] = Side.BUYER
    worlds.tables["actors"]["seat"][:, 1:] = True
    worlds.share("levels", pack_levels(worlds.state[:1]))
    worlds.tables["registers"]["seed"][:, 0] = np.arange(count)
    worlds.tables["actions"][:] = np.arange(seats) // 2 + 1
    worlds.run(Op.RESET)
    return worlds
