"""The project's networks as RLModules."""

from typing import Any

import torch
from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchMultiCategorical
from ray.rllib.core.rl_module.apis.value_function_api import ValueFunctionAPI
from ray.rllib.core.rl_module.torch.torch_rl_module import TorchRLModule

from acworld_env.environments import make
from acworld_env.learning.networks import make_network
from acworld_env.scenarios.network import Choose, as_arrays

HEAD_LOGP, HEAD_ENTROPY, PART_VALUES = "head_logp", "head_entropy", "part_values"


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """Shares weights across table rows and never makes a masked choice. It suits RLlib's own
    learners. `model_config` holds `env_id`, and may hold `options`, `agent` and `width`."""

    def setup(self) -> None:
        settings: Any = self.model_config
        env = make(settings["env_id"], **settings.get("options", {}))
        agent = settings.get("agent", env.possible_agents[0])
        self.network = make_network(env, agent, settings.get("width", 32))
        by_head: Any = TorchMultiCategorical
        self.action_dist_cls = by_head.get_partial_dist_cls(input_lens=list(self.network.heads))

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        return {Columns.ACTION_DIST_INPUTS: self.network(batch[Columns.OBS])[0]}

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        """A learner hands the embeddings back to `compute_values`, which saves a second pass."""
        logits, values = self.network(batch[Columns.OBS])
        return {Columns.ACTION_DIST_INPUTS: logits, Columns.EMBEDDINGS: values}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Any:
        return self.network(batch[Columns.OBS])[1] if embeddings is None else embeddings


class HeadModule(MaskedModule):
    """For `HeadLearner`. It gives log-probabilities per head, skipping heads with one choice.

    It samples in evaluation too: the likeliest choice of every head is often to do nothing.
    """

    def _decide(self, batch: dict[str, Any], choose: Choose) -> dict[str, Any]:
        inputs = self.network.read(as_arrays(batch[Columns.OBS]))
        menus, picks, values = self.network.pick(inputs, choose)
        columns = []
        for menu, pick in zip(menus, picks, strict=True):
            logs = menu.logits.log_softmax(dim=0)
            entropy = -(menu.logits.softmax(dim=0) * logs).sum(dim=0)
            chosen = menu.chosen(pick), logs.gather(0, pick)[0]
            columns.append((menu.samples, menu.heads, *chosen, entropy))
        samples, heads, *by_head = map(torch.cat, zip(*columns, strict=True))
        shape = len(values), len(self.network.heads)
        dense = [column.new_zeros(shape).index_put_((samples, heads), column) for column in by_head]
        keys = Columns.ACTIONS, HEAD_LOGP, HEAD_ENTROPY, PART_VALUES
        return dict(zip(keys, [*dense, values], strict=True))

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        decided = self._decide(batch, lambda menu: menu.draw(torch.rand_like(menu.logits[0])))
        del decided[HEAD_ENTROPY]
        return decided

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        return self._decide(batch, lambda menu: menu.find(batch[Columns.ACTIONS]))
