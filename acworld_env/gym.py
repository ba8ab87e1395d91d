"""Gymnasium environments: one agent learns, and the reference policy plays all the others."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from acworld_env.core.env import REFUSALS
from acworld_env.core.game import Game
from acworld_env.core.info import Info
from acworld_env.core.rendering import RENDER_METADATA
from acworld_env.core.seating import seat_one
from acworld_env.core.spaces import MASK, Observation
from acworld_env.environments import make, make_batch
from acworld_kernels.engine import Op
from acworld_tasks.scenario import Scenario

_REFUSAL_NAMES = np.array([REFUSALS.get(code) for code in range(max(REFUSALS) + 1)], object)


def _mask_in(observation: Any, info: dict[str, Any]) -> NDArray[np.bool_]:
    """A flat observation has no room for the mask, so there the info holds it."""
    mask: NDArray[np.bool_] = (info if MASK in info else observation)[MASK] != 0
    return mask


class SingleSeatEnv(gymnasium.Env[Observation, Any]):
    """`agent` names the learner's seat; by default it is the first."""

    metadata = RENDER_METADATA

    def __init__(
        self,
        env_id: str,
        agent: str | None = None,
        render_mode: str | None = None,
        flat: Any = False,
        **options: Any,
    ) -> None:
        if "frameskip" in options:  # TorchRL tries it, and goes on without it after these words
            raise TypeError("unexpected keyword argument 'frameskip'")
        self.parallel_env = make(
            env_id, render_mode=render_mode, flat=flat, **seat_one(env_id, agent, options)
        )
        self.render_mode = render_mode
        (self.agent,) = self.parallel_env.possible_agents
        self.observation_space = self.parallel_env.observation_space(self.agent)
        self.action_space = self.parallel_env.action_space(self.agent)
        self._mask = np.ones(self.action_space.nvec.sum(), bool)

    @property
    def game(self) -> Game:
        """For `policy`, which takes this environment too. Not public."""
        game: Game = self.parallel_env.game
        return game

    @property
    def scenario(self) -> Scenario[Any]:
        return self.game.scenario

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        observations, infos = self.parallel_env.reset(seed, options)
        self._mask = _mask_in(observations[self.agent], infos[self.agent])
        return observations[self.agent], self._complete(infos[self.agent])

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        outputs: tuple[Any, ...] = self.parallel_env.step({self.agent: action})
        observation, reward, terminated, truncated, info = (part[self.agent] for part in outputs)
        self._mask = _mask_in(observation, info)
        return observation, reward, terminated, truncated, self._complete(info)

    def _complete(self, info: Info) -> dict[str, Any]:
        """With all that a batch reports."""
        game, seat = self.game, self.game.seats[self.agent]
        outcome = game.world.outcomes[seat.actor - 1]
        added = {"seed": game.world.header.seed, "score": outcome.score, "success": outcome.success}
        if not self.parallel_env.agents:
            game.run(Op.MEASURE)
            metrics = game.buffers[seat.role.name].metrics[0, seat.position]
            added["metrics"] = dict(zip(metrics.dtype.names, metrics.item(), strict=True))
        return info.unflattened() | added

    def render(self) -> Any:
        return self.parallel_env.render()

    def action_masks(self) -> NDArray[np.bool_]:
        """The flat mask, under the name that sb3-contrib looks for."""
        return self._mask.copy()


def _of_world(values: Any, world: np.intp) -> Any:
    if isinstance(values, dict):
        return {key: table[world].copy() for key, table in values.items()}
    return values[world].copy()


def _first_seat(values: Any) -> Any:
    if isinstance(values, dict):
        return {key: _first_seat(value) for key, value in values.items()}
    return values[:, 0]


def _mark(info: dict[str, Any], held: NDArray[np.bool_], everywhere: bool) -> dict[str, Any]:
    """Beside each key, `_key` marks the worlds that hold it. The others get zero, or None."""
    marked: dict[str, Any] = {}
    for key, values in info.items():
        if isinstance(values, dict):
            values = _mark(values, held, everywhere)
        else:
            if values.dtype == np.float32 and values.ndim == 1:
                values = values.astype(float)  # a single environment gives a Python number
            if not everywhere:
                values = values.copy()
                values[~held] = None if values.dtype == object else 0
        marked[key], marked[f"_{key}"] = values, held.copy()
    return marked


