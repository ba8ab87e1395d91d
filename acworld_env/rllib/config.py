"""A PPO configuration that learns, for any id."""

from pathlib import Path
from typing import Any

from ray.rllib.algorithms.ppo import PPO, PPOConfig
from ray.rllib.connectors.common.tensor_to_numpy import TensorToNumpy
from ray.rllib.core import DEFAULT_MODULE_ID
from ray.rllib.core.learner.learner_group import LearnerGroup
from ray.rllib.core.rl_module.multi_rl_module import MultiRLModuleSpec
from ray.rllib.core.rl_module.rl_module import RLModuleSpec

from acworld_env.core.policy import role_of
from acworld_env.core.simulation import check_seed
from acworld_env.environments import make
from acworld_env.learning.saved import POLICY_FILE, Recipe, save_policy
from acworld_env.rllib.cluster import start_ray
from acworld_env.rllib.envs import LogResults, scatter
from acworld_env.rllib.learner import HeadLearner
from acworld_env.rllib.modules import HeadModule
from acworld_tasks.year.options import YearOptions

_TRADE = {"lr": 1e-2, "gamma": 0.99, "lambda_": 0.9, "entropy_coeff": 0.02}
_YEAR = {"lr": 4e-3, "entropy_coeff": 0.003}
_WEEKLY_GAMMA, _WEEKLY_LAMBDA = 0.93, 0.7
_MINIBATCH, _BATCH = 256, 2048
"""Counted in agent-steps of one role."""
_SEATS = 128
"""How many learning agents are stepped at once, over all env runners."""
_LEGACY_SEED_LIMIT = 1 << 31
"""RLlib seeds NumPy's old generator too."""


class CommercePPO(PPO):
    """It starts Ray if need be, and its checkpoints can be named wherever a policy can."""

    config: Any
    learner_group: LearnerGroup

    def __init__(self, *arguments: Any, **kwargs: Any) -> None:
        start_ray()
        super().__init__(*arguments, **kwargs)

    def save_to_path(self, path: Any = None, **kwargs: Any) -> str:
        """Unlike RLlib's own, it takes a relative path."""
        if path is not None and "://" not in str(path) and not kwargs.get("filesystem"):
            path = Path(path).absolute()
        saved = super().save_to_path(path, **kwargs)
        if Path(saved).is_dir():
            weights = self.learner_group.get_weights()
            by_role = {
                role: {k.removeprefix("network."): array for k, array in weights[module_id].items()}
                for module_id, role in self.config.model_config["roles"].items()
            }
            save_policy(Path(saved, POLICY_FILE), recipe_of(self.config), by_role)
        return saved


def recipe_of(config: Any) -> Recipe:
    return Recipe.of(config.env, config.env_config, config.model_config["width"])


def runner_seed(*numbers: int) -> int:
    """RLlib adds each runner's number to this, so runs with neighbouring seeds would overlap."""
    return scatter(*numbers) % _LEGACY_SEED_LIMIT


def _role_of(agent: Any, *_: Any, **__: Any) -> str:
    return str(agent).rpartition("_")[0]


def _settings(options: Any) -> dict[str, Any]:
    if not isinstance(options, YearOptions):
        return _TRADE
    weeks = options.days_per_step / 7
    return _YEAR | {"gamma": _WEEKLY_GAMMA**weeks, "lambda_": _WEEKLY_LAMBDA**weeks}


def ppo_config(
    env_id: str, *, runners: int = 0, seed: int = 0, width: int = 32, **options: Any
) -> PPOConfig:
    """PPO with one policy for each role, on an id with the options that `make` takes.

    With no remote `runners`, this process samples. `width` is that of the networks' layers.
    """
    env = make(env_id, **options)
    seats, settings = env.possible_agents, _settings(env.scenario.options)
    agents = {role_of(env, agent).name: agent for agent in seats}
    single_agent = len(seats) == 1
    roles = {DEFAULT_MODULE_ID if single_agent else role: role for role in agents}
    shared = {"env_id": env_id, "options": options, "width": width}
    modules = {
        module_id: RLModuleSpec(HeadModule, model_config=shared | {"agent": agents[role]})
        for module_id, role in roles.items()
    }
    config = PPOConfig(algo_class=CommercePPO)  # type: ignore[no-untyped-call]
    config.environment(
        env.game.spec.id, env_config=options, disable_env_checking=True, normalize_actions=False
    )
    config.env_runners(
        num_env_runners=runners,
        num_envs_per_env_runner=max(1, _SEATS // len(seats) // max(1, runners)),
        sample_timeout_s=None,
    )
    config.learners(learner_class=HeadLearner)
    config.training(
        **settings,
        train_batch_size_per_learner=max(_BATCH * len(roles) // len(seats), _MINIBATCH),
        minibatch_size=_MINIBATCH,
        num_epochs=2,
        clip_param=0.2,
        vf_loss_coeff=0.5,
        grad_clip=1.0,
        use_kl_loss=False,
    )
    module_spec: RLModuleSpec | MultiRLModuleSpec
    if single_agent:
        module_spec = modules[DEFAULT_MODULE_ID]
        config.env_runners(
            gym_env_vectorize_mode="vector_entry_point",
            # The default ones take the batch's actions apart, only to put them together again.
            add_default_connectors_to_module_to_env_pipeline=False,
            module_to_env_connector=lambda *_: TensorToNumpy(),
        )
    else:
        module_spec = MultiRLModuleSpec(rl_module_specs=modules)
        config.multi_agent(policies=list(roles), policy_mapping_fn=_role_of)
    config.rl_module(rl_module_spec=module_spec, model_config={"roles": roles, "width": width})
    config.callbacks(LogResults)
    config.debugging(seed=runner_seed(check_seed(seed)), log_sys_usage=False)
    return config
