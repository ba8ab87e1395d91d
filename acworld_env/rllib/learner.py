"""An RLlib learner that runs the compact PPO's update on a `BatchRunner`'s rollouts."""

from typing import Any

import numpy as np
from ray.rllib.algorithms.ppo.torch.ppo_torch_learner import PPOTorchLearner
from ray.rllib.utils.metrics import NUM_ENV_STEPS_SAMPLED_LIFETIME
from ray.rllib.utils.schedules.scheduler import Scheduler

from acworld_env.learning.settings import Settings
from acworld_env.learning.update import make_optimiser, update
from acworld_env.rllib.envs import scatter

DEVICE = "device"
"""The key in `learner_config_dict`."""


def settings_of(config: Any, steps: int) -> Settings:
    """A configuration's values once the run has taken some steps, in the compact PPO's terms."""
    worlds = config.num_envs_per_env_runner * max(1, config.num_env_runners)
    minibatch = config.minibatch_size or config.total_train_batch_size
    return Settings(
        horizon=-(-config.total_train_batch_size // worlds),
        minibatch=-(-minibatch // worlds),
        epochs=config.num_epochs,
        lr=Scheduler(config.lr).update(steps),
        gamma=config.gamma,
        gae_lambda=config.lambda_,
        clip_range=config.clip_param,
        ent_coef=Scheduler(config.entropy_coeff).update(steps),
        vf_coef=config.vf_loss_coeff,
    )


class BatchLearner(PPOTorchLearner):
    config: Any
    module: Any

    def configure_optimizers_for_module(self, module_id: str, config: Any = None) -> None:
        if self.config.num_learners > 1:
            raise ValueError("ppo_config trains on one learner; leave num_learners at 0 or 1")
        network = self.module[module_id].unwrapped().network
        network.to(self.config.learner_config_dict[DEVICE])
        self.register_optimizer(
            module_id=module_id,
            optimizer=make_optimiser(network),
            params=list(network.parameters()),
            lr_or_lr_schedule=config.lr,
        )

    def update(self, *, training_data: Any, timesteps: Any, **_: Any) -> Any:  # type: ignore[override]
        steps = int(timesteps[NUM_ENV_STEPS_SAMPLED_LIFETIME])
        settings = settings_of(self.config, steps)
        rng = np.random.default_rng(scatter(self.config.seed or 0, steps))
        for role, module in self.module.items():
            if self.should_module_be_updated(role):
                experiences = [sample.experience[role] for sample in training_data.episodes]
                network, optimiser = module.unwrapped().network, self.get_optimizer(role)
                losses = update(network, optimiser, experiences, settings, rng)
                self.metrics.log_dict(losses, key=role, window=1)
        self._weights_seq_no += 1
        return self.metrics.reduce()
