"""A small trade world in which a test submits every actor's commands by hand."""

from dataclasses import replace

from acworld_env.core.game import Game
from acworld_kernels.tables import SYSTEM, Side
from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_kernels.trade.notices import card_at, slot_of
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.scenario import TaskOptions
from acworld_tasks.capabilities.versions import V0
from acworld_tasks.registry import task_spec

ME, THEM = 1, 2
MY_CART = ref_to(Noun.CART, ME)


def family_spec(family):
    names = tuple(capability.name for capability in family.capabilities)
    version = replace(V0, capabilities={family.name: names})
    return task_spec(family.name, 0, version, {family.name: family})


class Counter:
    """`write(task)` sets the scene; what it returns is kept as `made`."""

    def __init__(self, write, side=Side.BUYER, seed=0):
        family = Family("counter", 15, "")

        @family.capability(side, size=(1,))
        def scene(task):
            self.made = write(task)

        self.game = Game(family_spec(family), TaskOptions())
        self.world = self.game.world
        self.game.reset(seed, {})

    def submit(self, verb, ref=0, *, actor=ME, mode=0, aux=0, quantity=0, amount=0, key=0):
        """The verdict, having seen that a refusal moved no money and no stock."""
        before = self.books()
        self.game.submit([actor, verb, ref, mode, aux, quantity, amount, key])
        verdict = self.world.registers.verdict
        assert verdict == 0 or self.books() == before
        return verdict

    def wait(self, ticks):
        for _ in range(ticks):
            self.submit(Do.TICK, actor=SYSTEM)

    def books(self):
        return bytes(self.world.accounts), bytes(self.world.stocks)

    def card(self, ref):
        slot = slot_of(self.world, ME, ref)
        return card_at(self.world, ME, slot) if slot >= 0 else None

    def spent(self, actor=ME):
        return self.world.traders[actor].opening_cash - self.world.accounts[actor].balance
