"""A scenario's worlds and their input and output arrays. `Game` and `Batch` build on this."""

import hashlib
import operator
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from acworld_env.core import spaces
from acworld_env.core.seating import assign_seats
from acworld_kernels.chance import SEED_LIMIT
from acworld_kernels.engine import Op
from acworld_kernels.levels import pack_levels
from acworld_kernels.worlds import Worlds, bytes_per_world
from acworld_tasks.advice import suggestion
from acworld_tasks.options import SPLITS, Options, built_in_containers
from acworld_tasks.registry import Spec
from acworld_tasks.scenario import Role

MAX_BYTES = 16 * 10**9

Indices = NDArray[np.intp]
"""Of some worlds, in rising order."""


class Seat(NamedTuple):
    role: Role
    position: int
    """Among the seats of its role."""

    @property
    def actor(self) -> int:
        return self.role.first_actor + self.position


class StatePart(NamedTuple):
    columns: slice
    shape: tuple[int, ...]
    """[seats, ...], which the columns are reshaped to."""


def _squeezed(rows: NDArray[Any]) -> NDArray[Any]:
    """Without the axis of rows, if a seat has only one."""
    return rows[:, :, 0] if rows.shape[2] == 1 else rows


class Buffers:
    """One role's tables, as views of shape [worlds, seats, ...]."""

    def __init__(self, worlds: Worlds[Any], role: Role) -> None:
        self._worlds, self.role = worlds, role
        self.observation: spaces.Observation = {
            key: self._features(table) for key, table in role.observation.items()
        }
        self.observation[spaces.MASK] = self._seats(role.mask)
        self.infos = {key: _squeezed(self._seats(table)) for key, table in role.infos.items()}
        self.actions = self._seats(role.actions)
        self.metrics = self._seats(role.metrics)[..., 0]
        first = role.first_actor - 1
        self.outcomes = worlds.tables["outcomes"][:, first : first + len(role.agents)]
        self._highest: dict[np.dtype[Any], NDArray[Any]] = {}

    def _seats(self, table: str) -> NDArray[Any]:
        role = self.role
        places = self._worlds.tables[table].reshape(self._worlds.count, role.places, -1)
        return places[:, role.first_place : role.first_place + len(role.agents)]

    def _features(self, table: str) -> NDArray[np.float32]:
        return _squeezed(self._seats(table)[..., None].view(np.float32))

    def rows(self, key: str) -> NDArray[Any]:
        """A table of the observation, with its columns by name."""
        return _squeezed(self._seats(self.role.observation[key]))

    def check_range(self, actions: NDArray[Any], agents: Sequence[str]) -> None:
        """Check actions [..., agents, heads] before they are cast to the buffer's smaller type."""
        if (highest := self._highest.get(actions.dtype)) is None:
            # Unsigned, so that one comparison finds negative choices too.
            limits = [min(head - 1, np.iinfo(actions.dtype).max) for head in self.role.heads]
            unsigned = actions.dtype.str.replace("i", "u")
            highest = self._highest[actions.dtype] = np.array(limits, unsigned)
        if np.count_nonzero(outside := actions.view(highest.dtype) > highest):
            *_, seat, head = place = tuple(np.argwhere(outside)[0])
            raise ValueError(
                f"head {head} of the action for {agents[seat]} is {actions[place]}; "
                f"it must be from 0 to {self.role.heads[head] - 1}"
            )

    @cached_property
    def observation_space(self) -> Any:
        return spaces.observation_space({k: v.shape[2:] for k, v in self.observation.items()})


