"""PPO's loss, head by head.

The product of a merchant's 178 probability ratios would always be out of range, so each action
head's is clipped separately. A head's advantage uses only the reward components that it affects.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.algorithms.ppo.torch.ppo_torch_learner import PPOTorchLearner
from ray.rllib.connectors.connector_v2 import ConnectorV2
from ray.rllib.connectors.learner import (
    AddColumnsFromEpisodesToTrainBatch,
    AddOneTsToEpisodesAndTruncate,
    GeneralAdvantageEstimation,
)
from ray.rllib.core import DEFAULT_MODULE_ID
from ray.rllib.core.columns import Columns
from ray.rllib.env.single_agent_episode import SingleAgentEpisode
from torch import Tensor

from acworld_env.learning.networks import Network
from acworld_env.rllib.modules import HEAD_ENTROPY, HEAD_LOGP, PART_VALUES, HeadModule


def advantages_of(
    rewards: NDArray[Any], values: NDArray[Any], last_value: Any, gamma: float, gae_lambda: float
) -> NDArray[np.float32]:
    """Generalised advantage estimates, as [steps, reward components]."""
    advantages: NDArray[np.float32] = (rewards - values).astype(np.float32)
    advantages[:-1] += gamma * values[1:]
    advantages[-1] += gamma * last_value
    for step in reversed(range(len(advantages) - 1)):
        advantages[step] += gamma * gae_lambda * advantages[step + 1]
    return advantages


class _Infos(dict[str, NDArray[Any]]):
    """The infos that came with an episode's rewards, each key stacked when it is asked for."""

    def __init__(self, episode: SingleAgentEpisode) -> None:
        self._episode = episode

    def __missing__(self, key: str) -> NDArray[Any]:
        return np.stack([info[key] for info in self._episode.get_infos()[1:]])


@torch.no_grad()
def _last_values(network: Network, episodes: list[SingleAgentEpisode]) -> NDArray[Any]:
    seen = [episode.get_observations(-1) for episode in episodes]
    tables = {key: np.stack([observation[key] for observation in seen]) for key in seen[0]}
    architecture, layers = network.architecture, network.layers()
    reader = architecture.reader((len(seen),))
    inputs = reader.read(tables, np.ones(len(seen), np.bool_))
    values: Tensor = architecture.first_score(layers, inputs, reader, None).values
    return values.numpy(force=True)


class AddPartAdvantages(ConnectorV2):
    """The agent observes the time left, so values are not bootstrapped at a truncation."""

    def __init__(self, *spaces: Any, gamma: float, gae_lambda: float, **kwargs: Any) -> None:
        super().__init__(*spaces, **kwargs)
        self._gamma, self._gae_lambda = gamma, gae_lambda

    def __call__(self, *, rl_module: Any, batch: Any, episodes: Any, **_: Any) -> Any:
        by_module = defaultdict(list)
        for episode in self.single_agent_episode_iterator(episodes, agents_that_stepped_only=False):
            by_module[episode.module_id or DEFAULT_MODULE_ID].append(episode)
        for module_id, own in by_module.items():
            network = rl_module[module_id].unwrapped().network
            for episode, last in zip(own, _last_values(network, own), strict=True):
                values = np.asarray(episode.get_extra_model_outputs(PART_VALUES))
                rewards = np.asarray(episode.get_rewards())
                parts = network.architecture.split_reward(rewards, _Infos(episode))
                last_value = 0.0 if episode.is_done else last
                advantages = advantages_of(parts, values, last_value, self._gamma, self._gae_lambda)
                self.add_n_batch_items(batch, Columns.ADVANTAGES, advantages, len(episode), episode)
        return batch


class HeadLearner(PPOTorchLearner):
    config: PPOConfig

    def _network(self, module_id: str) -> Network:
        module = self.module[module_id].unwrapped()
        assert isinstance(module, HeadModule)
        return module.network

    def build(self) -> None:
        super().build()
        pipeline: Any = self._learner_connector
        pipeline.remove(AddOneTsToEpisodesAndTruncate)
        pipeline.remove(GeneralAdvantageEstimation)
        connector = AddPartAdvantages(gamma=self.config.gamma, gae_lambda=self.config.lambda_)
        pipeline.insert_after(AddColumnsFromEpisodesToTrainBatch, connector)

    def configure_optimizers_for_module(self, module_id: str, config: Any = None) -> None:
        """The networks have many small layers, so stepping them one by one would be slow."""
        weights = list(self._network(module_id).parameters())
        self.register_optimizer(
            module_id=module_id,
            optimizer=torch.optim.Adam(weights, eps=1e-6, fused=True),
            params=weights,
            lr_or_lr_schedule=config.lr,
        )

    def compute_loss_for_module(
        self, *, module_id: str, config: Any, batch: dict[str, Any], fwd_out: dict[str, Any]
    ) -> Tensor:
        network, advantages = self._network(module_id), batch[Columns.ADVANTAGES]
        by_head = advantages @ advantages.new_tensor(network.architecture.credit())
        by_head = (by_head - by_head.mean(dim=0)) / (by_head.std(dim=0, correction=0) + 1e-8)
        ratios = (fwd_out[HEAD_LOGP] - batch[HEAD_LOGP]).exp()
        clipped = ratios.clamp(1 - config.clip_param, 1 + config.clip_param)
        units = advantages.new_tensor(network.architecture.value_units())
        errors = (fwd_out[PART_VALUES] - batch[PART_VALUES] - advantages) / units
        policy_loss = -torch.minimum(ratios * by_head, clipped * by_head).sum(dim=1).mean()
        vf_loss, entropy = errors.square().sum(dim=1).mean(), fwd_out[HEAD_ENTROPY].sum(1).mean()
        terms = {"policy_loss": policy_loss, "vf_loss": vf_loss, "entropy": entropy}
        self.metrics.log_dict({k: v.item() for k, v in terms.items()}, key=module_id, window=1)
        ent_coef = self.entropy_coeff_schedulers_per_module[module_id].get_current_value()
        loss: Tensor = policy_loss + config.vf_loss_coeff * vf_loss - ent_coef * entropy
        return loss
