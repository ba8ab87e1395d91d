"""The project's networks as RLModules."""

from collections.abc import Mapping
from typing import Any

import torch
from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchMultiCategorical
from ray.rllib.core.rl_module.apis.value_function_api import ValueFunctionAPI
from ray.rllib.core.rl_module.torch.torch_rl_module import TorchRLModule
from torch import Tensor

from acworld_env.env import make
from acworld_env.learning.network import Menu
from acworld_env.learning.networks import make_network

HEAD_LOGP, HEAD_ENTROPY, PART_VALUES = "head_logp", "head_entropy", "part_values"


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """Shares weights across table rows and never makes a masked choice. It suits RLlib's own
    learners. `model_config` holds `env_id`, and may hold `options`, `agent` and `width`."""

    def setup(self) -> None:
        settings: Any = self.model_config
        env = make(settings["env_id"], **settings.get("options", {}))
        agent = settings.get("agent", env.possible_agents[0])
        self.network = make_network(env, agent, settings.get("width", 32))
        heads = list(self.network.heads)
        self.action_dist_cls = TorchMultiCategorical.get_partial_dist_cls(input_lens=heads)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        return {Columns.ACTION_DIST_INPUTS: self.network(batch[Columns.OBS])[0]}

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        """A learner hands the embeddings back to `compute_values`, which saves a second pass."""
        logits, values = self.network(batch[Columns.OBS])
        return {Columns.ACTION_DIST_INPUTS: logits, Columns.EMBEDDINGS: values}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Any:
        return self.network(batch[Columns.OBS])[1] if embeddings is None else embeddings


class HeadModule(MaskedModule):
    """For `HeadLearner`. It keeps the heads apart, and works only on those that have a choice.

    It samples in evaluation too: the likeliest choice of every head is often to do nothing.
    """

    def score(self, observations: Mapping[str, Any]) -> tuple[list[Menu], Tensor]:
        arrays = {
            key: table.numpy(force=True) if isinstance(table, Tensor) else table
            for key, table in observations.items()
        }
        return self.network.score(self.network.read(arrays))

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        menus, values = self.score(batch[Columns.OBS])
        logp = values.new_zeros(len(values), len(self.network.heads))
        actions = torch.zeros_like(logp, dtype=torch.int64)
        for menu in menus:
            logs = menu.logits.log_softmax(dim=0)
            pick = torch.multinomial(logs.exp().T, 1).T
            actions[menu.samples, menu.heads] = _choices(menu).gather(0, pick)[0]
            logp[menu.samples, menu.heads] = logs.gather(0, pick)[0]
        return {Columns.ACTIONS: actions, HEAD_LOGP: logp, PART_VALUES: values}

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        menus, values = self.score(batch[Columns.OBS])
        actions = batch[Columns.ACTIONS]
        logp, entropy = values.new_zeros(actions.shape), values.new_zeros(actions.shape)
        for menu in menus:
            logs, where = menu.logits.log_softmax(dim=0), (menu.samples, menu.heads)
            taken = (_choices(menu) == actions[where]) & menu.offered
            logp[where] = (logs * taken).sum(dim=0)
            entropy[where] = -(menu.logits.softmax(dim=0) * logs).sum(dim=0)
        return {HEAD_LOGP: logp, HEAD_ENTROPY: entropy, PART_VALUES: values}


def _choices(menu: Menu) -> Tensor:
    if menu.choices is not None:
        return menu.choices
    return torch.arange(len(menu.logits), device=menu.logits.device)[:, None].expand_as(menu.logits)
