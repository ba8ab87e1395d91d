"""What all the arms on one id share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from acworld_env.ablation.arms import Arm
from acworld_env.ablation.fingerprints import fingerprint
from acworld_env.environments import make, make_batch
from acworld_env.learning.architectures import architecture_of
from acworld_env.learning.reward_functions import checked_rewards
from acworld_env.learning.settings import tuning_for
from acworld_tasks.options import built_in_containers
from acworld_tasks.registry import find_spec

STEPS = 262_144
EPISODES = 256
LEVELS = 1024


class Plan:
    def __init__(
        self,
        env_id: str,
        options: Mapping[str, Any],
        steps: int,
        episodes: int,
        worlds: int | None,
    ) -> None:
        if fixed := sorted(options.keys() & {"reward", "split"}):
            cause = "each arm sets the reward, and is trained on one split and judged on the other"
            raise ValueError(f"leave out {fixed[0]}: {cause}")
        spec = find_spec(env_id)
        spec.check_names(options)
        known = spec.options.model_fields
        self.env_id, self.steps, self.episodes = spec.id, steps, episodes
        weekly = {"days_per_step": 7} if "days_per_step" in known else {}
        self.options: dict[str, Any] = weekly | built_in_containers(options)
        self.pool = {"levels": options.get("levels") or LEVELS} if "levels" in known else {}
        self.env = make(spec.id, **self.options)
        self.settings, tuned_worlds = tuning_for(self.env)
        self.worlds = worlds or tuned_worlds

    def check(self, arm: Arm) -> None:
        """Raises what would otherwise come only when the arm's turn does."""
        arm.amend(self.settings)
        env = make(self.env_id, **self.options | arm.options())
        if arm.predicates:
            env.reset(seed=0)
            env.step({agent: env.action_space(agent).sample() * 0 for agent in env.agents})
        if arm.function:
            tried: dict[str, Any] = {"levels": 1} if self.pool else {}
            batch = make_batch(self.env_id, 2, **self.options | tried)
            batch.reset(seed=0)
            _, _, terminated, truncated, info = batch.step(batch.sample())
            for role in batch.agents:
                checked_rewards(arm.function, info[role], terminated[role] | truncated[role])
        architectures = (architecture_of(env, agent, 1) for agent in env.possible_agents)
        if not (arm.comparisons or any(each.comparison_weights() for each in architectures)):
            raise ValueError(f"the network for {self.env_id} has no comparisons to leave out")

    def record(self) -> dict[str, Any]:
        """What must not change while a study is resumed."""
        options = to_jsonable_python(self.options | self.pool, fallback=_recorded)
        budget = {"steps": self.steps, "episodes": self.episodes, "worlds": self.worlds}
        return {"version": self.env_id, "options": options, **budget}


def _recorded(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else fingerprint(value)
