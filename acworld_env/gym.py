"""Gymnasium environments: one agent learns, and the reference policy plays all the others."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from acworld_env.core.rendering import RENDER_METADATA
from acworld_env.core.seating import seat_one
from acworld_env.core.spaces import MASK, Observation
from acworld_env.environments import make, make_batch


class SingleSeatEnv(gymnasium.Env[Observation, Any]):
    """`agent` names the learner's seat; by default it is the first."""

    metadata = RENDER_METADATA

    def __init__(
        self, env_id: str, agent: str | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        self.parallel_env = make(
            env_id, render_mode=render_mode, **seat_one(env_id, agent, options)
        )
        self.render_mode = render_mode
        self.scenario = self.parallel_env.scenario
        self.game = self.parallel_env.game
        """For `policy`, which takes this environment too. Not public."""
        (self.agent,) = self.parallel_env.possible_agents
        self.observation_space = self.parallel_env.observation_space(self.agent)
        self.action_space = self.parallel_env.action_space(self.agent)
        self._mask = np.ones(self.observation_space[MASK].shape, bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        observations, infos = self.parallel_env.reset(seed, options)
        self._mask = observations[self.agent][MASK].astype(bool)
        return observations[self.agent], infos[self.agent]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        outputs: tuple[Any, ...] = self.parallel_env.step({self.agent: action})
        observation, reward, terminated, truncated, info = (part[self.agent] for part in outputs)
        self._mask = observation[MASK].astype(bool)
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        return self.parallel_env.render()

    def action_masks(self) -> NDArray[np.bool_]:
        """The flat mask, under the name that sb3-contrib looks for."""
        return self._mask.copy()


def _first_seat(values: Any) -> Any:
    if isinstance(values, dict):
        return {key: _first_seat(value) for key, value in values.items()}
    return values[:, 0]


class SingleSeatVectorEnv(VectorEnv[Observation, Any, Any]):
    """A batch behind Gymnasium's vector interface. It takes `make_batch`'s arguments."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        agent: str | None = None,
        threads: int = 1,
        copy: bool = True,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError("a batch does not render; leave render_mode out")
        seated = seat_one(env_id, agent, options)
        self.batch = make_batch(env_id, num_envs, threads=threads, copy=copy, **seated)
        (self._role,) = self.batch.agents
        self.num_envs = num_envs
        self.single_observation_space = self.batch.observation_space(self._role)
        self.single_action_space = self.batch.action_space(self._role)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        observations, info = self.batch.reset(seed, options)
        return _first_seat(observations[self._role]), self._flatten(info)

    def step(self, actions: Any) -> tuple[Observation, Any, Any, Any, dict[str, Any]]:
        outputs = self.batch.step({self._role: np.asarray(actions)[:, None]})
        own = [_first_seat(by_role[self._role]) for by_role in outputs[:4]]
        observations, rewards, terminated, truncated = own
        return observations, rewards, terminated, truncated, self._flatten(outputs[4])

    def _flatten(self, info: dict[str, Any]) -> dict[str, Any]:
        """Gymnasium marks with `_key` the worlds for which a key holds a value."""
        flat = {"seed": info["seed"], **_first_seat(info[self._role])}
        return self._marked(flat) | {"_metrics": info["finished"]}

    def _marked(self, info: dict[str, Any]) -> dict[str, Any]:
        nested = {k: self._marked(v) if isinstance(v, dict) else v for k, v in info.items()}
        return nested | {f"_{key}": np.ones(self.num_envs, bool) for key in info}

    def close_extras(self, **_: Any) -> None:
        self.batch.close()