class Simulation:
    def __init__(self, spec: Spec, options: Options, count: int = 1, journal: bool = False) -> None:
        self.spec, self.options = spec, options
        self.scenario = scenario = spec.build(options)
        self._rows = scenario.rows()
        buffers = {"journal": scenario.journal_rows if journal else 0}
        self.bytes_per_world = bytes_per_world(scenario.engine, self._rows)
        if (size := count * self.bytes_per_world) > MAX_BYTES:
            raise ValueError(
                f"{count:,} such worlds need {size / 1e9:,.0f} GB of memory, over the limit of "
                f"{MAX_BYTES / 1e9:.0f}; ask for fewer"
            )
        self.worlds: Worlds[Any] = Worlds(scenario.engine, self._rows | buffers, count)
        for name, table in scenario.shared().items():
            self.worlds.share(name, table)
        self.worlds.tables_of_seed = scenario.tables_of_seed
        self.buffers = {role.name: Buffers(self.worlds, role) for role in scenario.roles}
        self.seats = {
            agent: Seat(role, position)
            for role in scenario.roles
            for position, agent in enumerate(role.agents)
        }
        self.opponents = assign_seats(scenario.roles, options.opponents)
        self.learners = [agent for agent in self.seats if agent not in self.opponents]
        if not self.learners:
            raise ValueError("every seat has an opponent; leave at least one for a learner")

    def seat(self, agent: str) -> Seat:
        if agent not in self.seats:
            raise ValueError(f"unknown agent {agent!r}; {suggestion(agent, self.seats)}")
        return self.seats[agent]

    def run_on(self, op: Op, worlds: Indices) -> None:
        """Each stretch of neighbours takes one call."""
        starts = worlds[np.diff(worlds, prepend=-2) > 1]
        ends = worlds[np.diff(worlds, append=self.worlds.count + 1) > 1]
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            self.worlds.run(op, start, end + 1)

    def level_number(self, seed: int) -> int:
        return seed % self.scenario.levels if self.scenario.levels else seed

    @cached_property
    def draft(self) -> Worlds[Any]:
        """A scratch world in which levels (initial states) are generated."""
        draft = Worlds(self.scenario.engine, self._rows)
        for name, table in self.scenario.shared().items():
            draft.share(name, table)
        return draft

    def write_draft(self, number: int, options: Mapping[str, Any]) -> NDArray[np.int64]:
        """Write a level in the draft, and return its state."""
        self.draft.state[:] = 0
        self.draft.view().header.split = SPLITS.index(self.options.split)
        self.scenario.write_level(self.draft, number, plain(options))
        state: NDArray[np.int64] = self.draft.state[0]
        return state

    def build_levels(self, numbers: Iterable[int], options: Mapping[str, Any]) -> NDArray[np.int64]:
        return pack_levels(self.write_draft(number, options) for number in numbers)

    def known_reset_options(self, options: Mapping[str, Any] | None) -> dict[str, Any]:
        if not isinstance(options, Mapping | None):
            raise TypeError(f"reset() takes its options as a dict, not {type(options).__name__}")
        known = self.scenario.reset_options
        if unknown := sorted((options or {}).keys() - known):
            takes = ", ".join(sorted(known)) or "none"
            message = f"ignoring the reset options {unknown}; {self.spec.name} takes {takes}"
            warnings.warn(message, stacklevel=3)
        return {k: built_in_containers(v) for k, v in (options or {}).items() if k in known}

    def observe(self, world: int, agent: str) -> spaces.Observation:
        role, position = self.seats[agent]
        tables = self.buffers[role.name].observation
        return {key: table[world, position].copy() for key, table in tables.items()}

    @cached_property
    def state_layout(self) -> dict[tuple[str, str], StatePart]:
        """Where each (role, table) of the observations lies in a world's `state()`."""
        layout, start = {}, 0
        for role in self.scenario.roles:
            for key in role.observation:
                table = self.buffers[role.name].observation[key][0]
                layout[role.name, key] = StatePart(slice(start, start + table.size), table.shape)
                start += table.size
        return layout

    def joined_observations(self) -> NDArray[np.float32]:
        tables = (self.buffers[role].observation[key] for role, key in self.state_layout)
        return np.concatenate([table.reshape(len(table), -1) for table in tables], axis=1)

    @cached_property
    def identity(self) -> str:
        """Equal where states mean the same. Rewards, policies and pools of levels may differ."""
        free = {"reward", "predicates", "credits", "opponents", "levels"}
        options = self.options.model_dump_json(exclude=free)
        tables = self.worlds.tables
        layout = [(k, v.dtype, v.shape[1:]) for k, v in tables.items() if k != "journal"]
        described = f"{options} {self.learners} {self.scenario.external()} {layout}"
        return f"{self.spec.id} {hashlib.sha256(described.encode()).hexdigest()}"

    def digest(self, world: int = 0) -> str:
        digest = hashlib.sha256()
        for table, columns in [("header", ("hash",)), *self.scenario.digest_columns.items()]:
            for column in columns:
                values = self.worlds.tables[table][column][world]
                digest.update(values.astype("<f8" if values.dtype.kind == "f" else "<i8").tobytes())
        return digest.hexdigest()


def plain(value: Any) -> Any:
    """A copy of reset options as an episode file holds them: dicts, lists, text and numbers."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_unset=True)
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def check_seed(seed: Any) -> int:
    if not hasattr(seed, "__index__") or not 0 <= operator.index(seed) < SEED_LIMIT:
        raise ValueError(f"a seed is a whole number from 0 to 2**63 - 1, not {seed!r}")
    return operator.index(seed)
