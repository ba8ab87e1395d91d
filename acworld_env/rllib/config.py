"""A PPO configuration that learns, for any id."""

from pathlib import Path
from typing import Any

from ray.rllib.algorithms.ppo import PPO, PPOConfig
from ray.rllib.core.learner.learner_group import LearnerGroup
from ray.rllib.core.rl_module.multi_rl_module import MultiRLModuleSpec
from ray.rllib.core.rl_module.rl_module import RLModuleSpec

from acworld_env.core.policy import role_of
from acworld_env.core.simulation import check_seed
from acworld_env.environments import make
from acworld_env.learning.saved import POLICY_FILE, Recipe, load_policy, save_policy
from acworld_env.learning.settings import tuning_for
from acworld_env.learning.update import check_device
from acworld_env.rllib.cluster import start_ray
from acworld_env.rllib.envs import LogResults, register_envs, scatter
from acworld_env.rllib.learner import DEVICE, BatchLearner
from acworld_env.rllib.modules import MaskedModule
from acworld_env.rllib.runner import BatchRunner

_UPDATES = 8
"""In an iteration. RLlib's reporting at the end of each costs as much as an update."""
_LEGACY_SEED_LIMIT = 1 << 31
"""RLlib seeds NumPy's old generator too."""


class CommercePPO(PPO):
    """It starts Ray if need be, and its checkpoints can be named wherever a policy can."""

    config: Any
    learner_group: LearnerGroup
    env_runner_group: Any

    def __init__(self, *arguments: Any, **kwargs: Any) -> None:
        start_ray()
        super().__init__(*arguments, **kwargs)

    def save_to_path(self, path: Any = None, **kwargs: Any) -> str:
        """Unlike RLlib's own, it takes a relative path."""
        if path is not None and "://" not in str(path) and not kwargs.get("filesystem"):
            path = Path(path).absolute()
        saved = super().save_to_path(path, **kwargs)
        if Path(saved).is_dir():
            by_role = {
                role: {name.removeprefix("network."): array for name, array in weights.items()}
                for role, weights in self.learner_group.get_weights().items()
            }
            save_policy(Path(saved, POLICY_FILE), recipe_of(self.config), by_role)
        return saved

    def load_weights(self, path: str | Path) -> None:
        """Take each role's weights from a checkpoint, a run or a `policy.npz`."""
        saved, env = load_policy(Path(path)), make(self.config.env, **self.config.env_config)
        if saved.recipe.width != (width := self.config.model_config["width"]):
            raise ValueError(f"{path} has networks of width {saved.recipe.width}, not {width}")
        weights = {
            role: {
                f"network.{name}": tensor.numpy()
                for name, tensor in saved.network(env, agent).state_dict().items()
            }
            for role, agent in _agent_of_each_role(env).items()
        }
        self.learner_group.set_weights(weights)
        self.env_runner_group.sync_weights(from_worker_or_learner_group=self.learner_group)


def recipe_of(config: Any) -> Recipe:
    return Recipe.of(config.env, config.env_config, config.model_config["width"])


def runner_seed(*numbers: int) -> int:
    """RLlib adds each runner's number to this, so runs with neighbouring seeds would overlap."""
    return scatter(*numbers) % _LEGACY_SEED_LIMIT


def _role_of(agent: Any, *_: Any, **__: Any) -> str:
    return str(agent).rpartition("_")[0]


def _agent_of_each_role(env: Any) -> dict[str, str]:
    return {role_of(env, agent).name: agent for agent in env.possible_agents}


def ppo_config(
    env_id: str,
    *,
    runners: int = 0,
    seed: int = 0,
    width: int = 32,
    device: str = "cpu",
    **options: Any,
) -> PPOConfig:
    """PPO with one policy for each role, on an id with the options that `make` takes.

    With no remote `runners`, this process samples. `width` is that of the networks' layers, and
    `device` is where the learner runs.
    """
    env = make(env_id, **options)
    spec, (settings, worlds) = env.game.spec, tuning_for(env)
    per_runner = max(1, worlds // max(1, runners))
    worlds = per_runner * max(1, runners)
    shared = {"env_id": spec.id, "spec": spec, "options": options, "width": width}
    modules = {
        role: RLModuleSpec(MaskedModule, model_config=shared | {"agent": agent})
        for role, agent in _agent_of_each_role(env).items()
    }
    register_envs()
    config = PPOConfig(algo_class=CommercePPO)  # type: ignore[no-untyped-call]
    config.environment(
        spec.id, env_config=options, disable_env_checking=True, normalize_actions=False
    )
    config.env_runners(
        env_runner_cls=BatchRunner,
        num_env_runners=runners,
        num_envs_per_env_runner=per_runner,
        sample_timeout_s=None,
    )
    config.learners(
        learner_class=BatchLearner,
        learner_config_dict={DEVICE: device},
        num_gpus_per_learner=int(check_device(device).type == "cuda"),
    )
    config.training(
        train_batch_size_per_learner=settings.horizon * worlds,
        minibatch_size=settings.minibatch * worlds,
        num_epochs=settings.epochs,
        lr=settings.lr,
        gamma=settings.gamma,
        lambda_=settings.gae_lambda,
        clip_param=settings.clip_range,
        entropy_coeff=settings.ent_coef,
        vf_loss_coeff=settings.vf_coef,
        use_kl_loss=False,
    )
    config.reporting(min_sample_timesteps_per_iteration=_UPDATES * settings.horizon * worlds)
    config.multi_agent(policies=list(modules), policy_mapping_fn=_role_of)
    config.rl_module(
        rl_module_spec=MultiRLModuleSpec(rl_module_specs=modules),
        model_config={"width": width, "any_version": env_id == spec.name},
    )
    config.callbacks(LogResults)
    config.debugging(seed=runner_seed(check_seed(seed)), log_sys_usage=False)
    return config
