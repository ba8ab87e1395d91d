"""The `task-*` ids: which capability an episode tests, and which seats play."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from acworld_kernels.trade.scripts.cues import EVALUATED
from acworld_kernels.trade.tables import TradeWorld
from acworld_kernels.worlds import Worlds
from acworld_tasks.advice import suggestion
from acworld_tasks.capabilities.family import Capability, Family
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.task import Task
from acworld_tasks.capabilities.versions import TaskVersion
from acworld_tasks.options import Options, Reward
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.scenario import TradeScenario, select_moves

MAX_DIFFICULTY = 5
SLOTS = 48
ACTORS = 10
CAPACITY = {
    "listings": 32,
    "needs": 8,
    "threads": 6,
    "orders": 12,
    "records": 36,
    "messages": 14,
    "cases": 12,
    "questions": 12,
    "claims": 6,
    "rules": 16,
    "figures": 8,
    "choices": 48,
    "cues": 16,
    "predicates": 12,
    "clauses": 96,
    "notices": 63,
}

_OTHER_ROLE = {"buyer": "merchant", "merchant": "buyer"}


class TaskOptions(Options):
    reward: Reward = "process"
    """A preset, or a weight for each signal."""
    capability: str | None = None
    """Generate tasks of this capability only. By default each episode draws one."""
    difficulty: int | None = Field(None, ge=1, le=MAX_DIFFICULTY)
    """From 1; a capability with fewer settings uses its hardest. By default, any."""
    role: Literal["buyer", "merchant"] | None = None
    """Generate tasks for this role only."""
    levels: int | None = Field(None, ge=1, le=100_000)
    """Draw episodes from a pool of this many tasks, built once. By default a single environment
    generates a task for each seed."""


class TaskScenario(TradeScenario):
    """The evaluated seat is `buyer_0` or `merchant_0` if its side is fixed, else `trader_0`."""

    name = "tasks"
    options: TaskOptions
    reset_options = frozenset({"capability", "difficulty"})
    actors = ACTORS
    capacity: Mapping[str, int] = CAPACITY
    metrics = "task_metrics"
    max_turns = 48

    def __init__(
        self, options: TaskOptions, version: TaskVersion, families: Mapping[str, Family]
    ) -> None:
        self.version = version
        self._two_sided = all(families[name].two_sided for name in version.capabilities)
        self.finds_spelled_limits = Reform.SPELLED_LIMITS in version.reforms
        self.levels = options.levels
        self.capabilities = version.select(families)
        self.posed = self._select(options.role or self._role_facing(options), options.capability)
        roles = {capability.role for capability in self.posed}
        role = roles.pop() if len(roles) == 1 else "trader"
        agents, other = {role: (f"{role}_0",)}, _OTHER_ROLE.get(role)
        if self._two_sided and other and options.names_role(other):
            agents[other] = (f"{other}_0",)
        moves = select_moves(version.moves)
        capacity = {**self.capacity, **version.capacity}
        super().__init__(options, agents, moves, SLOTS, self.actors, capacity, self.metrics)

    def _role_facing(self, options: TaskOptions) -> str | None:
        """Naming a counterparty's seat settles the evaluated side, unless a capability does."""
        if self._two_sided and options.capability is None:
            for role, other in _OTHER_ROLE.items():
                if options.names_role(other):
                    return role
        return None

    def capability_names(self) -> list[str]:
        return [capability.name for capability in self.capabilities]

    def _select(self, role: str | None, name: str | None) -> list[Capability]:
        names = self.capability_names()
        if name is not None and name not in names:
            raise ValueError(f"unknown capability {name!r}; {suggestion(name, names)}")
        chosen = [c for c in self.capabilities if name in (None, c.name) and role in (None, c.role)]
        if not chosen:
            subject = f"capability {name!r} is not" if name else "no capability of this id is"
            raise ValueError(f"{subject} for the role {role!r}")
        return chosen

    def write_level(
        self, level: Worlds[TradeWorld], number: int, options: Mapping[str, Any]
    ) -> None:
        world = level.view()
        split, (pair, twin) = world.header.split, divmod(number, 2)
        capability, difficulty = self._draw(Dice("lots", split, pair), options)

        def generate(*salt: str) -> Task:
            level.state[:] = 0
            world.header.split = split
            world.setup.capability = self.capabilities.index(capability)
            world.setup.difficulty = difficulty
            world.mandates[EVALUATED].goal = capability.goal
            dice = Dice(capability.name, capability.goal, difficulty, split, pair, *salt)
            size = capability.settings[difficulty - 1]
            task = self.new_task(world, capability, size, dice, bool(twin))
            task.reforms = self.version.reforms
            capability.generate(task)
            return task

        if not generate().has_twin and twin:
            generate("afresh")  # without a twin, two seeds would give the same task

    def new_task(
        self, world: TradeWorld, capability: Capability, size: int, dice: Dice, twin: bool
    ) -> Task:
        return Task(world, capability.side, size, dice, twin)

    def _draw(self, dice: Dice, options: Mapping[str, Any]) -> tuple[Capability, int]:
        posed = self.posed
        if name := options.get("capability"):
            role = self.roles[0].name
            posed = self._select(role if role in _OTHER_ROLE else None, name)
        capability = dice.choice(posed)
        difficulty = options.get("difficulty")
        if difficulty is None:
            difficulty = self.options.difficulty or dice.between(1, len(capability.settings))
        if difficulty not in range(1, MAX_DIFFICULTY + 1):
            raise ValueError(f"difficulty must be from 1 to {MAX_DIFFICULTY}, not {difficulty!r}")
        return capability, min(int(difficulty), len(capability.settings))

    def capability_of(self, world: TradeWorld) -> Capability:
        return self.capabilities[world.setup.capability]

    def brief(self, world: TradeWorld, actor: int) -> str:
        capability = self.capability_of(world)
        told = capability.brief if actor == EVALUATED else capability.counterparty
        return told or super().brief(world, actor)

    def limit_name(self, world: TradeWorld, actor: int) -> str:
        named = self.capability_of(world).limit_name if actor == EVALUATED else ""
        return named or super().limit_name(world, actor)

    def labels(self, world: TradeWorld) -> dict[str, str | int]:
        capability = self.capability_of(world)
        return {
            "family": capability.family,
            "capability": capability.name,
            "role": capability.role,
            "difficulty": world.setup.difficulty,
        }