class SingleSeatVectorEnv(VectorEnv[Observation, Any, Any]):
    """A batch behind Gymnasium's vector interface. It takes `make_batch`'s arguments."""

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        agent: str | None = None,
        threads: int = 1,
        copy: bool = True,
        render_mode: None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        flat: bool = False,
        **options: Any,
    ) -> None:
        self.closed = True  # until there is a batch to close, since an option may be refused
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._latest: tuple[Any, dict[str, Any]] | None = None
        self.metadata = {"autoreset_mode": self.autoreset_mode}
        if render_mode is not None:
            raise ValueError("a batch does not render; leave render_mode out")
        seated = seat_one(env_id, agent, options)
        self.batch = make_batch(env_id, num_envs, threads=threads, copy=copy, flat=flat, **seated)
        self.closed, self._finished = False, np.zeros(num_envs, bool)
        (self._role,) = self.batch.agents
        self.num_envs = num_envs
        self.single_observation_space = self.batch.observation_space(self._role)
        self.single_action_space = self.batch.action_space(self._role)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options["reset_mask"]` resets only the worlds that it marks."""
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if mask is not None and np.asarray(mask).dtype != bool:
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans")
        observations, info = self.batch.reset(seed, options, mask)
        self._finished = info["finished"]
        self._latest = _first_seat(observations[self._role]), info
        return self._latest[0], self._marked(info, mask)

    def step(self, actions: Any) -> tuple[Observation, Any, Any, Any, dict[str, Any]]:
        if self.autoreset_mode == AutoresetMode.DISABLED and self._finished.any():
            raise RuntimeError('a world has finished; reset it with options={"reset_mask": mask}')
        outputs = self.batch.step({self._role: np.asarray(actions)[:, None]})
        observations, info = _first_seat(outputs[0][self._role]), outputs[4]
        rewards, terminated, truncated = (each[self._role][:, 0].copy() for each in outputs[1:4])
        self._finished = finished = info["finished"]
        final: dict[str, Any] = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and finished.any():
            last = np.full(self.num_envs, None, object)
            for world in np.flatnonzero(finished):
                last[world] = _of_world(observations, world)
            final = {"final_obs": last, "final_info": self._marked(info, finished)}
            final |= {f"_{key}": finished.copy() for key in final}
            restarted, info = self.batch.restart_finished()
            observations = _first_seat(restarted[self._role])
        self._latest = observations, info
        return observations, rewards, terminated, truncated, self._marked(info) | final

    def _marked(self, info: dict[str, Any], worlds: Any = None) -> dict[str, Any]:
        """The infos of `worlds`, or of all, as Gymnasium joins those of single environments."""
        held = np.ones(self.num_envs, bool) if worlds is None else np.asarray(worlds)
        own = {"seed": info["seed"], **_first_seat(info[self._role])}
        metrics, own["refusal"] = own.pop("metrics"), _REFUSAL_NAMES[own["refusal"]]
        marked = _mark(own, held, worlds is None)
        if (ended := held & info["finished"]).any():
            marked |= _mark({"metrics": metrics}, ended, False)
        marked["_predicates"], rates = held.copy(), marked.setdefault("predicates", {})
        for name, values in self.batch.pass_rates(self._role).items():
            if (having := held & (values[:, 0] >= 0)).any():
                rates[name], rates[f"_{name}"] = np.where(having, values[:, 0], 0), having
        return marked

    def action_masks(self) -> NDArray[np.bool_]:
        """Each world's `SingleSeatEnv.action_masks()`."""
        if self._latest is None:
            raise RuntimeError("call reset() before action_masks()")
        observations, info = self._latest
        return _mask_in(observations, _first_seat(info[self._role]))

    def close_extras(self, **_: Any) -> None:
        self.batch.close()
