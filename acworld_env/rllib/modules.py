"""The project's networks as RLModules."""

from typing import Any

from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchMultiCategorical
from ray.rllib.core.rl_module.apis.value_function_api import ValueFunctionAPI
from ray.rllib.core.rl_module.torch.torch_rl_module import TorchRLModule

from acworld_env.environments import make
from acworld_env.learning.networks import make_network
from acworld_env.rllib.envs import adopt


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """Shares weights across table rows and never makes a masked choice. `model_config`
    holds `env_id`, and may hold `options`, `agent` and `width`."""

    action_dist_cls: Any

    def setup(self) -> None:
        settings: Any = self.model_config
        adopt(settings.get("spec"))
        env = make(settings["env_id"], **settings.get("options", {}))
        agent = settings.get("agent", env.possible_agents[0])
        self.network = make_network(env, agent, settings.get("width", 32))
        by_head: Any = TorchMultiCategorical
        self.action_dist_cls = by_head.get_partial_dist_cls(input_lens=list(self.network.heads))

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        return {Columns.ACTION_DIST_INPUTS: self.network(batch[Columns.OBS])[0]}

    def _forward_inference(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        """It samples in evaluation too: the likeliest choice of every head is often to wait."""
        outputs = self._forward(batch)
        distribution = self.action_dist_cls.from_logits(outputs[Columns.ACTION_DIST_INPUTS])
        return outputs | {Columns.ACTIONS: distribution.sample()}

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        """A learner hands the embeddings back to `compute_values`, which saves a second pass."""
        logits, values = self.network(batch[Columns.OBS])
        return {Columns.ACTION_DIST_INPUTS: logits, Columns.EMBEDDINGS: values}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Any:
        return self.network(batch[Columns.OBS])[1] if embeddings is None else embeddings
